/* Gives the bytes of one image of a fatbin, decompressed if need be. */
#ifndef ARCHPOLICY_BINARY_FORMAT_IMAGE_LOADER_H
#define ARCHPOLICY_BINARY_FORMAT_IMAGE_LOADER_H

#include "binary/format/fatbin.h"

/* No real image comes near it. */
enum { IMAGE_SIZE_LIMIT = 1024 * 1024 * 1024 };

/* A buffer for one image after another. It is not in an arena, which would keep every size that it
 * outgrew. */
struct reused_bytes {
    unsigned char *data;
    size_t capacity;
};

/* Starts as {0}; end it with image_loader_close. */
struct image_loader {
    uint64_t images, bytes; /* decompressed so far */
    struct reused_bytes image, payload;
    struct ZSTD_DCtx_s *zstd;
};

/* The first `most` bytes, good until the loader or the file is next used. None if this build, or
 * a stream that has gone past them, cannot give them. */
bool image_load(struct image_loader *loader, struct region file, const struct fatbin_entry *entry,
                uint64_t most, struct view *image, struct error *error);
void image_loader_close(struct image_loader *loader);

/* Makes room for `size` bytes. The old content may be lost. */
bool block_reserve(struct reused_bytes *block, size_t size, struct error *error);
/* The whole of a region, copied into `block` if it is too large for one view. */
bool region_gather(struct region region, struct reused_bytes *block, struct view *bytes,
                   struct error *error);

#endif
