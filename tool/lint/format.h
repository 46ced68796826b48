/* Which reader a file gets, and how much its place in the tree says that it matters. */
#ifndef ARCHPOLICY_LINT_FORMAT_H
#define ARCHPOLICY_LINT_FORMAT_H

#include "lint/program.h"

enum file_format {
    FILE_FORMAT_NONE,    /* source code, prose, data */
    FILE_FORMAT_UNKNOWN, /* it has no extension, so its first line decides */
    FILE_FORMAT_PLAIN,
    FILE_FORMAT_SHELL,
    FILE_FORMAT_BATCH,
    FILE_FORMAT_POWERSHELL,
    FILE_FORMAT_CMAKE,
    FILE_FORMAT_MAKE,
    FILE_FORMAT_DOCKER,
    FILE_FORMAT_PYTHON,
    FILE_FORMAT_SETTINGS,
    FILE_FORMAT_DOCUMENT,
    FILE_FORMAT_COUNT
};

enum standing {
    STANDING_BUILD,   /* part of how the project is built */
    STANDING_TEST,    /* builds a test, so nothing that ships can break: no errors */
    STANDING_EXAMPLE, /* docs, or a test's input, which may be wrong on purpose: not read */
};

struct span path_base_name(struct span path);

enum file_format format_of_path(struct span path);
/* By the `#!` line; FILE_FORMAT_NONE without one. */
enum file_format format_of_text(struct span text);
/* Whether a file is surely prose or program source, and so is not worth scanning as text. */
bool path_is_prose(struct span path);
/* `path` is relative to the folder that is being linted. */
enum standing standing_of_path(struct span path, enum file_format format);

void format_read(struct arena *arena, enum file_format format, struct passage text,
                 struct program *program);

#endif
