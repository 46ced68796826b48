/* Instructions that only some targets have, and the images to build their kernels for. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_FEATURE_H
#define ARCHPOLICY_MODEL_HARDWARE_FEATURE_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

struct feature {
    const char *name;
    const char *instruction; /* the one that the row was derived with */
    int first_toolkit;
    /* Where it starts; ends at number 0. A plain target passes it to every later target, an f
     * target to the a and f targets of its family, and an a target to no other. */
    struct image roots[3];
};

/* Ends with a NULL name. */
extern const struct feature feature_table[];

/* An unknown name's error lists the known ones. */
bool feature_find(struct arena *arena, struct span name, const struct feature **feature,
                  struct error *error);

/* Whether plain targets have it, and not only `a` and `f` ones. */
bool feature_is_plain(const struct feature *feature);
/* "the target 80 or later" */
const char *feature_describe_targets(struct arena *arena, const struct feature *feature);
bool feature_in_gpu(const struct feature *feature, int capability);
/* Whether code for the target of `image` may use the feature. */
bool feature_in_target(const struct feature *feature, struct image image);
/* The toolkit's targets that have it; none if the toolkit is too old for it. */
struct image_set feature_targets(const struct feature *feature, const struct toolkit *toolkit);

/* Adds an image with the feature for each GPU of `fleet` that can have one and that `images` leave
 * without code; without `jit`, without a cubin. */
void feature_serve(const struct feature *feature, const struct toolkit *toolkit,
                   const struct fleet *fleet, bool jit, struct image_set *images);

/* The toolkit without the targets that a dialect has no word for. */
struct toolkit toolkit_for_dialect(const struct toolkit *toolkit, enum dialect dialect);

/* What to build a feature's kernels for, beside a list's own. Both need a toolkit. */
struct selection {
    struct image_set images;
    const char *reason; /* why `images` is empty, or NULL */
};
struct selection feature_select(struct arena *arena, const struct feature *feature,
                                const struct image_set *list, const struct criteria *criteria);
/* The same for kernels that name their own images: those of `wanted` that are of use. */
struct selection feature_select_among(struct arena *arena, const struct image_set *wanted,
                                      const struct image_set *list,
                                      const struct criteria *criteria);

/* Adds missing-feature if a GPU that has the feature gets code from `list` that does not. */
void feature_check(struct arena *arena, const struct feature *feature, const struct list *list,
                   const struct criteria *criteria, struct findings *findings);

#endif
