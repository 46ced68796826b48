/* For `size`: what dropping a target saves, what that costs each GPU, and which targets to drop to
 * fit a budget. */
#ifndef ARCHPOLICY_BINARY_JUDGE_SAVINGS_H
#define ARCHPOLICY_BINARY_JUDGE_SAVINGS_H

#include "binary/judge/package_verdict.h"

struct size_analysis {
    const struct packages *packages;
    const struct criteria *criteria;
    struct fleet fleet;
    struct tallies targets;     /* sizes of the code that the project's list builds */
    struct tallies self_loaded; /* sizes of embedded images, which the list does not control */
    struct {
        const struct image_set **items; /* the distinct image sets of the fatbins */
        size_t count, capacity;
    } sets;
};

struct size_analysis size_analysis_of(struct arena *arena, const struct packages *packages,
                                      const struct criteria *criteria);

/* What becomes of a GPU that uses a dropped image. */
struct effect {
    struct gpu gpu;
    enum status status;
    struct image image; /* that it runs instead, for cubin and jit */
    bool is_worse;      /* its status is worse; running an older cubin is not */
};

struct effects {
    struct effect *items;
    size_t count, capacity;
};

/* An effect for each GPU that uses one of the `dropped` images. */
struct effects size_analysis_effects(struct arena *arena, const struct size_analysis *analysis,
                                     const struct image_set *dropped);

/* Finds the images whose removal saves `excess` bytes at the least cost to the GPUs. `as_packed`
 * counts bytes as compressed in a wheel. False if that would take code from a named GPU, or from
 * every GPU. */
bool size_analysis_fit(const struct size_analysis *analysis, uint64_t excess, bool as_packed,
                       struct image_set *dropped);

#endif
