/* Code that is written for an `a` or `f` target often has no plain form, which a fix may add. */
#ifndef ARCHPOLICY_MODEL_RULES_FIX_ADVICE_H
#define ARCHPOLICY_MODEL_RULES_FIX_ADVICE_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* Gives a finding about `list` its `advice` and `other_fix`, if its fix takes that risk. */
void fix_advice_add(struct arena *arena, const struct list *list, const struct criteria *criteria,
                    bool built, struct finding *finding);

/* Says which toolkit the fix for a built file needs, unless it is the file's own, or that is 0. */
void fix_advice_name_toolkit(struct arena *arena, int toolkit, struct finding *finding);

#endif
