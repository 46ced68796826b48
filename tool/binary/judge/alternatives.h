/* Libraries whose names differ only in a toolkit or target number, of which a program loads one. */
#ifndef ARCHPOLICY_BINARY_JUDGE_ALTERNATIVES_H
#define ARCHPOLICY_BINARY_JUDGE_ALTERNATIVES_H

#include "model/verdict/artifact.h"

/* For each artifact, the index of the next of its family, round to the first; or its own. */
size_t *alternatives_link(struct arena *arena, const struct artifacts *artifacts);

#endif
