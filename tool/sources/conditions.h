/* What the conditions of the sources are for each target. */
#ifndef ARCHPOLICY_SOURCES_CONDITIONS_H
#define ARCHPOLICY_SOURCES_CONDITIONS_H

#include "model/list/code_path.h"
#include "sources/macros.h"

/* Starts with all but its tables. */
struct condition_reader {
    struct arena *arena;
    const struct macro_table *macros;
    const struct image_set *targets;
    int toolkit; /* a version, or 0 for the newest */
    /* Whether a macro that is defined under a guard stands for that guard. */
    bool follows_switches;
    struct table known, switches;
    size_t depth;
};

struct condition_truths {
    uint64_t *truths; /* by position in the targets, as formula.h has them */
    bool is_guard, is_number, tests_family;
    const char *why; /* it could not be read, or only in part; or NULL */
};

const struct condition_truths *condition_weigh(struct condition_reader *reader, struct span text);

/* For each target, whether the preprocessor keeps what is in this branch; NULL is none. */
const enum reach *branch_reach(struct condition_reader *reader, const struct branch *branch);

#endif
