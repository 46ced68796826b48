/* Finds alternatives: libraries whose names differ only in a toolkit or target number, such as
 * libk_cuda118.so and libk_cuda128.so. A program loads one of them. */
#ifndef ARCHPOLICY_BINARY_JUDGE_ALTERNATIVES_H
#define ARCHPOLICY_BINARY_JUDGE_ALTERNATIVES_H

#include "model/verdict/artifact.h"

/* Links each set of alternatives into a ring. For each artifact, the result has the index of the
 * next one in its ring. An artifact without alternatives has its own index. */
size_t *alternatives_link(struct arena *arena, const struct artifacts *artifacts);

#endif
