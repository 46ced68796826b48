#include "binary/format/fatbin_search.h"

#include "binary/format/cubin.h"
#include "binary/format/fatbin_record.h"
#include "binary/format/ptx.h"

enum { SCAN_FIRST_CHUNK = 256, SCAN_LARGEST_CHUNK = 128 * 1024, SCAN_OVERLAP = 32 };
/* A false cubin has a cubin's header and no more. Each costs the reading of a section table, so
 * their number is limited. */
enum { SCAN_MOST_FALSE_CUBINS = 64 };
enum { SCAN_RUN_GAP = 4096 };

/* The length of the bytes at `offset` that are zero, or that are not. */
static uint64_t scan_span(struct region file, uint64_t offset, bool zeros) {
    for (uint64_t length = 0, chunk = 64;; chunk = offset_min(chunk * 4, SCAN_LARGEST_CHUNK)) {
        region_release(file, offset + length);
        struct view bytes = region_view(file, offset + length, chunk);
        size_t count = zeros ? view_count_zeros(bytes) : view_find(bytes, 0, 0);
        length += count;
        if (count < chunk)
            return length;
    }
}

static bool scan_fatbin(struct scan *scan, struct region file, uint64_t *position,
                        struct error *error) {
    struct fatbin *fatbin = scan_add_fatbin(scan, file, *position, error);
    if (!fatbin)
        return false;
    fatbin->padding = scan_span(file, *position + fatbin->size, true);
    *position += fatbin->size + fatbin->padding;
    return true;
}

/* The length of the text at the start of `file`, which a stream keeps while it can. */
static uint64_t scan_text_length(struct region file) {
    for (uint64_t size = 4096; size <= CONTENT_IMAGE_LIMIT; size *= 2) {
        size_t length = view_find(region_view(file, 0, size), 0, 0);
        if (length < size)
            return length;
    }
    return scan_span(file, 0, false);
}

static struct fatbin_entry *scan_only_entry(struct scan *scan) {
    scan->entries.count = 0;
    return PUSH(scan->arena, &scan->entries);
}

/* Data that merely looks like an image is passed over, and so is a cubin too large for a stream to
 * confirm: to trust its size could hide the fatbins that follow. */
static bool scan_embedded(struct scan *scan, struct region file, uint64_t *position,
                          struct error *error) {
    struct region rest = region_slice(file, *position, UINT64_MAX);
    struct view head = region_view(rest, 0, 256);
    struct fatbin_entry *entry = scan_only_entry(scan);
    struct error ignored;
    bool may_be_cubin = view_matches(head, 0, ELF_MAGIC) &&
                        view_u16(head, 18) == ELF_MACHINE_CUDA &&
                        scan->false_cubins < SCAN_MOST_FALSE_CUBINS;
    if (ptx_read_header(view_text(head), head.size < 256, entry)) {
        entry->size = scan_text_length(rest);
    } else if (!may_be_cubin || !cubin_read(rest, entry, &ignored) ||
               !region_is_near(rest, 0, entry->size)) {
        scan->false_cubins += may_be_cubin;
        ++*position;
        return true;
    }
    *position += entry->size;
    return scan_add_bare_image(scan, file, *position - entry->size, ROLE_EMBEDDED, error) != NULL;
}

void scan_wrapper(struct scan *scan, struct region file, uint64_t offset) {
    enum { OF_SOURCE = 1, OF_LINK = 2 };
    struct view bytes = region_view(file, offset, WRAPPER_SIZE);
    uint32_t version = view_u32(bytes, 4);
    if (view_matches(bytes, 0, WRAPPER_MAGIC) && (version == OF_SOURCE || version == OF_LINK) &&
        scan->wrappers.count < FATBIN_LIMIT)
        *PUSH(scan->arena, &scan->wrappers) =
            (struct wrapper){offset, view_u64(bytes, 8), version == OF_LINK};
}

#define VERSION_TEXT "Cuda compilation tools, release "

/* A compiler also has this text with %d in place of the numbers. */
static void scan_version(struct scan *scan, struct region file, uint64_t offset) {
    struct span text = view_text(region_view(file, offset, sizeof VERSION_TEXT + 16));
    int version;
    if (span_take_prefix(&text, VERSION_TEXT) && span_contains(text, ", V") &&
        version_parse(span_slice(text, 0, span_find(text, ", V")), &version))
        scan->compiler.version = version;
}

