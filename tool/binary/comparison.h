/* What each GPU loses or gains from one release to the next. */
#ifndef ARCHPOLICY_BINARY_COMPARISON_H
#define ARCHPOLICY_BINARY_COMPARISON_H

#include "binary/bundle.h"

/* A list as a bundle of one fatbin. `toolkit` is its version, or 0. */
struct artifacts bundle_of_images(struct arena *arena, const struct image_set *images, int toolkit);

/* Appends lost-gpu, lost-cubin, partial-coverage and unknown-coverage, as far as `criteria` do not
 * allow them. Files are compared one by one, so that one cannot hide what another has lost. */
void bundles_compare(struct arena *arena, const struct artifacts *before,
                     const struct artifacts *after, const struct criteria *criteria,
                     struct findings *findings);

/* The GPUs that a comparison is about: those of a report, less what --min and --closed rule out. */
struct fleet comparison_fleet(const struct criteria *criteria);

#endif
