/* Finds the preprocessor's lines in a source, outside its comments and strings. */
#ifndef ARCHPOLICY_SOURCES_DIRECTIVES_H
#define ARCHPOLICY_SOURCES_DIRECTIVES_H

#include "base/text.h"

enum directive_kind {
    DIRECTIVE_IF, /* #ifdef and #ifndef too, written out with `defined` */
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_MENTION, /* not a directive: a name such as __CUDA_ARCH__ in the code */
};

/* The lines under one #if, #elif or #else. */
struct branch {
    struct span condition;
    bool is_first;
    const struct branch
        *before; /* the previous branch of its #if; for the first, the enclosing branch or NULL */
};

struct directive {
    enum directive_kind kind;
    size_t line;
    struct span text; /* what follows the keyword; for a mention, the name and what follows it */
    size_t before;    /* how much of a mention's text leads up to the name */
    const struct branch *branch; /* that the lines from here on are in, or NULL */
};

struct directives {
    struct directive *items;
    size_t count, capacity;
    bool has_watched; /* false if no watched name occurs anywhere in the text */
};

/* Finds the directives, and each mention in the code of a watched name, which is one that contains
 * any of `parts`. `whole` must end in a NUL and have no other. The result does not point into
 * it. */
struct directives directives_scan(struct arena *arena, struct span whole,
                                  const struct strings *parts);
/* The string, raw or not, that begins at `quote`. */
struct span directives_literal_at(struct span whole, const char *quote);
/* Where the directive ends that begins at `hash`. */
const char *directives_line_end(struct span whole, const char *hash);
/* The first `part` in `text`, or else the text's end. Faster than strstr for a macro's name. */
const char *directives_find_part(struct span text, const char *part);

#endif
