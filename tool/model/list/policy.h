/* From a policy to images. docs/policies.md states each promise. */
#ifndef ARCHPOLICY_MODEL_LIST_POLICY_H
#define ARCHPOLICY_MODEL_LIST_POLICY_H

#include "model/rules/criteria.h"

/* Native is max-perf under criteria that name the local GPUs and are closed. */
enum policy { POLICY_PORTABLE, POLICY_MAX_PERF, POLICY_NATIVE };

const char *policy_name(enum policy policy);
bool policy_parse(struct span name, enum policy *policy);

/* Needs a toolkit. A GPU that the toolkit has dropped gets nothing; the rules report that. */
struct image_set policy_images(enum policy policy, const struct criteria *criteria);

/* The toolkit's highest plain image of a kind that runs on a GPU. It never picks a Jetson's PTX. */
bool policy_best_plain(const struct toolkit *toolkit, enum image_kind kind, int capability,
                       struct image *image);

#endif
