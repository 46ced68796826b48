/* Fixes that start from a changed list. `repair` itself is in diagnosis.h. */
#ifndef ARCHPOLICY_MODEL_RULES_REPAIR_H
#define ARCHPOLICY_MODEL_RULES_REPAIR_H

#include "model/rules/diagnosis.h"

/* Whether `proposal` has no error, no warning that `original` lacks, and none of `goal`. */
bool repair_holds(const struct list *original, const struct list *proposal,
                  const struct criteria *criteria, bool built, enum rule goal);

/* Makes a fix of `changed`, which is `original` with more images. False if there is none. */
bool repair_changed(const struct list *original, const struct list *changed,
                    const struct criteria *criteria, struct list *fixed);

#endif
