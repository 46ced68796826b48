/* The files under a folder that git does not ignore. */
#ifndef ARCHPOLICY_LINT_FILES_WALK_H
#define ARCHPOLICY_LINT_FILES_WALK_H

#include "base/error.h"

struct walk {
    struct strings paths;    /* relative to the folder, sorted, with '/' between the parts */
    struct strings troubles; /* the folders that could not be read, like the paths */
};

/* Asks git; where git cannot tell, reads the .gitignore files itself, and enters at most `limit`
 * folders. No link to a folder is followed. A path may name a link, or a file that git knows and
 * that is gone. */
struct walk walk_folder(struct arena *arena, const char *folder, size_t limit);

#endif
