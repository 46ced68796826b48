#include "binary/format/fatbin_record.h"

#include "binary/format/cubin.h"
#include "binary/format/kernel_table.h"
#include "model/hardware/toolkit.h"
#ifdef ARCHPOLICY_FULL
#include "binary/format/full/packed_size.h"
#endif

enum { SCAN_NAMES_WANTED = 3, SCAN_LARGEST_FOR_NAME = 256 * 1024 };
enum { SCAN_LARGEST_EMPTY = 8192, SCAN_LARGEST_EMPTY_LINK = 3072 };

/* Fatbins whose headers look alike. Once one of them is known to have kernels, the others cannot
 * change the verdict, so they need not be decompressed. */
struct scan_kind {
    const struct shape *shape;
    bool marked, packed;   /* by the headers: relocatable; with compressed cubins, as -rdc gives */
    bool relocatable;      /* by the image that was last examined */
    uint64_t with_kernels; /* how many were found to have kernels */
    uint64_t settled_run;  /* the scan's `run` in which the last of those was */
};

void scanner_close(struct scanner *scanner) {
    image_loader_close(&scanner->loader);
#ifdef ARCHPOLICY_FULL
    packer_free(scanner->packer);
    scanner->packer = NULL;
#endif
}

const struct shape *scanner_shape(struct scanner *scanner, const struct shape *shape) {
    for (size_t i = scanner->shapes.count; i--;) {
        const struct shape *known = scanner->shapes.items[i];
        if (shape_equals(known, shape))
            return known;
    }
    if (scanner->shapes.count == SHAPE_LIMIT)
        return NULL;
    struct shape *copy = arena_allocate(scanner->arena, 1, sizeof *copy);
    *copy = *shape;
    return *PUSH(scanner->arena, &scanner->shapes) = copy;
}

static void shape_add_entry(struct shape *shape, const struct fatbin_entry *entry) {
    if (!entry->is_known || !image_set_add(&shape->images, entry->image)) {
        shape->has_unknown = true;
        return;
    }
    if (entry->packing == PACKING_ZSTD)
        image_set_add(&shape->zstd, entry->image);
    shape->trusts_headers |= entry->is_taken_on_trust;
    shape->is_tile |= entry->is_tile_ir;
    if (entry->false_label.number > shape->false_label.number)
        shape->false_label = entry->false_label;
    if (entry->refused) {
        image_set_add(&shape->faults.refused, entry->image);
        shape->faults.instruction = entry->refused;
    }
    if (entry->synchronizes)
        image_set_add(&shape->faults.synchronizing, entry->image);
    int toolkit = 0;
    struct lifetime lifetime;
    if (entry->image.kind == IMAGE_PTX && !entry->is_tile_ir) {
        shape->ptx_isa = entry->version > shape->ptx_isa ? entry->version : shape->ptx_isa;
        toolkit = toolkit_for_ptx_isa(entry->version / 100, entry->version % 100);
    } else if (entry->toolkit) {
        toolkit = entry->toolkit;
    } else if (entry->image.kind == IMAGE_CUBIN && entry->version >= CUBIN_FIRST_WITH_NOTE &&
               entry->image.number < 100) {
        toolkit = 1300; /* CUDA 12 writes ABI 8 only from sm_100 on */
    } else if (entry->image.number >= 90 && target_lifetime(entry->image, &lifetime)) {
        toolkit = lifetime.first;
    }
    shape->toolkit = toolkit > shape->toolkit ? toolkit : shape->toolkit;
}

/* Adds the fatbin that scan->entries describe. */
static struct fatbin *scan_add(struct scan *scan, uint64_t offset, uint64_t size, enum role role,
                               struct error *error) {
    struct fatbin fatbin = {.offset = offset, .size = size, .role = role};
    fatbin.content = scan->entries.count ? CONTENT_UNREAD : CONTENT_EMPTY;
    fatbin.tallies.capacity = (size_t)offset_min(scan->entries.count, IMAGE_SET_LIMIT);
    if (scan->entries.count)
        fatbin.tallies.items =
            arena_allocate(scan->arena, fatbin.tallies.capacity, sizeof(struct tally));
    struct shape shape = {0};
    for (size_t i = 0; i < scan->entries.count; i++) {
        const struct fatbin_entry *entry = &scan->entries.items[i];
        shape_add_entry(&shape, entry);
        if (entry->is_known)
            tallies_add(scan->arena, &fatbin.tallies,
                        (struct tally){entry->image, 1, entry->size, entry->packed_size,
                                       entry->unpacked_size});
        if (entry->relocatable && role == ROLE_ORDINARY)
            fatbin.role = ROLE_RELOCATABLE;
    }
    fatbin.shape = scanner_shape(scan->scanner, &shape);
    if (!fatbin.shape || scan->fatbins.count == FATBIN_LIMIT) {
        error_set(error, "past the limit of %d fatbins in a file, or of %d different image sets",
                  FATBIN_LIMIT, SHAPE_LIMIT);
        return NULL;
    }
    scan->scanner->bytes_found += size;
    *PUSH(scan->arena, &scan->fatbins) = fatbin;
    return &scan->fatbins.items[scan->fatbins.count - 1];
}

