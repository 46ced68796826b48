/* A fatbin is a 16-byte header, which ends with the length of the rest, and a chain of entries:
 *
 *   0x00 u16 kind              0x10 u32 compressed length    0x1C u32 target number
 *   0x02 u16 0x0101            0x14 u32 offset of options    0x28 u64 flags
 *   0x04 u32 header length     0x18 u16 minor version        0x38 u64 uncompressed length
 *   0x08 u64 payload length    0x1A u16 major version
 *
 * An entry of --concat has several images in one compressed payload. Their number stands at 0x40,
 * and their headers follow from 0x48, each with its offset in place of the header length.
 */
#include "binary/format/fatbin.h"

#include "binary/format/elf.h"

enum { ENTRY_PTX = 1, ENTRY_CUBIN = 2, ENTRY_LTO = 8, ENTRY_TILE_IR = 0x80, ENTRY_CONCAT = 0x100 };
enum { FIRST_TILE_TOOLKIT = 1300 };
enum { ENTRY_HEADER_SIZE = 64, ENTRY_PEEK = 512 };
enum {
    ENTRY_LZ4 = 0x2000,
    ENTRY_ZSTD = 0x8000,
    ENTRY_ENCODED = 0x1000 | 0x4000 | 0x10000,
    ENTRY_SPECIFIC = 0x100000,
    ENTRY_FAMILY = 0x200000,
};

static bool entry_begins(struct view header) {
    return view_u8(header, 3) == 1 && view_u32(header, 4) >= ENTRY_HEADER_SIZE;
}

bool fatbin_begins(struct region file, uint64_t offset) {
    struct view head = region_view(file, offset, FATBIN_HEADER_SIZE + 8);
    return head.size >= FATBIN_HEADER_SIZE && view_matches(head, 0, FATBIN_MAGIC) &&
           view_u16(head, 4) == 1 && view_u16(head, 6) == FATBIN_HEADER_SIZE &&
           (view_u64(head, 8) == 0 || entry_begins(view_slice(head, FATBIN_HEADER_SIZE, 8)));
}

static enum packing entry_packing(uint64_t flags, uint32_t compressed_size) {
    if (flags & ENTRY_ENCODED)
        return PACKING_OTHER;
    if (flags & (ENTRY_ZSTD | ENTRY_LZ4))
        return flags & ENTRY_ZSTD ? PACKING_ZSTD : PACKING_LZ4;
    return compressed_size ? PACKING_OTHER : PACKING_NONE;
}

/* PTX carries the options for ptxas, which under -rdc include --compile-only. */
static bool entry_is_compile_only(struct view header) {
    uint32_t at = view_u32(header, 0x14);
    struct view options = view_slice(header, view_u32(header, at), view_u32(header, at + 4ULL));
    return at && span_contains(view_text(options), "compile-only");
}

static bool entry_read_target(struct view header, struct fatbin_entry *entry) {
    uint32_t kind = view_u16(header, 0), number = view_u32(header, 0x1C);
    uint64_t flags = view_u64(header, 0x28);
    int tile_toolkit = view_u8(header, 0x1B) * 100 + view_u8(header, 0x1A);
    entry->is_tile_ir = kind == ENTRY_TILE_IR && tile_toolkit >= FIRST_TILE_TOOLKIT;
    entry->is_known =
        kind == ENTRY_PTX || kind == ENTRY_CUBIN || kind == ENTRY_LTO || entry->is_tile_ir;
    entry->version = view_u16(header, 0x1A) * 100 + view_u16(header, 0x18);
    entry->relocatable = kind == ENTRY_LTO || (kind == ENTRY_PTX && entry_is_compile_only(header));
    if (entry->is_tile_ir) {
        entry->toolkit = tile_toolkit;
        entry->packing = PACKING_OTHER;
    }
    if (!entry->is_known || number < 10 || number > TARGET_NUMBER_LIMIT)
        return !entry->is_known;
    entry->image = image_of(kind == ENTRY_CUBIN ? IMAGE_CUBIN
                            : kind == ENTRY_LTO ? IMAGE_LTO
                                                : IMAGE_PTX,
                            (int)number,
                            flags & ENTRY_SPECIFIC ? VARIANT_SPECIFIC
                            : flags & ENTRY_FAMILY ? VARIANT_FAMILY
                                                   : VARIANT_PLAIN);
    return true;
}

