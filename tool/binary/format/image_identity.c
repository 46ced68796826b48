#include "binary/format/image_identity.h"

#include "binary/format/cubin.h"
#include "binary/format/ptx.h"

enum { IDENTITY_HEAD = 1024, IDENTITY_SMALL_CUBIN = 64 * 1024 };

static bool identify_ptx(struct image_loader *loader, struct region file,
                         struct fatbin_entry *entry, struct error *error) {
    struct fatbin_entry text;
    struct view head;
    if (!image_load(loader, file, entry, IDENTITY_HEAD, &head, error))
        return false;
    bool is_whole = head.size < IDENTITY_HEAD;
    bool found = ptx_read_header(view_text(head), is_whole, &text);
    if (!found && !is_whole) { /* a long comment may come first */
        if (!image_load(loader, file, entry, CONTENT_IMAGE_LIMIT, &head, error))
            return false;
        found = ptx_read_header(view_text(head), head.size < CONTENT_IMAGE_LIMIT, &text);
    }
    entry->is_taken_on_trust = !head.size;
    if (found) {
        if (entry->image.variant == VARIANT_PLAIN &&
            (text.image.variant != VARIANT_PLAIN || text.image.number > entry->image.number))
            entry->false_label = entry->image;
        entry->image = text.image;
        entry->version = text.version;
    }
    return found || !head.size || FAIL(error, "damaged: PTX is cut short or malformed");
}

/* Only the entry's header can show an `f` that a cubin has from the PTX that it was made of. */
static void take_cubin_identity(struct fatbin_entry *entry, const struct fatbin_entry *cubin) {
    bool is_specific = cubin->image.variant == VARIANT_SPECIFIC;
    entry->image = image_of(IMAGE_CUBIN, cubin->image.number,
                            is_specific ? VARIANT_SPECIFIC : entry->image.variant);
    entry->toolkit = cubin->toolkit;
}

static bool read_whole_cubin(struct image_loader *loader, struct region file,
                             struct fatbin_entry *entry, struct error *error) {
    struct view image;
    struct source source;
    struct fatbin_entry cubin;
    if (!image_load(loader, file, entry, UINT64_MAX, &image, error))
        return false;
    if (image.size && !cubin_read(source_of_memory(&source, image), &cubin, error))
        return false;
    if (image.size && cubin.is_known)
        take_cubin_identity(entry, &cubin);
    return true;
}

static bool identify_cubin(struct toolkit_cache *cache, struct image_loader *loader,
                           struct region file, struct fatbin_entry *entry, struct error *error) {
    bool has_note = entry->version >= CUBIN_FIRST_WITH_NOTE;
    bool is_small =
        offset_add(entry->unpacked_offset, entry->unpacked_size) <= CONTENT_IMAGE_LIMIT / 4;
    int *known = &cache->toolkits[has_note][entry->image.number >= 100][entry->packing];
    if (entry->packing == PACKING_NONE && entry->unpacked_size <= IDENTITY_SMALL_CUBIN)
        return read_whole_cubin(loader, file, entry, error);
    /* zstd must decompress 128 KiB to give even a header, so that is done only when needed. */
    if (entry->packing != PACKING_ZSTD || (!has_note && !*known)) {
        struct view head;
        struct fatbin_entry cubin;
        if (!image_load(loader, file, entry, ELF_HEADER_SIZE, &head, error))
            return false;
        if (cubin_read_head(head, &cubin))
            take_cubin_identity(entry, &cubin);
    }
    if (has_note && !*known && is_small && !read_whole_cubin(loader, file, entry, error))
        return false;
    if (entry->toolkit)
        *known = entry->toolkit;
    else
        entry->toolkit = *known > 0 ? *known : 0;
    if (!*known && (!has_note || is_small))
        *known = -1;
    return true;
}

bool image_identify(struct toolkit_cache *cache, struct image_loader *loader, struct region file,
                    struct fatbin_entry *entry, struct error *error) {
    if (!entry->is_known || entry->image.kind == IMAGE_LTO || entry->is_tile_ir)
        return true;
    return entry->image.kind == IMAGE_PTX ? identify_ptx(loader, file, entry, error)
                                          : identify_cubin(cache, loader, file, entry, error);
}
