/* Asks the driver for each kernel of a fatbin that it has loaded. */
#ifndef ARCHPOLICY_VERIFY_KERNEL_LOOKUP_H
#define ARCHPOLICY_VERIFY_KERNEL_LOOKUP_H

#include "base/view.h"
#include "probe/driver.h"

/* Kernels that have one fault. */
struct kernel_faults {
    uint64_t count;
    const char *first; /* its name, and what the driver said of it */
};

/* Starts as {0}, and sums up any number of fatbins. */
struct kernel_lookup {
    uint64_t resolved;
    uint64_t unlisted;                /* fatbins whose kernels this build cannot read */
    struct kernel_faults lost;        /* in the image, and not found by the driver */
    struct kernel_faults other_limit; /* the driver's block limit is not ours */
};

/* `module` was loaded from the fatbin in `bytes`, and should use `image`. Returns the code of a
 * driver call that failed for another reason than an unknown name, or 0. */
int kernels_look_up(struct arena *arena, const struct driver_calls *call, void *module,
                    struct view bytes, struct image image, struct kernel_lookup *lookup);

#endif
