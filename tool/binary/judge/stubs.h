/* The kernels that a GPU would find compiled out, and the rule stub-kernel. */
#ifndef ARCHPOLICY_BINARY_JUDGE_STUBS_H
#define ARCHPOLICY_BINARY_JUDGE_STUBS_H

#include "model/verdict/verdict.h"

/* In the images that the GPU runs. */
struct kernel_counts {
    uint64_t all, stubs, unknown;
};
struct kernel_counts artifact_kernel_counts(const struct artifact *artifact, int capability,
                                            int driver);
struct kernel_counts artifacts_kernel_counts(const struct artifacts *artifacts, int capability,
                                             int driver);

/* Adds a note if some images were not read. */
void stubs_note_unread(struct arena *arena, const struct artifact *artifact,
                       struct findings *findings);
/* Adds stub-kernel for the suspect ones, and that note. */
void stubs_check(struct arena *arena, const struct artifact *artifact,
                 const struct criteria *criteria, struct findings *findings);

#endif
