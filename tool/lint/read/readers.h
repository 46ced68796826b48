/* The readers, one for each format. Each adds statements to a builder and never fails: what it
 * cannot follow becomes unknown. A script's text may already hold references of the file that it
 * stands in. */
#ifndef ARCHPOLICY_LINT_READ_READERS_H
#define ARCHPOLICY_LINT_READ_READERS_H

#include "lint/read/syntax.h"

typedef void reader(struct builder *builder, struct traced text);

void read_shell(struct builder *builder, struct traced text);
void read_batch(struct builder *builder, struct traced text);
void read_powershell(struct builder *builder, struct traced text);
void read_cmake(struct builder *builder, struct traced text);
void read_make(struct builder *builder, struct traced text);
void read_docker(struct builder *builder, struct traced text);
void read_python(struct builder *builder, struct traced text);
/* TOML, and the HCL of Docker's bake files. */
void read_toml(struct builder *builder, struct traced text);
/* YAML and JSON: CI pipelines, compose files, CMake presets and any other. */
void read_document(struct builder *builder, struct traced text);
/* Line by line, with no variables and no conditions. */
void read_plain(struct builder *builder, struct traced text);

/* Removes the first word of a line of cmd or Make, if it is one of `words`. */
bool take_first_word(struct traced *line, const char *words);
/* One word as a POSIX shell reads it, up to an unquoted character of `ends`. */
struct traced shell_word(struct builder *builder, struct traced text, size_t *at, const char *ends);

/* The words of one command, in any of the three shells. */
struct command_line {
    struct traced *items;
    size_t count, capacity;
    struct traced destination; /* of its output, as written */
    bool is_piped;
};

/* Emits what the command does to lists: nothing for one that only prints or searches. */
void command_emit(struct builder *builder, const struct command_line *line);
/* What a CI service, compose or bake tells Docker to build. Any of the texts may be empty. */
struct image_build {
    uint32_t offset;
    struct traced context, file, target;
    bool file_is_in_context;       /* its path starts there */
    struct command_line arguments; /* each NAME=value */
};

/* Emits the command that it stands for, to be followed. */
void command_image_build(struct builder *builder, const struct image_build *build);
/* NAME=value */
struct traced command_pair(struct arena *arena, struct traced name, struct traced value);
/* The words from `first` on, with `separator` between them unless that is NUL. */
struct traced command_join(struct arena *arena, const struct command_line *line, size_t first,
                           char separator);

#endif
