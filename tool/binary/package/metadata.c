#include "binary/package/metadata.h"

#include "base/path.h"
#include "base/wildcard.h"
#include "binary/package/file_names.h"
#ifdef ARCHPOLICY_FULL
#include "binary/package/full/conda_record.h"
#endif

#include <string.h>

/* The name and the version come first; a description of any length may follow. */
enum { METADATA_HEAD = 64 * 1024, METADATA_LARGEST = 64 * 1024 * 1024 };
enum { METADATA_LARGEST_MANIFEST = 4 * 1024 * 1024 }; /* what registries accept */

/* Whether the last parts of `path` match those of `pattern`. */
static bool metadata_path_ends(struct span path, const char *pattern) {
    for (struct span rest = span_of(pattern); rest.length;
         rest = path_folder(rest), path = path_folder(path))
        if (!wildcard_matches(WILDCARDS_STAR, path_base_name(rest), path_base_name(path)))
            return false;
    return true;
}

enum metadata_kind metadata_kind_of(const char *path) {
    static const struct {
        const char *pattern;
        enum metadata_kind kind;
    } rows[] = {
        {"*.dist-info/METADATA", METADATA_WHEEL},
        {"*.dist-info/RECORD", METADATA_WHEEL_FILES},
        {"info/index.json", METADATA_CONDA},
        {"conda-meta/*.json", METADATA_CONDA_FILES},
        {"DEBIAN/control", METADATA_DEB},
        {"var/lib/dpkg/status", METADATA_DPKG},
        {"var/lib/dpkg/info/*.list", METADATA_DPKG_FILES},
        {"*.nuspec", METADATA_NUGET},
        {"index.json", METADATA_IMAGE},
        {"manifest.json", METADATA_IMAGE},
        {"config.json", METADATA_IMAGE}, /* Jib does not name it for its digest */
    };
    struct span whole = span_of(path);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (metadata_path_ends(whole, rows[i].pattern))
            return rows[i].kind;
    if (span_equals(whole, "control"))
        return METADATA_DEB;
    return name_digest(path).length ? METADATA_IMAGE : METADATA_NONE;
}

bool metadata_is_needed(const char *path) {
    struct span name = span_of(path);
    return metadata_kind_of(path) != METADATA_NONE || name_is_saved_layer(path) ||
           metadata_path_ends(name, "oci-layout") || span_take_prefix(&name, "control.tar") ||
           (span_take_prefix(&name, "info-") && span_take_suffix(&name, ".tar.zst"));
}

size_t metadata_size_limit(enum metadata_kind kind) {
    if (kind == METADATA_WHEEL || kind == METADATA_DEB || kind == METADATA_NUGET)
        return METADATA_HEAD;
    return kind == METADATA_IMAGE ? METADATA_LARGEST_MANIFEST : METADATA_LARGEST;
}

static void metadata_add_name(struct arena *arena, struct metadata *metadata, struct span name,
                              struct span version) {
    name = span_trim(name, WHITESPACE);
    version = span_trim(version, WHITESPACE);
    if (name.length)
        *PUSH(arena, &metadata->names) = (struct distribution){
            span_copy(arena, name), version.length ? span_copy(arena, version) : NULL};
}

/* Takes "Key: value" lines up to an empty one, as Python and Debian write them. */
static void metadata_take_fields(struct arena *arena, struct metadata *metadata, struct span *rest,
                                 const char *name_key) {
    struct span name = {0}, version = {0};
    for (struct span line; (line = span_take_line(rest)).length;) {
        if (!name.length && span_take_prefix_any_case(&line, name_key))
            name = line;
        else if (!version.length && span_take_prefix_any_case(&line, "Version:"))
            version = line;
    }
    metadata_add_name(arena, metadata, name, version);
}

static struct span metadata_between(struct span text, const char *before, const char *after) {
    return span_skip_past(&text, before) && span_contains(text, after)
               ? span_slice(text, 0, span_find(text, after))
               : (struct span){0};
}

/* A line of RECORD is "path,hash,size", and a path with a comma or a quote in it is quoted. */
static void metadata_add_recorded(struct buffer *files, struct span line) {
    if (!span_take_prefix(&line, "\"")) {
        buffer_append(files, span_slice(line, 0, span_find(line, ",")));
        return;
    }
    for (bool goes_on = true; goes_on;) {
        size_t quote = span_find(line, "\"");
        buffer_append(files, span_slice(line, 0, quote));
        line = span_slice(line, quote, SIZE_MAX);
        goes_on = span_take_prefix(&line, "\"\"");
        buffer_add(files, goes_on ? "\"" : "");
    }
}

static void metadata_read(struct arena *arena, struct metadata *metadata, struct span text,
                          struct buffer *files) {
    switch (metadata->kind) {
    case METADATA_WHEEL:
    case METADATA_DEB:
        metadata_take_fields(arena, metadata, &text,
                             metadata->kind == METADATA_WHEEL ? "Name:" : "Package:");
        break;
    case METADATA_DPKG:
        while (text.length)
            metadata_take_fields(arena, metadata, &text, "Package:");
        break;
    case METADATA_WHEEL_FILES:
    case METADATA_DPKG_FILES:
        while (text.length) {
            (metadata->kind == METADATA_WHEEL_FILES ? metadata_add_recorded
                                                    : buffer_append)(files, span_take_line(&text));
            buffer_append(files, (struct span){"", 1});
        }
        break;
    case METADATA_NUGET:
        metadata_add_name(arena, metadata, metadata_between(text, "<id>", "</id>"),
                          metadata_between(text, "<version>", "</version>"));
        break;
#ifdef ARCHPOLICY_FULL
    case METADATA_CONDA:
    case METADATA_CONDA_FILES:
        conda_record_read(arena, text, metadata, files);
        break;
#endif
    case METADATA_IMAGE:
        if (span_contains(text, "\"manifests\"") || span_contains(text, "\"layers\"") ||
            span_contains(text, "\"Layers\"") || span_contains(text, "\"rootfs\""))
            metadata->json = (struct span){span_copy(arena, text), text.length};
        break;
    default:
        break;
    }
}

const struct metadata *metadata_parse(struct arena *arena, enum metadata_kind kind,
                                      struct span text) {
    struct arena scratch = {0};
    struct buffer files = {.arena = &scratch};
    struct metadata *metadata = arena_allocate(arena, 1, sizeof *metadata);
    metadata->kind = kind;
    metadata_read(arena, metadata, text, &files);
    metadata->files = (struct span){
        span_copy(arena, (struct span){buffer_text(&files), files.length}), files.length};
    arena_free(&scratch);
    return metadata->names.count || files.length || metadata->json.length ? metadata : NULL;
}
