/* Finds the kernels that are stubs, absent or limited to smaller blocks in the image that a GPU
 * runs. */
#ifndef ARCHPOLICY_BINARY_JUDGE_SUSPECT_KERNELS_H
#define ARCHPOLICY_BINARY_JUDGE_SUSPECT_KERNELS_H

#include "model/verdict/verdict.h"

/* A kernel that a GPU may well be asked to run, and cannot. */
struct suspect {
    enum rule rule; /* stub-kernel, absent-kernel or smaller-block */
    const struct kernel *kernel;
    enum kernel_state state;
    struct image image;  /* that the GPU runs */
    struct image better; /* one without the fault; its number is 0 if there is none */
    const char *guess;   /* why it may be meant, or NULL */
    struct gpu gpu;
};

struct suspects {
    struct suspect *items;
    size_t count, capacity;
};

/* Appends the artifact's suspects for one GPU. `driver` is --driver, or 0. */
void suspects_find(struct arena *arena, const struct artifact *artifact, struct gpu gpu, int driver,
                   struct suspects *suspects);

/* The kernels in the images that one GPU runs. */
struct kernel_counts {
    uint64_t all, stubs, unknown;
    uint64_t suspect_stubs; /* that get a warning */
};
struct kernel_counts artifact_kernel_counts(const struct artifact *artifact, int capability,
                                            int driver);
struct kernel_counts artifacts_kernel_counts(const struct artifacts *artifacts, int capability,
                                             int driver);

#endif
