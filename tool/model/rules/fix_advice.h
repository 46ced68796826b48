/* Advice that goes with a fix. */
#ifndef ARCHPOLICY_MODEL_RULES_FIX_ADVICE_H
#define ARCHPOLICY_MODEL_RULES_FIX_ADVICE_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* A fix for 90a may add compute_90, for which the code may not compile. Says so in `advice`, and
 * offers a lower PTX as `other_fix`. */
void fix_advice_add(struct arena *arena, const struct list *list, const struct criteria *criteria,
                    bool built, struct finding *finding);

/* Says which toolkit the fix needs, if the file's own cannot build it. `toolkit` may be 0. */
void fix_advice_name_toolkit(struct arena *arena, int toolkit, struct finding *finding);

#endif
