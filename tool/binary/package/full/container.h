/* Container images, as `docker save`, an OCI layout and skopeo's dir: keep them. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_CONTAINER_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_CONTAINER_H

#include "binary/package/file_tree.h"
#include "model/rules/finding.h"

struct container_image {
    const char *label; /* its tag, or else the start of its digest */
    bool has_platform; /* one that CUDA runs on */
    enum platform platform;
    struct {
        const struct listing **items;
        size_t count, capacity;
    } layers; /* the lowest first; those that could be read */
};

struct container {
    struct {
        struct container_image *items;
        size_t count, capacity;
    } images;
    struct findings findings; /* without a path */
};

/* If `path` is the oci-layout or manifest.json of a folder of images, returns that folder; else
 * NULL. */
const char *container_folder(struct arena *arena, struct file_tree *tree, const char *path);

/* Reads the images in such a folder. If they are for several platforms, `platform` chooses; it may
 * be NULL. Checks every digest, and sets `is_taken` on the files that are parts of images. */
struct container container_read(struct arena *arena, struct file_tree *tree, const char *folder,
                                const enum platform *platform);

#endif
