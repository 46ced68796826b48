#include "binary/format/image_loader.h"

#ifdef ARCHPOLICY_FULL
#include "binary/format/full/decompress.h"
#endif

#include <stdlib.h>
#include <string.h>

enum { LOADER_CHUNK = 1024 * 1024 };
/* Under --concat, the images before this one must be unpacked too. To see only an image's head, no
 * more than this is. */
enum { LOADER_LONGEST_DETOUR = 12 * 1024 * 1024 };

bool block_reserve(struct reused_bytes *block, size_t size, struct error *error) {
    if (size <= block->capacity)
        return true;
    free(block->data);
    block->data = malloc(size + size / 4);
    block->capacity = block->data ? size + size / 4 : 0;
    return block->data || FAIL(error, "out of memory");
}

bool region_gather(struct region region, struct reused_bytes *block, struct view *bytes,
                   struct error *error) {
    if (region.size <= SOURCE_WINDOW_LIMIT / 2) {
        *bytes = region_view(region, 0, region.size);
        return true;
    }
    if (!block_reserve(block, (size_t)region.size, error))
        return false;
    *bytes = (struct view){block->data, 0};
    for (struct view chunk; (chunk = region_view(region, bytes->size, LOADER_CHUNK)).size;) {
        memcpy(block->data + bytes->size, chunk.data, chunk.size);
        bytes->size += chunk.size;
        if (!region_is_near(region, 0, region.size))
            region_release(region, bytes->size);
    }
    return true;
}

bool image_load(struct image_loader *loader, struct region file, const struct fatbin_entry *entry,
                uint64_t most, struct view *image, struct error *error) {
    struct region payload = region_slice(file, entry->payload_offset, entry->payload_size);
    *image = (struct view){0};
    if (!entry->is_known || entry->image.kind == IMAGE_LTO || entry->packing == PACKING_OTHER ||
        offset_add(entry->unpacked_offset, offset_min(entry->unpacked_size, most)) >
            IMAGE_SIZE_LIMIT ||
        (most != UINT64_MAX && entry->unpacked_offset > LOADER_LONGEST_DETOUR) ||
        entry->payload_size > IMAGE_SIZE_LIMIT || !region_view(payload, 0, 1).size)
        return true;
    if (entry->packing == PACKING_NONE)
        return region_gather(region_slice(payload, 0, most), &loader->image, image, error);
#ifdef ARCHPOLICY_FULL
    loader->images++;
    loader->bytes += entry->unpacked_offset + offset_min(entry->unpacked_size, most);
    return decompress_image(loader, entry, payload, most, image, error);
#else
    return true;
#endif
}

void image_loader_close(struct image_loader *loader) {
#ifdef ARCHPOLICY_FULL
    decompress_close(loader);
#endif
    free(loader->image.data);
    free(loader->payload.data);
    loader->image = loader->payload = (struct reused_bytes){0};
}
