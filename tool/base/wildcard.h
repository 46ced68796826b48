/* Patterns with wildcards. */
#ifndef ARCHPOLICY_BASE_WILDCARD_H
#define ARCHPOLICY_BASE_WILDCARD_H

#include "base/text.h"

/* In each, `*` stands for any characters. */
enum wildcards {
    WILDCARDS_STAR,    /* nothing else is special */
    WILDCARDS_SHELL,   /* `?`, `[a-z]` and `\` too */
    WILDCARDS_WINDOWS, /* `?` too, and case does not matter */
};

/* Whether the pattern matches the whole text. At worst, takes time in the product of the lengths.
 */
bool wildcard_matches(enum wildcards kind, struct span pattern, struct span text);

/* A .gitignore pattern, without `!`, against a path relative to the pattern's folder. A pattern
 * that matches a folder matches everything in it. */
bool wildcard_matches_path(struct span pattern, struct span path, bool is_folder);

#endif
