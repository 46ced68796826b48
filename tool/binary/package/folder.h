/* Lists a folder on disk, with all that is in it and all that its links lead to. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FOLDER_H
#define ARCHPOLICY_BINARY_PACKAGE_FOLDER_H

#include "binary/package/listing.h"

/* Reads no file. The `target` of each FILE_REGULAR is the path by which to open it. A link that
 * leads to something listed under another name stays a FILE_LINK; any other becomes what it leads
 * to. */
struct file_contents folder_list(struct arena *arena, const char *path,
                                 const struct strings *excluded);

#endif
