/* Finds the corrected list that a finding offers as its fix. `built` is true for the list of a
 * built file. `goal` is the warning to get rid of, or RULE_COUNT for none. */
#ifndef ARCHPOLICY_MODEL_RULES_REPAIR_H
#define ARCHPOLICY_MODEL_RULES_REPAIR_H

#include "model/rules/diagnosis.h"

/* Finds the smallest change that ends every error and the warning `goal`. It raises no new warning,
 * and loses no GPU that the toolkit can build for. False if there is no such change. */
bool repair(const struct list *list, const struct criteria *criteria, bool built, enum rule goal,
            struct list *repaired);
/* Whether `proposal` has no error, no warning that `original` lacks, and none of `goal`. */
bool repair_is_valid(const struct list *original, const struct list *proposal,
                     const struct criteria *criteria, bool built, enum rule goal);

/* Makes a fix of `changed`, which is `original` with more images. False if there is none. */
bool repair_changed(const struct list *original, const struct list *changed,
                    const struct criteria *criteria, struct list *fixed);

#endif
