/* Groups the files that were found into the packages that they belong to. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PACKAGES_H
#define ARCHPOLICY_BINARY_JUDGE_PACKAGES_H

#include "model/verdict/artifact.h"

/* A distribution, such as a wheel. The files that belong to none form one package for each input or
 * archive, named after that. */
struct package {
    const char *name, *version; /* the version may be NULL */
    bool is_distribution;
    struct artifacts artifacts;
    size_t *next_alternative; /* from alternatives_link */
    struct artifacts compilers;
    size_t *next_compiler; /* the same for these */
};

struct packages {
    struct package *items;
    size_t count, capacity;
};

/* Groups the files of the input at `path` into packages. Appends those that have device code or a
 * compiler. */
void packages_add(struct arena *arena, const char *path, const struct artifacts *files,
                  struct packages *packages);

/* Whether it is a compiler or a forward-compatible driver, whose own images are not judged. */
bool file_is_tool(const struct artifact *file);
/* "torch 2.8.0" */
const char *package_label(struct arena *arena, const struct package *package);
/* Brings the releases of one distribution together, the oldest first. */
void packages_order_releases(struct packages *packages);
bool packages_have_same_name(const struct package *a, const struct package *b);

/* Whether any has host code for Arm. */
bool artifacts_have_aarch64(const struct artifacts *artifacts);
/* Clears `is_x86_64` if any file is for Arm. With files for both CPUs, no GPU is on the wrong
 * platform. */
void artifacts_settle_platform(struct artifacts *artifacts);

#endif
