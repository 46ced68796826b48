#include "binary/package/member.h"

#include "binary/format/ar.h"
#include "binary/package/exclusions.h"
#include "binary/package/file_names.h"
#include "binary/package/metadata.h"
#include "binary/package/unrecognised.h"
#ifdef ARCHPOLICY_FULL
#include "binary/package/full/archive.h"
#include "binary/package/full/compression.h"
#include "binary/package/full/digest.h"
#endif

#include <string.h>

/* A conda package in the zip of a CI artifact has four layers: zip, zip, zstd and tar. */
enum { MEMBER_NESTING_LIMIT = 8 };
/* A file may unpack to MEMBER_RATIO_LIMIT times its size, plus MEMBER_ALLOWANCE_GIB. */
enum { MEMBER_RATIO_LIMIT = 50, MEMBER_ALLOWANCE_GIB = 2, MEMBER_SIZE_LIMIT_GIB = 256 };
enum { MEMBER_KEPT_LIMIT_MIB = 1024, MEMBER_RECORD_SIZE = 200, MEMBER_TEXT_BLOCK = 64 * 1024 };

uint64_t member_allowance(uint64_t size) {
    uint64_t most = (uint64_t)MEMBER_SIZE_LIMIT_GIB << 30;
    return offset_min(
        ((uint64_t)MEMBER_ALLOWANCE_GIB << 30) + offset_min(size, most) * MEMBER_RATIO_LIMIT, most);
}

bool member_has_room(const struct member_reading *reading, uint64_t size, struct error *error) {
    return size <= reading->allowance ||
           FAIL(error,
                "past the limit on unpacked size: %d GiB and %d times the package's own size, or "
                "%d GiB in all",
                MEMBER_ALLOWANCE_GIB, MEMBER_RATIO_LIMIT, MEMBER_SIZE_LIMIT_GIB);
}

static bool member_may_keep(struct member_reading *reading, size_t size, struct error *error) {
    reading->kept += size;
    return reading->kept <= (uint64_t)MEMBER_KEPT_LIMIT_MIB << 20 ||
           FAIL(error, "past the limit of %d MiB for the names of a package's files",
                MEMBER_KEPT_LIMIT_MIB);
}

struct listed_file *member_list(struct member_reading *reading, struct listing *listing,
                                const struct listed_file *file, struct error *error) {
    size_t length = strlen(file->name), depth = 0;
    for (size_t i = 0; i < length; i++)
        depth += file->name[i] == '/';
    if (length > PATH_LENGTH_LIMIT || depth > PATH_DEPTH_LIMIT) {
        error_set(error, "past the limit of %d bytes or %d folders in the name of a member",
                  PATH_LENGTH_LIMIT, PATH_DEPTH_LIMIT);
        return NULL;
    }
    struct span target =
        span_slice(span_of(file->target ? file->target : ""), 0, PATH_LENGTH_LIMIT);
    if (!member_may_keep(reading, MEMBER_RECORD_SIZE + length + target.length, error))
        return NULL;
    struct listed_file *copy = PUSH(reading->arena, listing);
    *copy = *file;
    copy->name = span_copy(reading->arena, span_of(file->name));
    copy->target = file->target ? span_copy(reading->arena, target) : NULL;
    return copy;
}

static void member_read_binary(struct member_reading *reading, struct member_place place,
                               enum file_format format, struct region bytes,
                               struct file_contents *contents) {
    struct arena scratch = {0};
    struct artifact artifact = {.is_loose = !place.is_named && file_format_is_bare(format)};
    if (reading->scanner.options.compilers &&
        (format == FILE_FORMAT_ELF || format == FILE_FORMAT_PE))
        artifact.compiler = compiler_of_name(place.name);
    struct error error;
    bool ok = reading->store
                  ? code_store_read(reading->store, &reading->scanner,
                                    place.nesting ? NULL : reading->path, format, bytes, &artifact,
                                    &error)
                  : artifact_read(&reading->scanner, &scratch, format, bytes, &artifact, &error);
    if (!ok) {
        contents_fail(reading->arena, contents, OBSTACLE_FILE, error.message);
    } else if (place.is_named || artifact.compiler.kind || artifact_has_code(&artifact)) {
        struct artifact *kept = arena_allocate(reading->arena, 1, sizeof *kept);
        *kept = artifact;
        if (!reading->store)
            kept->fatbins = (struct fatbins){0};
        contents->artifact = kept;
    }
    arena_free(&scratch);
}

static void member_read_deb(struct member_reading *reading, struct member_place place,
                            struct region bytes, struct file_contents *contents) {
    struct arena scratch = {0};
    struct ar_reader package = {.arena = &scratch, .file = bytes};
    struct ar_member member;
    struct error error;
    bool has_data = false;
    bool ok = place.nesting == 0 || bytes.size == SIZE_UNKNOWN ||
              FAIL(&error, "damaged: a deb is a member of a deb");
    contents->listing = listing_new(reading->arena, LISTING_DEB);
    while (ok && (ok = ar_next(&package, &member, &error)) && member.name) {
        struct listed_file plain = {
            .name = member.name, .size = member.bytes.size, .kind = FILE_REGULAR};
        struct listed_file *file = member_list(reading, contents->listing, &plain, &error);
        has_data |= !strncmp(member.name, "data.tar", strlen("data.tar"));
        ok = file != NULL;
        if (ok)
            member_read_listed(reading, place, file, member.bytes);
    }
    if (!ok || !has_data)
        contents_fail(reading->arena, contents, OBSTACLE_PACKAGING,
                      ok ? "damaged: it ends before its data.tar" : error.message);
    arena_free(&scratch);
}

