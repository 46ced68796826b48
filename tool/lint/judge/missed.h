/* Finds text that looks like a list but gave no sighting. Lint reports it as not checked. */
#ifndef ARCHPOLICY_LINT_JUDGE_MISSED_H
#define ARCHPOLICY_LINT_JUDGE_MISSED_H

#include "lint/program/units.h"

struct missed_list {
    uint32_t offset;
    struct span text; /* its entries, and what is between them */
};

struct missed_lists {
    struct missed_list *items;
    size_t count, capacity;
};

/* `is_taken` has a flag for each line, from 1. */
struct missed_lists missed_find(struct arena *arena, const struct prefilter *prefilter,
                                const struct unit *unit, const bool *is_taken);

#endif
