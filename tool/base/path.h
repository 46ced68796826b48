/* Paths as text. Nothing here looks at the disk. */
#ifndef ARCHPOLICY_BASE_PATH_H
#define ARCHPOLICY_BASE_PATH_H

#include "base/text.h"

/* What follows the last slash of either kind. */
struct span path_base_name(struct span path);
/* What follows the last dot of the base name; empty if it has none. */
struct span path_ending(struct span path);
/* On any system: it begins with a slash of either kind, or with a drive. */
bool path_is_absolute(struct span path);
/* Without its last part; empty if it has only one. */
struct span path_folder(struct span path);
/* `folder`/`name`, or just `name` in ".". */
const char *path_join(struct arena *arena, const char *folder, const char *name);
/* Where `path` leads from `folder`, with '/' between the parts and without "." and "..". Only a
 * ".." that leaves the start stays. */
struct span path_follow(struct arena *arena, struct span folder, struct span path);
/* Removes `folder` and the '/' after it, if the path is in that folder or is that folder. */
bool path_take_folder(struct span *path, struct span folder);

#endif
