/* Which image runs on which GPU. Every verdict of every command comes from here. */
#ifndef ARCHPOLICY_MODEL_VERDICT_COVERAGE_H
#define ARCHPOLICY_MODEL_VERDICT_COVERAGE_H

#include "model/hardware/gpu.h"

/* Ordered: up to STATUS_CUBIN, a larger value serves the GPU better. Only artifacts are partial. */
enum status { STATUS_NONE, STATUS_PARTIAL, STATUS_JIT, STATUS_CUBIN, STATUS_UNKNOWN };

struct coverage {
    enum status status;
    struct image image; /* the best one, for STATUS_CUBIN and STATUS_JIT */
};

bool image_runs_on(struct image image, int capability);

/* The best that `images` give a GPU. Without `jit`, PTX counts for nothing. */
struct coverage coverage_of(const struct image_set *images, int capability, bool jit);

/* Whether the GPU is 8.7 or 8.8, has no cubin of its own, and `images` have sm_80 or sm_86.
 * coverage_of does not count those, since they are not known to run there on every driver. */
bool coverage_has_only_other_8x(const struct image_set *images, int capability);

const char *status_name(enum status status);

#endif
