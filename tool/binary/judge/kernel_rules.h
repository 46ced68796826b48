/* The rules stub-kernel, absent-kernel and smaller-block. */
#ifndef ARCHPOLICY_BINARY_JUDGE_KERNEL_RULES_H
#define ARCHPOLICY_BINARY_JUDGE_KERNEL_RULES_H

#include "model/verdict/verdict.h"

/* Adds a note if some images were not read. */
void kernels_note_unread(struct arena *arena, const struct artifact *artifact,
                         struct findings *findings);
/* Adds one finding for each rule and cause; with --details, one for each source or image. Also
 * calls kernels_note_unread. */
void kernels_check(struct arena *arena, const struct artifact *artifact,
                   const struct criteria *criteria, struct findings *findings);

#endif
