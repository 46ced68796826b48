/* Tries artifacts on each GPU: the verdict, a load of each fatbin, and the test kernel. */
#ifndef ARCHPOLICY_VERIFY_DEVICE_CHECK_H
#define ARCHPOLICY_VERIFY_DEVICE_CHECK_H

#include "model/rules/finding.h"
#include "model/verdict/artifact.h"
#include "probe/driver.h"

struct device_check {
    struct device device;
    uint64_t loaded;     /* fatbins that the driver took */
    uint64_t not_tested; /* relocatable code, LTO IR, and images that a library loads by itself */
    uint64_t launched;   /* test kernels that ran */
    struct image_set targets; /* what those kernels say that they were compiled for */
    const char *trouble; /* why the GPU could not be used, through no fault of a file; or NULL */
};

struct device_checks {
    struct device_check *items;
    size_t count, capacity;
};

/* Opens the driver so that a load compiles and checks every kernel at once, not at first use. */
struct driver device_check_open_driver(struct arena *arena);

/* `artifacts` come from artifact_read_file. Fails only if a file cannot be read again. */
bool device_checks_run(struct arena *arena, const struct driver *driver,
                       const struct artifacts *artifacts, bool requires_gpu,
                       struct device_checks *checks, struct findings *findings,
                       struct error *error);

#endif
