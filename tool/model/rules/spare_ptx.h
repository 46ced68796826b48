/* The rule spare-ptx. */
#ifndef ARCHPOLICY_MODEL_RULES_SPARE_PTX_H
#define ARCHPOLICY_MODEL_RULES_SPARE_PTX_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* Adds a note if the list builds several PTX images that no GPU would use. */
void spare_ptx_check(struct arena *arena, const struct list *list, const struct criteria *criteria,
                     struct findings *findings);

#endif
