/* Finding a project's file from any of its folders. */
#ifndef ARCHPOLICY_BASE_UPWARD_H
#define ARCHPOLICY_BASE_UPWARD_H

#include "base/text.h"

/* Looks for one of `names` in `*folder`, a real path, and then in each folder above it, up to the
 * one that has .git. `names` ends with NULL. If there is no such file, returns NULL and sets
 * `*folder` to the one that has .git, if any. */
const char *file_find_upward(struct arena *arena, const char **folder, const char *const *names);

#endif
