/* What the compilers that a package ships mean for a GPU, and the rule old-compiler. */
#ifndef ARCHPOLICY_BINARY_JUDGE_COMPILERS_H
#define ARCHPOLICY_BINARY_JUDGE_COMPILERS_H

#include "binary/judge/packages.h"
#include "model/verdict/verdict.h"

/* For the package's compiler at `index`: jit if it knows the GPU, none if the GPU is sure to fail,
 * unknown if it may fail, and cubin if the GPU never needs this one. */
struct verdict compiler_verdict(const struct package *package, size_t index, int capability,
                                int driver);

void compilers_check(struct arena *arena, const struct package *package,
                     const struct criteria *criteria, struct findings *findings);

/* If `path` is a forward-compatible driver, says what that changes. */
void compat_driver_note(struct arena *arena, const char *path, struct findings *findings);
bool path_is_compat_driver(const char *path);

#endif
