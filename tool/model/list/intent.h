/* What a list says about the GPUs that it is for, and how that bears on the rules. */
#ifndef ARCHPOLICY_MODEL_LIST_INTENT_H
#define ARCHPOLICY_MODEL_LIST_INTENT_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

struct intent {
    bool one_gpu;      /* a job for one GPU */
    bool only_jetson;  /* no later GPU takes the place of those */
    bool all_specific; /* kernels that exist only for their own GPUs */
    bool writes_tail;  /* it asks for `a` or `f` PTX in so many words */
};

struct intent intent_of(const struct list *list);

/* The criteria that follow from the list's context and its intent. rules_check_list calls it. */
struct criteria criteria_for_list(const struct criteria *given, const struct list *list);

#endif
