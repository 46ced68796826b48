#include "binary/full/unpack.h"

#include "binary/content.h"

#include <lz4.h>
#include <stdlib.h>
#include <zstd.h>

struct unpacker {
    ZSTD_DCtx *zstd;
    unsigned char image[CONTENT_IMAGE_LIMIT]; /* only the pages in use take up memory */
};

bool unpack(struct unpacker **unpacker, const struct fatbin_entry *entry, struct view payload,
            struct view *image, struct error *error) {
    if (!*unpacker && (*unpacker = malloc(sizeof **unpacker)))
        (*unpacker)->zstd = ZSTD_createDCtx();
    if (!*unpacker || !(*unpacker)->zstd)
        return FAIL(error, "out of memory");
    unsigned char *bytes = (*unpacker)->image;
    size_t room = (size_t)offset_min(entry->unpacked_size, CONTENT_IMAGE_LIMIT);
    /* Either library's error code is a size that no image has. */
    size_t size =
        entry->packing == PACKING_ZSTD
            ? ZSTD_decompressDCtx((*unpacker)->zstd, bytes, room, payload.data, payload.size)
            : (size_t)LZ4_decompress_safe((const char *)payload.data, (char *)bytes,
                                          (int)payload.size, (int)room);
    if (size == 0 || size > room)
        return FAIL(error, "damaged: %s does not decompress", image_name(entry->image).text);
    *image = (struct view){bytes, size};
    return true;
}

void unpacker_free(struct unpacker *unpacker) {
    if (unpacker)
        ZSTD_freeDCtx(unpacker->zstd);
    free(unpacker);
}
