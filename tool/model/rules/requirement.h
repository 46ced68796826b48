/* Features that every image of a list must have, because the code does not compile without. */
#ifndef ARCHPOLICY_MODEL_RULES_REQUIREMENT_H
#define ARCHPOLICY_MODEL_RULES_REQUIREMENT_H

#include "model/hardware/feature.h"
#include "model/list/policy.h"

/* Starts as {0}, which every image meets. */
struct requirement {
    const struct feature **items;
    size_t count, capacity;
};

/* Adds a feature by its name, or a capability such as 8.0. */
bool requirement_add(struct arena *arena, struct requirement *requirement, struct span name,
                     struct error *error);

/* Whether only `a` and `f` targets meet it. No PTX can then serve later GPUs. */
bool requirement_is_special(const struct requirement *requirement);

/* policy_images, from the targets that meet it and that the dialect has. */
struct image_set requirement_policy_images(const struct requirement *requirement,
                                           enum policy policy, const struct criteria *criteria,
                                           enum dialect dialect);

/* Adds required-feature where the toolkit, or a named GPU, rules out every list. */
void requirement_check_criteria(struct arena *arena, const struct requirement *requirement,
                                const struct criteria *criteria, struct findings *findings);
/* Adds required-feature for the list's images, and makes the fixes in `findings` meet it too. */
void requirement_check_list(struct arena *arena, const struct requirement *requirement,
                            const struct list *list, const struct criteria *criteria,
                            struct findings *findings);

#endif