static struct scan_kind *scan_kind_of(struct scan *scan, const struct fatbin *fatbin) {
    struct scan_kind wanted = {.shape = fatbin->shape, .marked = fatbin->role == ROLE_RELOCATABLE};
    for (size_t i = 0; i < scan->entries.count; i++)
        wanted.packed |= scan->entries.items[i].image.kind == IMAGE_CUBIN &&
                         scan->entries.items[i].packing != PACKING_NONE;
    for (size_t i = 0; i < scan->kinds.count; i++) {
        struct scan_kind *kind = &scan->kinds.items[i];
        if (kind->shape == wanted.shape && kind->marked == wanted.marked &&
            kind->packed == wanted.packed)
            return kind;
    }
    *PUSH(scan->arena, &scan->kinds) = wanted;
    return &scan->kinds.items[scan->kinds.count - 1];
}

/* Stops a decompression bomb. Real images unpack to far less than this. */
static bool scan_has_unpacked_enough(const struct scanner *scanner, uint64_t more) {
    return scanner->loader.bytes / 200 > scanner->bytes_found + more + CONTENT_IMAGE_LIMIT / 10;
}

static bool scan_should_examine(const struct scan *scan, const struct scan_kind *kind) {
    const struct scanner *scanner = scan->scanner;
    if (scan_has_unpacked_enough(scanner, 0))
        return false;
    if (scanner->options.thorough || !kind->with_kernels)
        return true;
    uint64_t smallest = UINT64_MAX;
    for (size_t i = 0; i < scan->entries.count; i++)
        smallest = offset_min(smallest, scan->entries.items[i].unpacked_size);
    /* Another run may lie in another section, whose verdict is separate. */
    if (kind->settled_run != scan->run && smallest <= SCAN_LARGEST_EMPTY)
        return true;
    /* An empty device link, unlike an empty source file, can mean that kernels were lost. */
    if (!kind->shape->ptx_isa && !kind->marked && smallest <= SCAN_LARGEST_EMPTY_LINK)
        return true;
    /* A verdict can be partial only if there are several kinds, and then the report needs a few
     * names. */
    return scan->kinds_with_kernels > 1 && kind->with_kernels < SCAN_NAMES_WANTED &&
           smallest <= SCAN_LARGEST_FOR_NAME;
}

/* The state for one fatbin while its entries are read. */
struct fatbin_reading {
    struct scan *scan;
    struct region file;
    uint64_t size;
    bool is_large; /* a stream will not have its images afterwards, so they are examined at once */
    struct examination examination;
    struct kernel_table kernels;
};

static bool scan_estimate_packed_size(struct scanner *scanner, struct region file,
                                      struct fatbin_entry *entry, struct error *error) {
#ifdef ARCHPOLICY_FULL
    return !scanner->options.sizes || !entry->is_known ||
           packed_size_estimate(&scanner->packer, file, entry, error);
#else
    (void)scanner, (void)file, (void)entry, (void)error;
    return true;
#endif
}

static bool scan_read_kernels(struct fatbin_reading *reading, struct fatbin_entry *entry,
                              struct error *error) {
    struct scanner *scanner = reading->scan->scanner;
    /* For sizes the PTX must be read in any case, to divide its bytes among the kernels. */
    if (!scanner->options.kernels || scan_has_unpacked_enough(scanner, reading->size) ||
        (!scanner->options.sizes && kernel_table_can_skip(&reading->kernels, entry)))
        return true;
    return kernel_table_add(&reading->kernels, &scanner->loader, reading->file, entry, error);
}

