#include "binary/format/image_contents.h"

#include "binary/format/cubin.h"
#include "binary/format/ptx.h"

/* nvcc's PTX for an empty file has 56 to 70 bytes, and with a single variable at least 80. */
enum { LARGEST_EMPTY_PTX = 72 };
enum { CONTENT_HEAD = 128 * 1024 };

static int compare_unpacked_sizes(const void *a, const void *b) {
    const struct fatbin_entry *left = a, *right = b;
    if (left->unpacked_size != right->unpacked_size)
        return left->unpacked_size < right->unpacked_size ? -1 : 1;
    return left->payload_offset < right->payload_offset ? -1 : 1;
}

static bool entry_examine(struct arena *arena, struct image_loader *loader, struct region file,
                          const struct fatbin_entry *entry, struct examination *result,
                          struct error *error) {
    struct view image;
    if (entry->image.kind == IMAGE_CUBIN && entry->unpacked_size / 4 > CONTENT_HEAD) {
        if (!image_load(loader, file, entry, CONTENT_HEAD, &image, error))
            return false;
        if (cubin_head_has_kernel(arena, image, result))
            return true;
    }
    image = (struct view){0};
    if (offset_add(entry->unpacked_offset, entry->unpacked_size) <= CONTENT_IMAGE_LIMIT &&
        !image_load(loader, file, entry, UINT64_MAX, &image, error))
        return false;
    bool is_ptx = entry->is_known && entry->image.kind == IMAGE_PTX;
    if (!image.size) {
        bool too_small =
            is_ptx && entry->unpacked_size && entry->unpacked_size <= LARGEST_EMPTY_PTX;
        *result = (struct examination){.content = too_small ? CONTENT_EMPTY : CONTENT_UNREAD};
        return true;
    }
    if (is_ptx) {
        struct fatbin_entry header;
        return (ptx_read_header(view_text(image), true, &header) &&
                ptx_examine(arena, view_text(image), result)) ||
               FAIL(error, "damaged: PTX is cut short or malformed");
    }
    struct source source;
    return cubin_examine(arena, source_of_memory(&source, image), result, error);
}

bool content_examine_entry(struct arena *arena, struct image_loader *loader, struct region file,
                           const struct fatbin_entry *entry, struct examination *result,
                           struct error *error) {
    if (result->content == CONTENT_KERNELS)
        return true;
    struct arena scratch = {0};
    struct examination image = {0};
    bool ok = entry_examine(&scratch, loader, file, entry, &image, error);
    /* nvcc gives a source without tile kernels this one in their place. */
    if (image.name && span_equals(span_of(image.name), "__$dummy_kernel"))
        image.content = CONTENT_EMPTY;
    if (ok && image.content > result->content) {
        result->content = image.content;
        result->name = image.name ? span_copy(arena, span_of(image.name)) : result->name;
    }
    result->relocatable |= image.relocatable;
    arena_free(&scratch);
    return ok;
}

bool content_examine(struct arena *arena, struct image_loader *loader, struct region file,
                     struct fatbin_entries *entries, struct examination *result,
                     struct error *error) {
    SORT(entries, compare_unpacked_sizes);
    bool has_cubin = false; /* Tile IR cannot be read, so a cubin decides if there is one */
    for (size_t i = 0; i < entries->count; i++)
        has_cubin |= entries->items[i].image.kind == IMAGE_CUBIN;
    /* Every image must be empty: a kernel may be compiled for the newer targets only. */
    for (size_t i = 0; i < entries->count; i++)
        if (!(has_cubin && entries->items[i].is_tile_ir) &&
            !content_examine_entry(arena, loader, file, &entries->items[i], result, error))
            return false;
    return true;
}
