/* The rules, applied to a list or to a set of images. */
#ifndef ARCHPOLICY_MODEL_RULES_H
#define ARCHPOLICY_MODEL_RULES_H

#include "model/criteria.h"
#include "model/list.h"

/* Appends every finding about `list`, each with its fix where a list can help. First expands
 * `all` and `all-major` in place, if there is a toolkit. Returns whether list->images then are what
 * gets built: false for a syntax error or a keyword that is left. */
bool rules_check_list(struct arena *arena, struct list *list, const struct criteria *criteria,
                      struct findings *findings);

/* The rules about coverage alone, for images that are already built: specific-ptx-tail,
 * uncovered-gpu, no-ptx, gap and jit-only. Fixes are in the cmake dialect. Give a toolkit with the
 * PTX's version to have the driver judged and named; its targets are not consulted. */
void rules_check_images(struct arena *arena, const struct image_set *images,
                        const struct criteria *criteria, struct findings *findings);

#endif
