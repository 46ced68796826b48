/* Whether a package runs on a GPU. Not every file has to: some are alternatives or optional. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PACKAGE_VERDICT_H
#define ARCHPOLICY_BINARY_JUDGE_PACKAGE_VERDICT_H

#include "binary/judge/packages.h"
#include "model/verdict/verdict.h"

/* Whether a GPU needs one file of a package, and that file's verdict. */
struct file_use {
    enum {
        USE_ESSENTIAL, /* the package's own code */
        USE_BUNDLED,   /* NVIDIA's library: it can fail the package, but not make it pass */

        /* The GPU does not need a file of the following kinds. */
        USE_PROFILER,    /* NVIDIA's, which the package runs without */
        USE_SELF_LOADED, /* it has only images that it loads by itself, beside ordinary code */
        USE_PASSED_OVER, /* an alternative to it is at least as good */
        USE_FOR_OTHERS,  /* it is an addition to a library that covers the GPU */
    } kind;
    struct verdict verdict;
};

/* An array with an item for each artifact of the package. `driver` is --driver, or 0. */
struct file_use *package_file_uses(struct arena *arena, const struct package *package,
                                   int capability, int driver);

struct package_verdict {
    enum status status; /* ignoring code that looks meant for other GPUs */
    int driver;
    uint64_t for_others;             /* how many fatbins were so ignored */
    uint64_t ptx_bytes;              /* that the driver would compile */
    bool fails;                      /* a file that the GPU needs has nothing for it */
    bool may_fail;                   /* a compiler may refuse it */
    const struct artifact *at_fault; /* the file with the worst verdict; NULL if all have cubins */
    struct verdict fault_verdict;
};

struct package_verdict package_verdict(const struct package *package, int capability, int driver);
/* The status over all files, without guessing which are meant for other GPUs: none if no file
 * serves the GPU, partial if only some do. It ignores unused alternatives and profilers, and a
 * bundled library counts only against the GPU. */
enum status packages_status(const struct packages *packages, int capability, int driver);

#endif
