/* Looks into a fatbin's images, because no header says whether it has kernels. */
#ifndef ARCHPOLICY_BINARY_FORMAT_IMAGE_CONTENTS_H
#define ARCHPOLICY_BINARY_FORMAT_IMAGE_CONTENTS_H

#include "binary/format/image_loader.h"
#include "model/verdict/artifact.h"

/* Of a larger image only the head is read. */
enum { CONTENT_IMAGE_LIMIT = 12 * 1024 * 1024 };

/* What the images of one fatbin were found to contain. */
struct examination {
    enum content content;
    const char *name; /* a source file, a kernel, or NULL */
    bool relocatable;
};

/* Adds what one image shows to `result`, which starts as {0}; nothing once it has a kernel. */
bool content_examine_entry(struct arena *arena, struct image_loader *loader, struct region file,
                           const struct fatbin_entry *entry, struct examination *result,
                           struct error *error);
/* The same for each entry, the smallest first. Reorders `entries`. */
bool content_examine(struct arena *arena, struct image_loader *loader, struct region file,
                     struct fatbin_entries *entries, struct examination *result,
                     struct error *error);

#endif
