#include "binary/format/artifact_reader.h"

#include "base/table.h"
#include "binary/format/ar.h"
#include "binary/format/fatbin_roles.h"
#include "binary/format/symbol_names.h"

#include <string.h>

static bool read_device_code(struct scan *scan, enum file_format format, struct region file,
                             struct artifact *artifact, struct error *error);

/* A static library is one artifact, as it is to whoever links it. */
static bool read_library(struct scan *scan, struct region file, struct artifact *artifact,
                         struct error *error) {
    struct ar_reader library = {.arena = scan->arena, .file = file};
    struct ar_member member;
    while (ar_next(&library, &member, error)) {
        if (!member.name)
            return true;
        size_t first = scan->fatbins.count;
        enum file_format format = file_format_of(member.bytes);
        if (file_format_is_package(format) || format == FILE_FORMAT_AR)
            return FAIL(error, "its member %s is an archive; unpack that first", member.name);
        if (!read_device_code(scan, format, member.bytes, artifact, error))
            return FAIL(error, "member %s: %s", member.name, error->message);
        for (size_t i = first; i < scan->fatbins.count; i++) {
            scan->fatbins.items[i].offset += member.bytes.start - file.start;
            scan->fatbins.items[i].name = member.name;
        }
    }
    return false;
}

static bool read_device_code(struct scan *scan, enum file_format format, struct region file,
                             struct artifact *artifact, struct error *error) {
    switch (format) {
    case FILE_FORMAT_ELF:
        return roles_read_elf(scan, file, artifact, error);
    case FILE_FORMAT_PE:
        return roles_read_pe(scan, file, artifact, error);
    case FILE_FORMAT_AR:
        return read_library(scan, file, artifact, error);
    case FILE_FORMAT_THIN_AR:
        return FAIL(error, "a thin archive holds no code; name its object files instead");
    case FILE_FORMAT_FATBIN:
        return scan_bare_fatbins(scan, file, error);
    case FILE_FORMAT_CUBIN:
        return scan_bare_cubin(scan, file, error);
    case FILE_FORMAT_PTX:
        return scan_bare_ptx(scan, file, error);
    default:
        return true;
    }
}

static void add_to_groups(const struct scanner *scanner, struct fatbin *fatbin,
                          struct artifact *artifact) {
    struct group one = {.shape = fatbin->shape,
                        .role = fatbin->role,
                        .content = fatbin->content,
                        .count = 1,
                        .tallies = fatbin->tallies,
                        .kernels = fatbin->kernels,
                        .with_unread_images =
                            fatbin->has_unread_images && fatbin->content >= CONTENT_UNREAD};
    bool is_named =
        fatbin->name && fatbin->content != CONTENT_EMPTY && fatbin->role != ROLE_EMBEDDED;
    if (is_named)
        one.names = (struct strings){&fatbin->name, 1, 1};
    struct source_size size = {.bytes = fatbin->size};
    if (is_named && (fatbin->kernels.count || scanner->options.sizes))
        size.name = span_copy(scanner->arena, span_of(fatbin->name));
    for (size_t i = 0; i < one.kernels.count && size.name && name_is_of_file(size.name); i++)
        one.kernels.items[i].source = size.name;
    for (size_t i = 0; i < one.tallies.count; i++)
        size.packed_bytes += one.tallies.items[i].packed_bytes;
    if (scanner->options.sizes)
        one.sizes = (struct source_sizes){&size, 1, 1};
    artifact_add_group(scanner->arena, artifact, &one);
}

/* Marks each instance of a template that has a real instance anywhere in the file. */
static void mark_real_siblings(struct arena *scratch, const struct fatbins *fatbins) {
    struct table real = {0};
    for (int is_marking = 0; is_marking <= 1; is_marking++) {
        for (size_t i = 0; i < fatbins->count; i++) {
            for (size_t j = 0; j < fatbins->items[i].kernels.count; j++) {
                struct kernel *kernel = &fatbins->items[i].kernels.items[j];
                if (is_marking)
                    kernel->has_real_sibling = table_find(&real, kernel->family, NO_NAME) != NULL;
                else if (kernel->family && strchr(kernel->states, KERNEL_REAL))
                    table_mark(scratch, &real, kernel->family, NO_NAME);
            }
        }
    }
}

bool artifact_read(struct scanner *scanner, struct arena *scratch, enum file_format format,
                   struct region file, struct artifact *artifact, struct error *error) {
    struct scan scan = {.scanner = scanner, .arena = scratch, .compiler = artifact->compiler};
    if (!read_device_code(&scan, format, file, artifact, error))
        return false;
    mark_real_siblings(scratch, &scan.fatbins);
    for (size_t i = 0; i < scan.fatbins.count; i++)
        add_to_groups(scanner, &scan.fatbins.items[i], artifact);
    artifact->knows_kernels = scanner->options.kernels;
    artifact->compiler = scan.compiler;
    artifact->fatbins = scan.fatbins;
    return true;
}
