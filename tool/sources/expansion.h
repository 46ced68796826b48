/* Replaces the macros in a condition. */
#ifndef ARCHPOLICY_SOURCES_EXPANSION_H
#define ARCHPOLICY_SOURCES_EXPANSION_H

#include "sources/macros.h"

struct macro_expansion {
    struct lexemes lexemes;
    bool has_more;   /* a higher `choice` picks other definitions */
    const char *why; /* the result cannot be trusted, or NULL */
};

/* A macro may have several definitions, and `choice`, from 0, selects one combination of them. With
 * `given_only`, only the macros of the command line are expanded. */
struct macro_expansion macros_expand(struct arena *arena, const struct macro_table *table,
                                     struct span text, size_t choice, bool given_only);

#endif
