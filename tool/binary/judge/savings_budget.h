/* The rule over-budget: whether the inputs fit a size limit, and which list would. */
#ifndef ARCHPOLICY_BINARY_JUDGE_SAVINGS_BUDGET_H
#define ARCHPOLICY_BINARY_JUDGE_SAVINGS_BUDGET_H

#include "binary/judge/savings.h"

struct budget {
    uint64_t limit; /* or 0 */
    uint64_t total; /* the size of the inputs */
    bool is_packed; /* they are compressed packages */

    /* Set by budget_check. */
    bool fits; /* as it is, or without `dropped` */
    struct image_set dropped;
    uint64_t predicted; /* the size without those */
    const char *list;   /* the CMake list that is left; NULL if none fits */
};

void budget_check(struct arena *arena, const struct size_analysis *analysis, struct budget *budget,
                  struct findings *findings);

/* "8.6 and 8.9 run sm_80; later GPUs get no code" */
const char *effects_in_words(struct arena *arena, const struct size_analysis *analysis,
                             const struct image_set *dropped);

#endif
