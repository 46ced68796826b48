/* Tries the inspected files on each GPU. It runs a built-in kernel to see that the GPU works, loads
 * each fatbin, looks up its kernels by name, and runs the test kernel where there is one. */
#ifndef ARCHPOLICY_VERIFY_DEVICE_CHECK_H
#define ARCHPOLICY_VERIFY_DEVICE_CHECK_H

#include "binary/judge/inspection.h"
#include "binary/package/code_store.h"
#include "probe/driver.h"

struct device_check {
    struct device device;
    bool ran_builtin;    /* with the right result */
    uint64_t loaded;     /* fatbins that the driver took */
    uint64_t not_tested; /* relocatable code, LTO IR, and images that a library loads by itself */
    uint64_t kernels;    /* that the driver found by name */
    uint64_t unlisted;   /* loaded fatbins whose kernels' names could not be read */
    uint64_t launched;   /* test kernels that ran */
    struct image_set targets; /* what those kernels say that they were compiled for */
    const char
        *machine_error; /* why the GPU could not be used, through no fault of a file; or NULL */
};

struct device_checks {
    struct device_check *items;
    size_t count, capacity;
};

struct verification {
    struct inspection *inspection; /* grouped into packages; it gets the findings */
    const struct code_store *store;
    const struct driver *driver;
    bool requires_gpu;
    /* Called with a line to show: before the driver compiles a file's PTX, and during long work. */
    void (*progress)(const char *line);
};

/* Opens the driver so that a load compiles and checks every kernel at once, not at first use, and
 * picks images as it does by default. `ignored` gets the variables that would have changed that. */
struct driver device_check_open_driver(struct arena *arena, struct strings *ignored);

/* Fails only if a file cannot be read again. */
bool device_checks_run(struct arena *arena, const struct verification *verification,
                       struct device_checks *checks, struct error *error);

#endif
