/* The rules stub-kernel, absent-kernel and smaller-block. */
#ifndef ARCHPOLICY_BINARY_JUDGE_KERNEL_RULES_H
#define ARCHPOLICY_BINARY_JUDGE_KERNEL_RULES_H

#include "model/verdict/verdict.h"

/* Adds a note if some images were not read. */
void kernels_note_unread(struct arena *arena, const struct artifact *artifact,
                         struct findings *findings);
/* Adds a finding for each cause, which --details splits by source or image; and that note. */
void kernels_check(struct arena *arena, const struct artifact *artifact,
                   const struct criteria *criteria, struct findings *findings);

#endif
