/* The rule repeated-arch. */
#ifndef ARCHPOLICY_MODEL_RULES_REPEATED_ARCH_H
#define ARCHPOLICY_MODEL_RULES_REPEATED_ARCH_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* Adds a warning if nvcc ignores some of the list's -arch flags. */
void repeated_arch_check(struct arena *arena, const struct list *list,
                         const struct criteria *criteria, struct findings *findings);

#endif
