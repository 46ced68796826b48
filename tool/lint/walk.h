/* The files under a folder that git does not ignore. */
#ifndef ARCHPOLICY_LINT_WALK_H
#define ARCHPOLICY_LINT_WALK_H

#include "base/error.h"

/* Paths relative to `folder`, sorted, with '/' between the parts. Asks git; where git cannot tell,
 * reads the .gitignore files itself. No link to a folder is followed. A path may name a link, or a
 * file that git knows and that is gone. */
bool walk_folder(struct arena *arena, const char *folder, struct strings *paths,
                 struct error *error);

/* `folder`/`name`, or just `name` in ".". */
const char *path_join(struct arena *arena, const char *folder, const char *name);

#endif
