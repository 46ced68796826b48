/* Resolves symbolic links inside a folder, a package or a container image, without leaving it. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_SYMLINKS_H
#define ARCHPOLICY_BINARY_PACKAGE_SYMLINKS_H

#include "base/file.h"

struct symlink_resolver {
    /* What is at a path that has no link, "." or ".." on the way; for a link, its target too. */
    enum file_kind (*look)(void *context, struct arena *arena, const char *path,
                           const char **target);
    void *context;
    bool is_root; /* ".." at the top stays there, and does not lead out */
};

/* Resolves `path` to one without links, relative to the top, and sets `kind` to what is there. An
 * absolute link starts at the top. Returns NULL, with FILE_MISSING, if the path leaves the tree or
 * loops. */
const char *symlink_resolve(struct arena *arena, const struct symlink_resolver *resolver,
                            const char *path, enum file_kind *kind);

/* Whether the tree is a system's root: it has etc/os-release, for example. */
bool tree_is_system_root(struct arena *arena, const struct symlink_resolver *resolver);

#endif
