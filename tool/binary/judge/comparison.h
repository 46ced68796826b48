/* What each GPU loses or gains from one release to the next. */
#ifndef ARCHPOLICY_BINARY_JUDGE_COMPARISON_H
#define ARCHPOLICY_BINARY_JUDGE_COMPARISON_H

#include "binary/judge/package_verdict.h"
#include "binary/judge/pairing.h"

/* Wraps a list's images as one artifact with one fatbin, so that a list can be a side of a
 * comparison. `toolkit` is the version that builds it, or 0. */
struct artifacts artifacts_of_images(struct arena *arena, const struct image_set *images,
                                     int toolkit);

/* The GPUs to compare for: those that the criteria select, and future GPUs unless GPUs are named or
 * --closed is given. */
struct fleet comparison_fleet(const struct criteria *criteria);

/* Clears `is_x86_64` on both sides if either has no known CPU, as a list has none. Otherwise an Arm
 * GPU would seem to be lost between a list and an x86-64 library. */
void comparison_settle_platform(struct artifacts files[SIDE_COUNT],
                                const bool is_aarch64[SIDE_COUNT]);

/* What changes for one GPU. */
struct gpu_change {
    enum status status[SIDE_COUNT];
    int driver[SIDE_COUNT]; /* or 0 */
    uint64_t had, lost;     /* fatbins that served it before (0 for a list), and that it lost */
    uint64_t lost_kernels;
};

struct package_pair {
    const struct package *before, *after;
};

struct comparison {
    struct fleet fleet;
    struct gpu_change gpus[FLEET_LIMIT];
    struct tallies sizes[SIDE_COUNT]; /* empty for a list */
    struct {
        struct package_pair *items; /* empty unless a side has several packages */
        size_t count, capacity;
    } pairs;
};

/* Compares packages of the same name, and then their files one by one, so that a gain in one file
 * cannot hide a loss in another. */
void packages_compare(struct arena *arena, const struct packages sides[SIDE_COUNT],
                      const struct criteria *criteria, bool with_kernels, struct comparison *result,
                      struct findings *findings);

#endif