static void scan_keep_kernels(struct fatbin_reading *reading, struct fatbin *fatbin) {
    const struct scanner *scanner = reading->scan->scanner;
    if (scanner->options.kernels)
        kernel_table_finish(scanner->arena, &reading->kernels, scanner->options.all_kernel_names,
                            fatbin);
}

static bool scan_visit_entry(void *context, struct fatbin_entry *entry, struct error *error) {
    struct fatbin_reading *reading = context;
    struct scan *scan = reading->scan;
    struct image_loader *loader = &scan->scanner->loader;
    if (!image_identify(&scan->toolkits, loader, reading->file, entry, error) ||
        !scan_estimate_packed_size(scan->scanner, reading->file, entry, error))
        return false;
    if (reading->is_large && !content_examine_entry(scan->arena, loader, reading->file, entry,
                                                    &reading->examination, error))
        return false;
    /* PTX is read last where possible, since the cubin of the same target may make that
     * unnecessary. */
    return (entry->image.kind == IMAGE_PTX && !reading->is_large) ||
           scan_read_kernels(reading, entry, error);
}

static bool scan_examine(struct fatbin_reading *reading, struct fatbin *fatbin,
                         struct error *error) {
    struct scan *scan = reading->scan;
    struct scan_kind *kind = scan_kind_of(scan, fatbin);
    if (reading->is_large || scan_should_examine(scan, kind)) {
        struct examination result = reading->examination;
        if (!reading->is_large && !content_examine(scan->arena, &scan->scanner->loader,
                                                   reading->file, &scan->entries, &result, error))
            return FAIL(error, "%s, in the fatbin at offset %llu", error->message,
                        (unsigned long long)fatbin->offset);
        fatbin->content = result.content;
        fatbin->name = result.name;
        kind->relocatable = result.relocatable;
        if (result.content >= CONTENT_UNREAD) {
            scan->kinds_with_kernels += kind->with_kernels++ == 0;
            kind->settled_run = scan->run;
        }
    }
    if (kind->relocatable)
        fatbin->role = ROLE_RELOCATABLE;
    return true;
}

static struct fatbin *scan_read_fatbin(struct fatbin_reading *reading, uint64_t offset,
                                       struct error *error) {
    struct scan *scan = reading->scan;
    if (!fatbin_read(scan->arena, reading->file, offset, &scan->entries, scan_visit_entry, reading,
                     error))
        return NULL;
    for (size_t i = 0; i < scan->entries.count && !reading->is_large; i++)
        if (scan->entries.items[i].image.kind == IMAGE_PTX &&
            !scan_read_kernels(reading, &scan->entries.items[i], error))
            return NULL;
    struct fatbin *fatbin = scan_add(scan, offset, reading->size, ROLE_ORDINARY, error);
    if (!fatbin || !scan_examine(reading, fatbin, error))
        return NULL;
    scan_keep_kernels(reading, fatbin);
    return fatbin;
}

struct fatbin *scan_add_fatbin(struct scan *scan, struct region file, uint64_t offset,
                               struct error *error) {
    uint64_t size = fatbin_size(file, offset);
    struct fatbin_reading reading = {
        .scan = scan, .file = file, .size = size, .is_large = size > FATBIN_KEPT_LIMIT};
    struct fatbin *fatbin = scan_read_fatbin(&reading, offset, error);
    kernel_table_close(&reading.kernels);
    return fatbin;
}

struct fatbin *scan_add_bare_image(struct scan *scan, struct region file, uint64_t offset,
                                   enum role role, struct error *error) {
    struct fatbin_entry *entry = scan->entries.items;
    struct fatbin_reading reading = {.scan = scan, .file = file, .size = entry->size};
    entry->payload_offset = offset;
    entry->payload_size = entry->unpacked_size = entry->size;
    /* Embedded PTX may be a template that the library completes at run time, so it may be
     * malformed. */
    bool ok = scan_estimate_packed_size(scan->scanner, file, entry, error) &&
              (scan_read_kernels(&reading, entry, error) || role == ROLE_EMBEDDED);
    struct fatbin *fatbin = ok ? scan_add(scan, offset, entry->size, role, error) : NULL;
    if (fatbin)
        scan_keep_kernels(&reading, fatbin);
    kernel_table_close(&reading.kernels);
    return fatbin;
}
