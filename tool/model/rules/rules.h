/* The rules, applied to a list or to a built file. */
#ifndef ARCHPOLICY_MODEL_RULES_RULES_H
#define ARCHPOLICY_MODEL_RULES_RULES_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

/* Appends every finding about `list`, with a fix where there is one. First expands `all` and
 * `all-major` in place, if there is a toolkit. Returns false if list->images are not what gets
 * built: after a syntax error, or for a keyword such as `native`. */
bool rules_check_list(struct arena *arena, struct list *list, const struct criteria *criteria,
                      struct findings *findings);

/* Replaces `all` and `all-major` by their images, unless `toolkit` is NULL. */
void rules_expand_keyword(const struct toolkit *toolkit, struct list *list);

/* The same rules for a built file, without those about building. The file tells its own toolkit, so
 * criteria->toolkit is not used. Fixes are in the cmake dialect. */
struct artifact;
void rules_check_artifact(struct arena *arena, const struct artifact *artifact,
                          const struct criteria *criteria, struct findings *findings);

#endif
