/* The files of one package, judged as they are meant to be used together. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PACKAGE_VERDICT_H
#define ARCHPOLICY_BINARY_JUDGE_PACKAGE_VERDICT_H

#include "binary/judge/packages.h"
#include "model/verdict/verdict.h"

/* What one artifact of a package means to a GPU. */
struct share {
    enum {
        PART_ESSENTIAL,
        PART_BUNDLED,     /* another's library: it can fail the package, and never serves it */
                          /* The GPU does not depend on the rest. */
        PART_PROFILER,    /* NVIDIA's, which the package runs without */
        PART_SELF_LOADED, /* it has only images that it loads by itself, beside ordinary code */
        PART_PASSED_OVER, /* an alternative to it is at least as good */
        PART_FOR_OTHERS,  /* it is an addition to a library that covers the GPU */
    } part;
    struct verdict verdict;
};

/* One for each of its artifacts. `driver` is --driver, or 0. */
struct share *package_shares(struct arena *arena, const struct package *package, int capability,
                             int driver);

struct package_verdict {
    enum status status; /* in practice */
    int driver;
    uint64_t for_others;             /* fatbins that this leaves out of account */
    uint64_t ptx_bytes;              /* that the driver would compile */
    bool fails;                      /* a file that the GPU needs has nothing for it */
    bool may_fail;                   /* a compiler may refuse it */
    const struct artifact *at_fault; /* the worst, unless all is well */
    struct verdict of_that;
};

struct package_verdict package_verdict(const struct package *package, int capability, int driver);
/* Leaves out only worse alternatives and bundled libraries: none if no file serves the GPU, partial
 * if only some do. */
enum status packages_status(const struct packages *packages, int capability, int driver);

#endif