/* GNU ar keeps every path of a thin archive in its table of long names. */
static void member_read_thin(struct member_reading *reading, struct region bytes,
                             struct file_contents *contents) {
    struct arena scratch = {0};
    struct ar_reader library = {.arena = &scratch, .file = bytes};
    struct ar_member first;
    struct error error;
    bool ok = ar_next(&library, &first, &error) &&
              member_may_keep(reading, library.long_names.length, &error);
    contents->thin_members = ok ? span_copy(reading->arena, library.long_names) : "";
    arena_free(&scratch);
}

static void member_read_metadata(struct member_reading *reading, enum metadata_kind kind,
                                 struct region bytes, struct file_contents *contents) {
    struct arena scratch = {0};
    struct buffer text = {.arena = &scratch};
    struct error error;
    for (size_t last = 1; last && text.length < metadata_size_limit(kind);) {
        region_release(bytes, text.length);
        struct view block = region_view(bytes, text.length, MEMBER_TEXT_BLOCK);
        buffer_append(&text, view_text(block));
        last = block.size;
    }
    if (member_may_keep(reading, text.length, &error))
        contents->metadata =
            metadata_parse(reading->arena, kind, (struct span){buffer_text(&text), text.length});
    else
        contents_fail(reading->arena, contents, OBSTACLE_FILE, error.message);
    arena_free(&scratch);
}

static void member_read_package(struct member_reading *reading, struct member_place place,
                                enum file_format format, struct region bytes,
                                struct file_contents *contents) {
    struct error error = {"reading a package needs libarchive, which this minimal build lacks"};
    if (place.is_excluded) {
        error_set(&error, "it is a link to an excluded package, which was not opened");
    } else if (place.nesting >= MEMBER_NESTING_LIMIT) {
        error_set(&error, "past the limit of %d nested layers of archives and compression",
                  MEMBER_NESTING_LIMIT);
    } else if (format == FILE_FORMAT_DEB) {
        member_read_deb(reading, place, bytes, contents);
        return;
    }
#ifdef ARCHPOLICY_FULL
    else {
        bool is_archive = format == FILE_FORMAT_ZIP || format == FILE_FORMAT_TAR;
        (is_archive ? archive_read_all : compression_read)(reading, place, format, bytes, contents);
        return;
    }
#endif
    contents_fail(reading->arena, contents, OBSTACLE_FILE, error.message);
}

static void member_read_content(struct member_reading *reading, struct member_place place,
                                struct region bytes, struct file_contents *contents) {
    enum file_format format = file_format_of(bytes);
    if (format == FILE_FORMAT_OTHER)
        format = unrecognised_format(bytes);
#ifdef ARCHPOLICY_FULL
    if (!place.is_digested && digest_is_wanted(place.name, format, bytes)) {
        digest_read(reading, place, bytes, contents);
        return;
    }
#endif
    enum metadata_kind metadata = METADATA_NONE;
    if (file_format_is_package(format))
        member_read_package(reading, place, format, bytes, contents);
    else if (format == FILE_FORMAT_THIN_AR && !place.is_named)
        member_read_thin(reading, bytes, contents);
    else if (format == FILE_FORMAT_OTHER &&
             unrecognised_judge(reading->arena, place, bytes, contents))
        return;
    else if (format != FILE_FORMAT_OTHER || place.is_named)
        member_read_binary(reading, place, format, bytes, contents);
    else if ((metadata = metadata_kind_of(place.name)) != METADATA_NONE)
        member_read_metadata(reading, metadata, bytes, contents);
}

void member_read(struct member_reading *reading, struct member_place place, struct region bytes,
                 struct file_contents *contents) {
    const struct source *source = bytes.source;
    member_read_content(reading, place, bytes, contents);
    if (bytes.size == SIZE_UNKNOWN && (place.nesting || place.is_digested || !contents->problem))
        region_finish(bytes);
    /* A failed read looks like a short file, but its own message says more. */
    if (source->failed) {
        contents->artifact = NULL;
        contents->obstacle = OBSTACLE_NONE;
        contents_fail(reading->arena, contents,
                      region_is_stream(bytes) ? OBSTACLE_PACKAGING : OBSTACLE_FILE,
                      source->error.message);
    }
}

void member_read_listed(struct member_reading *reading, struct member_place archive,
                        struct listed_file *file, struct region bytes) {
    struct member_place place = {.name = file->name, .nesting = archive.nesting + 1};
    struct file_contents contents = {0};
    place.is_excluded =
        patterns_match(reading->excluded, file->name) && !metadata_is_needed(file->name);
    member_read(reading, place, bytes, &contents);
    file->contents = contents_keep(reading->arena, &contents);
}
