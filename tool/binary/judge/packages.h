/* Sorts the files that were found into the packages that they belong to. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PACKAGES_H
#define ARCHPOLICY_BINARY_JUDGE_PACKAGES_H

#include "model/verdict/artifact.h"

/* A distribution; or whatever of one input or archive belongs to none, under its name. */
struct package {
    const char *name, *version; /* the version may be NULL */
    bool is_distribution;
    struct artifacts artifacts;
    size_t *next_alternative; /* from alternatives_link */
};

struct packages {
    struct package *items;
    size_t count, capacity;
};

/* Sorts the files of the input at `path` into packages, and appends those that have code. */
void packages_add(struct arena *arena, const char *path, const struct artifacts *files,
                  struct packages *packages);

bool artifacts_have_aarch64(const struct artifacts *artifacts);
/* Where there are files for both CPUs, each GPU has its own, and none is on the wrong platform. */
void artifacts_settle_platform(struct artifacts *artifacts);

#endif
