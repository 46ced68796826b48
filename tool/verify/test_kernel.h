/* The host's half of cmake/test_kernel.cu, and a built-in kernel that does the same. */
#ifndef ARCHPOLICY_VERIFY_TEST_KERNEL_H
#define ARCHPOLICY_VERIFY_TEST_KERNEL_H

#include "probe/driver.h"

#define TEST_KERNEL_NAME "archpolicy_test_kernel_v1"

struct kernel_run {
    int code;            /* of the driver call that failed, or 0 */
    bool correct;        /* every word came back as it should */
    struct image target; /* what the image that ran was compiled for, as a cubin */
};

/* Launches `function` in the current context and checks its result. */
struct kernel_run test_kernel_run(const struct driver_calls *call, void *function);
/* The same for the built-in kernel, which the driver compiles for any GPU. */
struct kernel_run builtin_kernel_run(const struct driver_calls *call);

#endif