/* `header` may run on into the payload. */
static bool fatbin_parse_entry(struct view header, uint64_t offset, struct fatbin_entry *entry) {
    uint32_t kind = view_u16(header, 0), header_size = view_u32(header, 4);
    uint32_t compressed_size = view_u32(header, 0x10);
    uint64_t padded_size = view_u64(header, 8), flags = view_u64(header, 0x28);
    *entry = (struct fatbin_entry){
        .packing = entry_packing(flags, compressed_size),
        .size = offset_add(header_size, padded_size),
        .payload_offset = offset + header_size,
        .payload_size = compressed_size ? compressed_size : padded_size,
        .unpacked_size = compressed_size ? view_u64(header, 0x38) : padded_size,
    };
    if (header.size < ENTRY_HEADER_SIZE || !entry_begins(header) ||
        !entry_read_target(header, entry))
        return false;
    if (!entry->is_known && kind != ENTRY_CONCAT)
        return true;
    if (!padded_size || compressed_size > padded_size)
        return false;
    struct view payload = view_slice(header, header_size, 4);
    if (payload.size == 4 && entry->packing == PACKING_ZSTD)
        return view_matches(payload, 0, "\x28\xB5\x2F\xFD");
    if (payload.size == 4 && entry->packing == PACKING_NONE && kind == ENTRY_CUBIN)
        return view_matches(payload, 0, ELF_MAGIC);
    return true;
}

/* With the name and the options that may follow it, each ended by a NUL. */
static uint64_t inner_header_size(struct view header) {
    uint64_t options = view_u32(header, 0x14), name = view_u32(header, 0x20),
             end = ENTRY_HEADER_SIZE;
    if (options)
        end = offset_max(end, view_u32(header, options) + 1ULL + view_u32(header, options + 4));
    if (name)
        end = offset_max(end, name + 1 + view_u32(header, 0x24));
    return (end + 7) / 8 * 8;
}

/* Puts an entry for each image in place of the last one, which is of --concat. */
static bool entries_split_concat(struct arena *arena, struct view header,
                                 struct fatbin_entries *entries) {
    struct fatbin_entry whole = entries->items[--entries->count];
    uint64_t count = view_u32(header, 0x40), end = 0, stored = 0;
    struct view rest = view_slice(header, 0x48, UINT64_MAX);
    for (uint64_t i = 0; i < count; i++) {
        struct fatbin_entry entry = whole;
        entry.shared_size = whole.unpacked_size;
        entry.unpacked_offset = view_u32(rest, 4);
        entry.unpacked_size = view_u64(rest, 8);
        if (rest.size < ENTRY_HEADER_SIZE || view_u8(rest, 3) != 1 ||
            !entry_read_target(rest, &entry) || entry.unpacked_offset < end ||
            !entry.unpacked_size || entries->count >= FATBIN_ENTRY_LIMIT)
            return false;
        end = offset_add(entry.unpacked_offset, entry.unpacked_size);
        if (end > whole.unpacked_size)
            return false;
        double fraction = (double)entry.unpacked_size / (double)whole.unpacked_size;
        entry.size = i + 1 == count ? whole.size - stored
                                    : offset_min((uint64_t)(fraction * (double)whole.size),
                                                 whole.size - stored);
        stored += entry.size;
        *PUSH(arena, entries) = entry;
        rest = view_slice(rest, inner_header_size(rest), UINT64_MAX);
    }
    return count && whole.packing != PACKING_NONE;
}

uint64_t fatbin_size(struct region file, uint64_t offset) {
    return offset_add(FATBIN_HEADER_SIZE, view_u64(region_view(file, offset, 16), 8));
}

bool fatbin_read(struct arena *arena, struct region file, uint64_t offset,
                 struct fatbin_entries *entries, entry_visitor visit, void *context,
                 struct error *error) {
    uint64_t size = fatbin_size(file, offset), end = offset_add(offset, size);
    bool keep = size <= FATBIN_KEPT_LIMIT;
    entries->count = 0;
    for (uint64_t at = offset + FATBIN_HEADER_SIZE; at < end;) {
        if (!keep)
            region_release(file, at);
        struct view header = region_view(file, at, offset_min(ENTRY_PEEK, end - at));
        if (header.size < offset_min(ENTRY_HEADER_SIZE, end - at))
            break;
        size_t first = entries->count;
        struct fatbin_entry *entry = PUSH(arena, entries);
        bool ok = fatbin_parse_entry(header, at, entry) && entry->size <= end - at &&
                  entries->count <= FATBIN_ENTRY_LIMIT;
        uint64_t next = offset_add(at, entry->size);
        if (ok && view_u16(header, 0) == ENTRY_CONCAT)
            ok = entries_split_concat(arena, region_view(file, at, entry->payload_offset - at),
                                      entries);
        if (!ok)
            return FAIL(error, "damaged: entry %zu of the fatbin at offset %llu is malformed",
                        first + 1, (unsigned long long)offset);
        at = next;
        /* If the file is truncated, that is the error to report, and not what the visitor found. */
        for (size_t i = first; i < entries->count; i++)
            if (!visit(context, &entries->items[i], error) && region_reaches(file, at))
                return FAIL(error, "%s, in the fatbin at offset %llu", error->message,
                            (unsigned long long)offset);
    }
    return region_reaches(file, end) ||
           FAIL(error, "damaged: it ends inside the fatbin at offset %llu",
                (unsigned long long)offset);
}
