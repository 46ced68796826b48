/* Which rules a list breaks, before any words are put to it. rules.c and repair.c build on this. */
#ifndef ARCHPOLICY_MODEL_DIAGNOSIS_H
#define ARCHPOLICY_MODEL_DIAGNOSIS_H

#include "model/criteria.h"
#include "model/list.h"

struct diagnosis {
    struct rule_set errors, warnings; /* without the allowed rules */

    struct image_set unsupported; /* targets that the toolkit, or every toolkit, lacks */
    bool clash;                   /* no one toolkit has both of these: */
    struct image dropped, added;
    struct image_set conflicts; /* f cubins beside the plain cubin of their number */
    struct image tail;          /* the highest PTX */
    struct fleet uncovered, gaps, newer, jit_only;
};

/* `built` images exist already, so no toolkit has to be able to build them. */
struct diagnosis diagnose(const struct list *list, const struct criteria *criteria, bool built);

/* Finds the smallest change to a list that ends every error, and the warning `goal` too unless
 * that is RULE_COUNT, raises no new warning, and loses no GPU that the toolkit can serve. False
 * if there is none. */
bool repair(const struct list *list, const struct criteria *criteria, bool built, enum rule goal,
            struct list *repaired);

#endif