static bool scan_wants_version(const struct scan *scan) {
    return scan->compiler.kind && !scan->compiler.version;
}

/* The first offset below `limit` at which something may begin that is wanted; or `limit`. */
static size_t scan_find(struct view bytes, size_t limit, bool with_wrappers, bool with_version) {
    const struct {
        const char *text;
        size_t rarest; /* the character to search for */
        bool is_wanted;
    } magics[] = {{FATBIN_MAGIC "\x01", 1, true},
                  {ELF_MAGIC, 0, true},
                  {".version ", 1, true},
                  {WRAPPER_MAGIC, 0, with_wrappers},
                  {VERSION_TEXT, 0, with_version}};
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        const unsigned char *text = (const unsigned char *)magics[i].text;
        struct view range = view_slice(bytes, magics[i].rarest, magics[i].is_wanted ? limit : 0);
        for (size_t at = 0; (at = view_find(range, at, text[magics[i].rarest])) < range.size;
             at++) {
            if (view_u8(bytes, at + 2) == text[2] && view_matches(bytes, at, magics[i].text)) {
                limit = at;
                break;
            }
        }
    }
    return limit;
}

bool scan_range(struct scan *scan, struct region file, uint64_t *position, uint64_t until,
                struct error *error) {
    uint64_t chunk = SCAN_FIRST_CHUNK, last_end = SIZE_UNKNOWN;
    while (*position < until) {
        region_release(file, *position);
        struct view bytes = region_view(file, *position, chunk + SCAN_OVERLAP);
        size_t limit = (size_t)offset_min(offset_min(chunk, bytes.size), until - *position);
        if (!limit)
            break;
        size_t found = scan_find(bytes, limit, region_is_stream(file), scan_wants_version(scan));
        *position += found;
        chunk = found == limit ? offset_min(chunk * 4, SCAN_LARGEST_CHUNK) : SCAN_FIRST_CHUNK;
        if (found == limit)
            continue;
        region_release(file, *position);
        if (region_is_stream(file))
            scan_wrapper(scan, file, *position);
        if (scan_wants_version(scan))
            scan_version(scan, file, *position);
        bool is_fatbin = fatbin_begins(file, *position);
        scan->run += is_fatbin && *position > offset_add(last_end, SCAN_RUN_GAP);
        if (!(is_fatbin ? scan_fatbin : scan_embedded)(scan, file, position, error))
            return false;
        last_end = is_fatbin ? *position : last_end;
    }
    return true;
}

bool scan_bare_fatbins(struct scan *scan, struct region file, struct error *error) {
    for (uint64_t position = 0; region_reaches(file, position + 1);) {
        if (!fatbin_begins(file, position))
            return FAIL(error, "damaged: no whole fatbin begins at offset %llu",
                        (unsigned long long)position);
        if (!scan_fatbin(scan, file, &position, error))
            return false;
    }
    return true;
}

static bool scan_add_bare(struct scan *scan, struct region file, struct examination result,
                          struct error *error) {
    struct fatbin *fatbin = scan_add_bare_image(scan, file, 0, ROLE_ORDINARY, error);
    if (fatbin) {
        fatbin->content = result.content;
        fatbin->name = result.name;
    }
    return fatbin != NULL;
}

bool scan_bare_cubin(struct scan *scan, struct region file, struct error *error) {
    struct fatbin_entry *entry = scan_only_entry(scan);
    struct examination result = {.content = CONTENT_UNREAD};
    if (!cubin_read(file, entry, error) ||
        (region_is_near(file, 0, entry->size) && !cubin_examine(scan->arena, file, &result, error)))
        return false;
    if (!region_reaches(file, entry->size))
        return FAIL(error, "damaged: the cubin is cut short");
    return scan_add_bare(scan, file, result, error);
}

bool scan_bare_ptx(struct scan *scan, struct region file, struct error *error) {
    struct fatbin_entry *entry = scan_only_entry(scan);
    struct examination result = {.content = CONTENT_UNREAD};
    struct view text = region_view(file, 0, CONTENT_IMAGE_LIMIT);
    if (!ptx_read_header(view_text(text), true, entry) ||
        (text.size < CONTENT_IMAGE_LIMIT && !ptx_examine(scan->arena, view_text(text), &result)))
        return FAIL(error, "damaged: the PTX is cut short or malformed");
    entry->size = scan_text_length(file);
    return scan_add_bare(scan, file, result, error);
}
