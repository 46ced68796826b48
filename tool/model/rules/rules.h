/* The rules, applied to a list or to a built file. */
#ifndef ARCHPOLICY_MODEL_RULES_RULES_H
#define ARCHPOLICY_MODEL_RULES_RULES_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* Appends every finding about `list`, each with its fix where a list can help. First expands
 * `all` and `all-major` in place, if there is a toolkit. Returns whether list->images then are what
 * gets built: false for a syntax error or a keyword that is left. */
bool rules_check_list(struct arena *arena, struct list *list, const struct criteria *criteria,
                      struct findings *findings);

/* Replaces `all` and `all-major` by their images, unless `toolkit` is NULL. */
void rules_expand_keyword(const struct toolkit *toolkit, struct list *list);

/* The same rules for a built file, less those about building. It says itself which toolkit made
 * it, so criteria->toolkit is not used. Fixes are in the cmake dialect. */
struct artifact;
void rules_check_artifact(struct arena *arena, const struct artifact *artifact,
                          const struct criteria *criteria, struct findings *findings);

#endif
