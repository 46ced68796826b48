/* Instructions that only some targets have, and the images to build their kernels for. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_FEATURE_H
#define ARCHPOLICY_MODEL_HARDWARE_FEATURE_H

#include "model/list/list.h"
#include "model/rules/criteria.h"

struct feature {
    const char *name;
    const char *instruction; /* one that it has; the tests assemble it for every target */
    int first_toolkit;
    /* The first targets that have it, up to one with number 0. After 80, every later target has it.
     * After 100f, the a and f targets of 10.x have it. After 90a, no other has. */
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

/* Adds an image with the feature for each GPU of `fleet` that has no code in `images`, if the
 * toolkit has one. PTX counts as code only with `jit`. */
void feature_serve(const struct feature *feature, const struct toolkit *toolkit,
                   const struct fleet *fleet, bool jit, struct image_set *images);

/* The toolkit without the targets that a dialect has no word for. */
struct toolkit toolkit_for_dialect(const struct toolkit *toolkit, enum dialect dialect);

/* The images to build a feature's kernels for, in a project whose other code has `list`. The two
 * functions need a toolkit. */
struct selection {
    struct image_set images;
    const char *reason; /* why `images` is empty, or NULL */
};
struct selection feature_select(struct arena *arena, const struct feature *feature,
                                const struct image_set *list, const struct criteria *criteria);
/* For kernels that name their own images: those of `wanted` that run on a GPU of the list. */
struct selection feature_select_among(struct arena *arena, const struct image_set *wanted,
                                      const struct image_set *list,
                                      const struct criteria *criteria);

/* Adds missing-feature if a GPU that has the feature gets code from `list` that does not. */
void feature_check(struct arena *arena, const struct feature *feature, const struct list *list,
                   const struct criteria *criteria, struct findings *findings);

#endif
