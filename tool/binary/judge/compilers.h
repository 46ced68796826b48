/* What the compilers that a package ships mean for a GPU, and the rule old-compiler. */
#ifndef ARCHPOLICY_BINARY_JUDGE_COMPILERS_H
#define ARCHPOLICY_BINARY_JUDGE_COMPILERS_H

#include "binary/judge/packages.h"
#include "model/verdict/verdict.h"

/* The verdict of the package's compiler at `index`. The status is jit if it knows the GPU, none if
 * the GPU is sure to fail, and unknown if it may fail. It is cubin if the GPU never uses this
 * compiler. */
struct verdict compiler_verdict(const struct package *package, size_t index, int capability,
                                int driver);

/* Adds a finding for each compiler of the package that a named GPU cannot use. */
void compilers_check(struct arena *arena, const struct package *package,
                     const struct criteria *criteria, struct findings *findings);

/* Adds a note on how to judge with this driver, if `path` is a forward-compatible one. */
void compat_driver_note(struct arena *arena, const char *path, struct findings *findings);
/* Whether it is the libcuda of a cuda-compat package, which runs newer code on an older driver. */
bool path_is_compat_driver(const char *path);

#endif
