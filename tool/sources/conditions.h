/* Evaluates the conditions of #if lines for each target. A guard is a condition that depends on the
 * target, such as __CUDA_ARCH__ >= 800. */
#ifndef ARCHPOLICY_SOURCES_CONDITIONS_H
#define ARCHPOLICY_SOURCES_CONDITIONS_H

#include "model/list/code_path.h"
#include "sources/macros.h"

/* The caller sets the fields down to `follows_switches`. The rest start as 0. */
struct condition_reader {
    struct arena *arena;
    const struct macro_table *macros;
    const struct image_set *targets;
    int toolkit; /* a version, or 0 for the newest */
    /* Whether to follow macros that are defined under a guard. If HAS_X is defined only under
     * __CUDA_ARCH__ >= 800, then #ifdef HAS_X counts as that guard. */
    bool follows_switches;
    struct table known, switches;
    size_t depth;
};

struct condition_truths {
    uint64_t *truths; /* by position in the targets, as formula.h has them */
    /* It depends on the target; it is the target's number and no comparison; it reads
     * __CUDA_ARCH_FAMILY_SPECIFIC__. */
    bool is_guard, is_number, tests_family;
    const char *why; /* why it could not be read in full; or NULL */
};

const struct condition_truths *condition_evaluate(struct condition_reader *reader,
                                                  struct span text);

/* For each target, whether the preprocessor keeps the lines of this branch. A NULL branch is the
 * code outside any #if. */
const enum reach *branch_reach(struct condition_reader *reader, const struct branch *branch);

#endif
