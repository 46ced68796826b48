/* What looks like a list, and no reader took. Lint cannot check it, but must not pass it over. */
#ifndef ARCHPOLICY_LINT_JUDGE_LEFTOVERS_H
#define ARCHPOLICY_LINT_JUDGE_LEFTOVERS_H

#include "lint/program/units.h"

struct leftover {
    uint32_t offset;
    struct span text; /* its entries, and what is between them */
};

struct leftovers {
    struct leftover *items;
    size_t count, capacity;
};

/* `is_taken` has a flag for each line, from 1. */
struct leftovers leftovers_find(struct arena *arena, const struct prefilter *prefilter,
                                const struct unit *unit, const bool *is_taken);

#endif
