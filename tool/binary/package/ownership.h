/* Which distribution each file belongs to, by the metadata that lies beside it. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_OWNERSHIP_H
#define ARCHPOLICY_BINARY_PACKAGE_OWNERSHIP_H

#include "binary/package/file_tree.h"

/* If the whole listing is one wheel, nupkg, conda package or Debian package, its distribution; else
 * NULL. */
const struct distribution *ownership_of_package(struct arena *arena, const struct listing *listing);

/* Sets the owners in an environment or a root, from what pip, conda and dpkg have recorded. */
void ownership_assign(struct arena *arena, struct file_tree *tree);

#endif
