/* Whether a device link was run for the targets of its objects. */
#ifndef ARCHPOLICY_MODEL_VERDICT_DEVICE_LINK_H
#define ARCHPOLICY_MODEL_VERDICT_DEVICE_LINK_H

#include "model/verdict/artifact.h"

/* Both as cubins. Starts as {0}. */
struct link_targets {
    struct image_set of_objects; /* those that every object has */
    struct image_set of_link;
    bool has_objects;
};

void link_targets_add_object(struct link_targets *targets, const struct image_set *cubins);
bool link_targets_differ(const struct link_targets *targets);
/* The same for a file that holds both a device link and its inputs; false for any other. */
bool artifact_link_differs(const struct artifact *artifact, struct link_targets *targets);

/* Whether it is a device link with code, or cannot be told from one. */
bool group_may_be_link(const struct artifact *artifact, const struct group *group);
/* Whether the linked cubin that the GPU runs was made without this input. nvlink passes over one
 * that has no image for its target, and its kernels are then not found. */
bool link_dropped_group(const struct artifact *artifact, const struct group *group, int capability);

#endif
