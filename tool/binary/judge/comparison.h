/* What each GPU loses or gains from one release to the next. */
#ifndef ARCHPOLICY_BINARY_JUDGE_COMPARISON_H
#define ARCHPOLICY_BINARY_JUDGE_COMPARISON_H

#include "binary/judge/package_verdict.h"
#include "binary/judge/pairing.h"

/* A list as one artifact of one fatbin. `toolkit` is its version, or 0. */
struct artifacts artifacts_of_images(struct arena *arena, const struct image_set *images,
                                     int toolkit);

/* The GPUs that a comparison is about: those of a report, less what --min and --closed rule out. */
struct fleet comparison_fleet(const struct criteria *criteria);

/* A side that does not say which CPU it is for must not seem to have served an Arm GPU alone. */
void comparison_settle_platform(struct artifacts files[SIDE_COUNT],
                                const bool is_aarch64[SIDE_COUNT]);

struct gpu_change {
    enum status status[SIDE_COUNT];
    int driver[SIDE_COUNT]; /* or 0 */
    uint64_t had, lost;     /* fatbins that served it; `had` is 0 for a list */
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

/* Packages are compared with their namesakes,
 * and their files one by one, so that one cannot hide what another has lost. */
void packages_compare(struct arena *arena, const struct packages sides[SIDE_COUNT],
                      const struct criteria *criteria, bool with_kernels, struct comparison *result,
                      struct findings *findings);

#endif
