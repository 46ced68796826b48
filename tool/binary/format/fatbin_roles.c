#include "binary/format/fatbin_roles.h"

#include "binary/format/elf.h"
#include "binary/format/pe.h"
#include "binary/format/symbol_names.h"

#include <string.h>

/* An ELF file's names and symbols come just before its section table, which a stream sees last. */
enum { HOST_TAIL = 8 * 1024 * 1024, HOST_STEP = 1024 * 1024 };
enum { HOST_SMALLEST_SKIP = 1024 * 1024 };
enum { HOST_LARGEST_PADDING = 512, HOST_LARGEST_EMPTY_LINK = 4096 };

struct host {
    struct scan *scan;
    struct region file;
    struct arena scratch;
    struct sections sections;
    size_t first; /* index of its first fatbin; earlier ones are of other members of a .a */
    bool linked;
    bool knows_links; /* wrappers or symbols have shown which fatbins are device links */
};

static enum role section_role(const struct section *section) {
    if (!strcmp(section->name, ".nv_fatbin") || !strcmp(section->name, ".nv_fatb"))
        return ROLE_ORDINARY;
    if (!strcmp(section->name, "__nv_relfatbin") || !strcmp(section->name, "__nv_rel"))
        return ROLE_RELOCATABLE;
    return ROLE_EMBEDDED;
}

