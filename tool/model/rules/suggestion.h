/* From a policy to a list that has been checked and spelled. */
#ifndef ARCHPOLICY_MODEL_RULES_SUGGESTION_H
#define ARCHPOLICY_MODEL_RULES_SUGGESTION_H

#include "model/list/list_format.h"
#include "model/rules/needs.h"

struct suggestion {
    enum policy policy;
    struct list_format format;
    const struct feature *feature; /* the list is for its kernels alone; or NULL */
    struct image_set accepted;     /* the only targets to choose from, as cubins; empty for all */
    struct criteria criteria;      /* needs a toolkit */
    struct needs needs;
    /* The result. */
    struct image_set images;
    const char *text; /* NULL if a finding is an error, or there is nothing to build */
    struct findings findings;
    struct strings notes;
};

/* False where no list can be made or spelled and no rule says why. */
bool suggestion_make(struct arena *arena, struct suggestion *suggestion, struct error *error);

#endif
