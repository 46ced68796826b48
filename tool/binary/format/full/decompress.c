#include "binary/format/full/decompress.h"

#include <lz4.h>
#include <zstd.h>

/* Neither format takes more than this many bytes beyond those that it gives. */
enum { DECOMPRESS_SLACK = 1024, DECOMPRESS_STEP = 16 * 1024 };

/* Each returns a size of at most `room`, or else an error code, which is larger. */
static size_t zstd_head(struct image_loader *loader, struct region payload, size_t room) {
    ZSTD_outBuffer output = {loader->image.data, room, 0};
    ZSTD_DCtx_reset(loader->zstd, ZSTD_reset_session_only);
    size_t status = 1;
    struct view bytes;
    for (uint64_t at = 0;
         status && output.pos < room && (bytes = region_view(payload, at, DECOMPRESS_STEP)).size;) {
        ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
        status = ZSTD_decompressStream(loader->zstd, &output, &input);
        if (ZSTD_isError(status))
            return status;
        at += input.pos;
    }
    return output.pos;
}

static size_t lz4_head(struct image_loader *loader, struct region payload, size_t room) {
    struct view bytes = region_view(payload, 0, room + room / 128 + DECOMPRESS_SLACK);
    return (size_t)LZ4_decompress_safe_partial((const char *)bytes.data, (char *)loader->image.data,
                                               (int)bytes.size, (int)room, (int)room);
}

static size_t whole_image(struct image_loader *loader, enum packing packing, struct view bytes,
                          size_t room) {
    if (packing == PACKING_ZSTD)
        return ZSTD_decompressDCtx(loader->zstd, loader->image.data, room, bytes.data, bytes.size);
    return (size_t)LZ4_decompress_safe((const char *)bytes.data, (char *)loader->image.data,
                                       (int)bytes.size, (int)room);
}

bool decompress_image(struct image_loader *loader, const struct fatbin_entry *entry,
                      struct region payload, uint64_t most, struct view *image,
                      struct error *error) {
    size_t room = (size_t)(entry->unpacked_offset + offset_min(entry->unpacked_size, most)), size;
    struct view bytes;
    if (entry->packing == PACKING_ZSTD && !loader->zstd && !(loader->zstd = ZSTD_createDCtx()))
        return FAIL(error, "out of memory");
    if (!block_reserve(&loader->image, room + 1, error))
        return false;
    if (room < offset_max(entry->unpacked_size, entry->shared_size))
        size = (entry->packing == PACKING_ZSTD ? zstd_head : lz4_head)(loader, payload, room);
    else if (region_gather(payload, &loader->payload, &bytes, error))
        size = whole_image(loader, entry->packing, bytes, room);
    else
        return false;
    if (size <= entry->unpacked_offset || size > room)
        return FAIL(error, "damaged: %s does not decompress", image_name(entry->image).text);
    *image = view_slice((struct view){loader->image.data, size}, entry->unpacked_offset, size);
    return true;
}

void decompress_close(struct image_loader *loader) {
    ZSTD_freeDCtx(loader->zstd);
    loader->zstd = NULL;
}
