/* Whether lint knows every use of a list's text. Only then may --fix change it:
 *
 *     ARCHS="8.0 9.0"
 *     export TORCH_CUDA_ARCH_LIST="$ARCHS"      # would take 9.0+PTX
 *     for a in $ARCHS; do ...                   # would not
 *
 * This looks at the files' text and not at what the readers made of it, since a reader passes over
 * what it does not understand. */
#ifndef ARCHPOLICY_LINT_FIX_USES_H
#define ARCHPOLICY_LINT_FIX_USES_H

#include "lint/analysis.h"

/* The caller sets `arena` and `analysis`. */
struct uses {
    struct arena *arena;
    const struct analysis *analysis;
    struct table by_site; /* the sightings of each statement */
    struct table by_name; /* what is known about each variable */
};

bool uses_are_known(struct uses *uses, const struct sighting *sighting);

#endif
