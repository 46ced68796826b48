/* The text of the header that tells a program what was built for which GPU. */
#ifndef ARCHPOLICY_MODEL_LIST_HEADER_H
#define ARCHPOLICY_MODEL_LIST_HEADER_H

#include "model/hardware/feature.h"

/* A group of sources with images of its own. */
struct header_group {
    const char *name;
    const struct feature *feature; /* NULL if the group names its images itself */
    struct selection selection;
};

struct header_groups {
    struct header_group *items;
    size_t count, capacity;
};

/* Every name begins with `prefix`. The table's features that are not among `groups` appear as not
 * built, so that code can test any of them. */
const char *header_text(struct arena *arena, const char *prefix, const struct image_set *images,
                        const struct header_groups *groups);

/* `name` as part of a C identifier, in upper or lower case. */
const char *header_identifier(struct arena *arena, const char *name, bool upper);

#endif
