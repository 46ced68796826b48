/* What a list says about the GPUs that it is for, and how that bears on the rules. */
#ifndef ARCHPOLICY_MODEL_LIST_INTENT_H
#define ARCHPOLICY_MODEL_LIST_INTENT_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

struct intent {
    bool one_gpu;               /* all its targets are for one GPU: 90a;90 */
    bool only_jetson;           /* all are for Jetsons: 72;87 */
    bool all_specific;          /* all are `a` or `f` targets: 90a;100f */
    bool asks_for_specific_ptx; /* it asks for `a` or `f` PTX outright: 90a-virtual, but not a bare
                                   90a */
};

struct intent intent_of(const struct list *list);

/* `given`, with the guesses and the inapplicable rules that follow from the list's context and
 * intent. rules_check_list calls it. */
struct criteria criteria_for_list(const struct criteria *given, const struct list *list);

#endif