/* The index of the first fatbin at or after `offset`. */
static size_t host_fatbin_from(const struct host *host, uint64_t offset) {
    size_t low = host->first, high = host->scan->fatbins.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (host->scan->fatbins.items[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct fatbin *host_fatbin_at(const struct host *host, const struct section *section,
                                     uint64_t address) {
    if (!section || address - section->address >= section->size)
        return NULL;
    uint64_t offset = section->offset + (address - section->address);
    struct fatbins *fatbins = &host->scan->fatbins;
    size_t index = host_fatbin_from(host, offset);
    return index < fatbins->count && fatbins->items[index].offset == offset ? &fatbins->items[index]
                                                                            : NULL;
}

/* Finds the wrappers in their section. For a stream, the search has already recorded them. */
static void host_scan_wrappers(struct host *host, const struct section *section) {
    for (uint64_t at = 0; !region_is_stream(host->file) && at < section->size &&
                          region_reaches(host->file, offset_add(section->offset, at));
         at += 8)
        scan_wrapper(host->scan, host->file, section->offset + at);
}

/* Marks the device links, by their wrappers. A pointer that only a relocation fills in reads as 0
 * here, and then only the symbols can tell. */
static void host_read_wrappers(struct host *host, const char *wrappers_name,
                               const char *fatbins_name) {
    const struct section *fatbins = sections_find(&host->sections, fatbins_name);
    const struct section *section = sections_find(&host->sections, wrappers_name);
    if (!section)
        return;
    host_scan_wrappers(host, section);
    /* In an object every pointer is 0, which is right only if it has a single fatbin. */
    if (!host->linked && host->scan->fatbins.count != host->first + 1)
        return;
    size_t links = 0, found = 0, others = 0;
    for (size_t i = 0; i < host->scan->wrappers.count; i++) {
        struct wrapper wrapper = host->scan->wrappers.items[i];
        if (wrapper.offset - section->offset >= section->size)
            continue;
        bool is_link = wrapper.is_link;
        links += is_link;
        others += !is_link;
        struct fatbin *fatbin = host_fatbin_at(host, fatbins, wrapper.fatbin_address);
        if (is_link && fatbin) {
            fatbin->role = ROLE_DEVICE_LINK;
            found++;
        }
    }
    host->knows_links |= links + others && found == links;
}

static bool host_mark_tile(struct host *host, struct fatbin *fatbin, struct error *error) {
    struct shape shape = *fatbin->shape;
    shape.is_tile = true;
    shape.images.count = 0;
    for (size_t i = 0; i < fatbin->shape->images.count; i++)
        image_set_add(&shape.images, image_of_tile_code(fatbin->shape->images.items[i]));
    /* Below sm_80 nvcc writes no entry, whether or not the source has tile kernels. */
    if (!shape.images.count)
        fatbin->content = CONTENT_UNREAD;
    fatbin->shape = scanner_shape(host->scan->scanner, &shape);
    return fatbin->shape || FAIL(error, "past the limit of %d different image sets", SHAPE_LIMIT);
}

/* Under --enable-tile a source has a second fatbin, with its wrapper in a section of its own. */
static bool host_read_tile_wrappers(struct host *host, struct error *error) {
    const struct section *section = sections_find(&host->sections, ".nvFatBinSegmentAlt");
    const struct section *code = sections_find(&host->sections, ".nv_fatbin");
    struct fatbins *fatbins = &host->scan->fatbins;
    if (!section)
        return true;
    host_scan_wrappers(host, section);
    for (size_t i = 0; host->linked && i < host->scan->wrappers.count; i++) {
        struct wrapper wrapper = host->scan->wrappers.items[i];
        struct fatbin *fatbin = host_fatbin_at(host, code, wrapper.fatbin_address);
        if (wrapper.offset - section->offset < section->size && fatbin &&
            !host_mark_tile(host, fatbin, error))
            return false;
    }
    /* Where the wrappers' pointers are not filled in, go by each fatbin's position and content. */
    for (size_t i = host->first; i < fatbins->count; i++) {
        struct fatbin *fatbin = &fatbins->items[i];
        bool is_second = !host->linked && fatbins->count == host->first + 2 && i > host->first &&
                         fatbins->items[i - 1].role == ROLE_ORDINARY;
        if ((is_second || fatbin->shape->is_tile || fatbin->size == FATBIN_HEADER_SIZE) &&
            !host_mark_tile(host, fatbin, error))
            return false;
    }
    return true;
}

/* Each fatbin has a local symbol, which follows the symbol of its source file. */
static void host_read_symbols(struct host *host, const struct elf *elf, struct artifact *artifact) {
    struct elf_symbols symbols = elf_symbols_of(host->file, elf, &host->sections);
    artifact->lost_symbols |= symbols.are_lost;
    uint32_t source = 0;
    for (uint64_t i = 0; i < symbols.local_count; i++) {
        struct elf_symbol symbol = elf_symbol_at(&symbols, i);
        if (symbol.type == ELF_SYMBOL_FILE)
            source = symbol.name;
        if (!source || symbol.type == ELF_SYMBOL_SECTION || symbol.section >= host->sections.count)
            continue;
        const struct section *section = &host->sections.items[symbol.section];
        struct fatbin *fatbin = section_role(section) == ROLE_EMBEDDED
                                    ? NULL
                                    : host_fatbin_at(host, section, symbol.value);
        if (!fatbin)
            continue;
        struct span name = elf_symbol_name(&symbols, source);
        if (span_equals(name, "link.stub")) {
            fatbin->role = ROLE_DEVICE_LINK;
            host->knows_links = true;
        } else if (name.length) {
            fatbin->name = name_of_host_source(host->scan->arena, name);
        }
        source = 0;
    }
}

/* Gives the fatbins of a section their role. Such a section has only fatbins and padding, so
 * anything else in it is damage. */
static bool host_claim_section(struct host *host, const struct section *section, bool *claimed,
                               struct error *error) {
    struct fatbins *fatbins = &host->scan->fatbins;
    uint64_t position = section->offset, end = section->offset + section->size;
    for (size_t i = host_fatbin_from(host, position); i < fatbins->count && position < end; i++) {
        struct fatbin *fatbin = &fatbins->items[i];
        uint64_t gap = fatbin->offset - position;
        if (fatbin->role == ROLE_EMBEDDED || fatbin->offset + fatbin->size > end ||
            gap > (position == section->offset ? HOST_LARGEST_PADDING : 0))
            break;
        if (gap && region_is_near(host->file, position, gap) &&
            view_count_zeros(region_view(host->file, position, gap)) < gap)
            break;
        claimed[i - host->first] = true;
        if (fatbin->role != ROLE_DEVICE_LINK)
            fatbin->role = section_role(section);
        position = fatbin->offset + fatbin->size + fatbin->padding;
    }
    return position >= end ||
           FAIL(error, "damaged: section %s has no fatbin where one should begin, at offset %llu",
                section->name, (unsigned long long)position);
}

static bool host_claim_sections(struct host *host, struct error *error) {
    struct fatbins *fatbins = &host->scan->fatbins;
    bool *claimed = arena_allocate(&host->scratch, fatbins->count - host->first, sizeof *claimed);
    for (size_t i = 0; i < host->sections.count; i++) {
        const struct section *section = &host->sections.items[i];
        if (section_role(section) != ROLE_EMBEDDED &&
            !host_claim_section(host, section, claimed, error))
            return false;
    }
    for (size_t i = host->first; i < fatbins->count; i++)
        if (!claimed[i - host->first])
            fatbins->items[i].role = ROLE_EMBEDDED;
    return true;
}

/* nvcc runs a device link in every link. Without relocatable code, its output is empty. This goes
 * by the size, so that it works where the images cannot be decompressed. */
static bool host_link_is_empty(const struct fatbin *fatbin) {
    return fatbin->role == ROLE_DEVICE_LINK && fatbin->content == CONTENT_UNREAD &&
           fatbin->size <= HOST_LARGEST_EMPTY_LINK * (fatbin->shape->images.count + 1);
}

/* In a linked file, relocatable fatbins are the inputs of a device link. If nothing has shown which
 * fatbin that link is, it can only be one without PTX. */
static void host_settle_links(struct host *host, struct artifact *artifact) {
    struct fatbins *fatbins = &host->scan->fatbins;
    size_t leftovers = 0, candidates = 0, links = 0;
    struct fatbin *candidate = NULL;
    for (size_t i = host->first; i < fatbins->count; i++) {
        struct fatbin *fatbin = &fatbins->items[i];
        links += fatbin->role == ROLE_DEVICE_LINK;
        if (fatbin->role == ROLE_RELOCATABLE) {
            fatbin->role = ROLE_LINK_INPUT;
            leftovers++;
        } else if (fatbin->role == ROLE_ORDINARY && !fatbin->shape->ptx_isa) {
            candidate = fatbin;
            candidates++;
        }
    }
    for (size_t i = host->first; i < fatbins->count && !leftovers; i++)
        if (host_link_is_empty(&fatbins->items[i]))
            fatbins->items[i].content = CONTENT_EMPTY;
    if (leftovers && !host->knows_links && candidates == 1)
        candidate->role = ROLE_DEVICE_LINK;
    artifact->lacks_link |=
        leftovers && !links && host->sections.named && (host->knows_links || !candidates);
    artifact->hides_links |= leftovers && !host->knows_links && candidates > 1;
}

static bool host_finish(struct host *host, uint64_t end, struct artifact *artifact,
                        struct error *error) {
    if (!region_reaches(host->file, end))
        return FAIL(error, "damaged: it is shorter than the %llu bytes that its headers describe",
                    (unsigned long long)end);
    if (host->sections.named && !host_claim_sections(host, error))
        return false;
    artifact->is_object = !host->linked;
    artifact->lacks_sections |= !host->sections.named && host->scan->fatbins.count > host->first;
    if (host->linked)
        host_settle_links(host, artifact);
    return true;
}

/* With the table at hand first, the host's own machine code need not be read. */
static bool host_scan_elf_file(struct host *host, const struct elf *elf, uint64_t *position,
                               struct error *error) {
    if (!elf_read_sections(&host->scratch, host->file, elf, &host->sections, error))
        return false;
    for (size_t i = 0; i < host->sections.count; i++) {
        const struct section *section = &host->sections.items[i];
        if (!section->is_code || section->size < HOST_SMALLEST_SKIP ||
            section->offset < *position || section_role(section) != ROLE_EMBEDDED)
            continue;
        if (!scan_range(host->scan, host->file, position, section->offset, error))
            return false;
        *position = offset_max(*position, offset_add(section->offset, section->size));
    }
    return scan_range(host->scan, host->file, position, UINT64_MAX, error);
}

/* Scans only up to the section table. patchelf may have put more after it than the window holds. */
static bool host_scan_elf_stream(struct host *host, const struct elf *elf, uint64_t *position,
                                 struct error *error) {
    uint64_t table = elf->sections.offset;
    /* Symbols that would not fit the window go to a temporary file, but only if the file has device
     * code. */
    uint64_t from = elf_loaded_end(host->file, elf);
    for (; offset_add(from, HOST_TAIL) < table; from = *position) {
        region_pin(host->file, from);
        if (!scan_range(host->scan, host->file, position, from + HOST_STEP, error))
            return false;
        if (host->scan->fatbins.count > host->first)
            region_spill(host->file, from);
        if (host->scan->fatbins.count > host->first || *position < from + HOST_STEP)
            break;
    }
    if (table)
        region_pin(host->file, table - offset_min(table, HOST_TAIL));
    return scan_range(host->scan, host->file, position, table, error) &&
           elf_read_sections(&host->scratch, host->file, elf, &host->sections, error);
}

static bool host_scan_elf(struct host *host, struct artifact *artifact, struct error *error) {
    struct elf elf;
    if (!elf_read_header(region_view(host->file, 0, ELF_HEADER_SIZE), &elf))
        return FAIL(error, "damaged: its ELF header is cut short or malformed");
    host->linked = !elf.relocatable;
    artifact->is_aarch64 |= elf.machine == ELF_MACHINE_AARCH64;
    artifact->is_x86_64 |= elf.machine == ELF_MACHINE_X86_64;
    uint64_t end = offset_max(elf_segments_end(host->file, &elf), elf_tables_end(&elf));
    uint64_t position = 1;
    bool ok = region_is_stream(host->file) ? host_scan_elf_stream(host, &elf, &position, error)
                                           : host_scan_elf_file(host, &elf, &position, error);
    if (ok && host->scan->fatbins.count > host->first)
        host_read_symbols(host, &elf, artifact);
    /* Each -rdc object calls a function of this name, which its device link defines. */
    if (ok && host->linked && sections_find(&host->sections, "__nv_relfatbin"))
        artifact->lacks_link |=
            elf_imports(host->file, &elf, &host->sections, "__cudaRegisterLinkedBinary");
    region_pin(host->file, SIZE_UNKNOWN);
    region_spill(host->file, SIZE_UNKNOWN);
    if (!ok || !scan_range(host->scan, host->file, &position, UINT64_MAX, error))
        return false;
    if (host->scan->fatbins.count > host->first)
        host_read_wrappers(host, ".nvFatBinSegment", ".nv_fatbin");
    return host_read_tile_wrappers(host, error) &&
           host_finish(host, offset_max(end, host->sections.end), artifact, error);
}

static bool host_scan_pe(struct host *host, struct artifact *artifact, struct error *error) {
    host->linked = pe_is_image(region_view(host->file, 0, 0x40));
    struct pe pe;
    if (!pe_read_sections(&host->scratch, host->file, &pe, &host->sections, error))
        return false;
    artifact->is_aarch64 |= pe.machine == PE_MACHINE_ARM64;
    artifact->is_x86_64 |= pe.machine == PE_MACHINE_X64;
    if (pe.strings)
        region_pin(host->file, pe.strings);
    uint64_t position = 0;
    bool ok =
        scan_range(host->scan, host->file, &position, pe.strings ? pe.strings : UINT64_MAX, error);
    if (ok) {
        pe_read_strings(host->file, &pe, &host->sections);
        host_read_wrappers(host, ".nvFatBi", ".nv_fatb");
    }
    region_pin(host->file, SIZE_UNKNOWN);
    return ok && scan_range(host->scan, host->file, &position, UINT64_MAX, error) &&
           host_finish(host, host->sections.end, artifact, error);
}

static bool host_read(bool (*read)(struct host *, struct artifact *, struct error *),
                      struct scan *scan, struct region file, struct artifact *artifact,
                      struct error *error) {
    struct host host = {.scan = scan, .file = file, .first = scan->fatbins.count};
    scan->wrappers.count = 0;
    bool ok = read(&host, artifact, error);
    arena_free(&host.scratch);
    return ok;
}

bool roles_read_elf(struct scan *scan, struct region file, struct artifact *artifact,
                    struct error *error) {
    return host_read(host_scan_elf, scan, file, artifact, error);
}

bool roles_read_pe(struct scan *scan, struct region file, struct artifact *artifact,
                   struct error *error) {
    return host_read(host_scan_pe, scan, file, artifact, error);
}
