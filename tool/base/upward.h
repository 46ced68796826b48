/* Finding a project's file from any of its folders. */
#ifndef ARCHPOLICY_BASE_UPWARD_H
#define ARCHPOLICY_BASE_UPWARD_H

#include "base/text.h"

/* The nearest file with one of `names`, which end with NULL, from the real path `*folder` up to the
 * top of its repository. Without one it is NULL, and `*folder` becomes that top if there is one. */
const char *file_find_upward(struct arena *arena, const char **folder, const char *const *names);

#endif
