#include "binary/full/package.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>

/* A compressed tar in a conda package in a CI artifact's zip is three deep. */
enum { PACKAGE_NESTING_LIMIT = 6 };
/* What comes out of a file may be this many times its size, and the allowance besides. The largest
 * packages unpack to about five times their size. */
enum { PACKAGE_RATIO_LIMIT = 100 };
#define PACKAGE_ALLOWANCE (UINT64_C(1) << 30)
#define PACKAGE_SIZE_LIMIT (UINT64_C(256) << 30)

enum { PACKAGE_BLOCK = 128 * 1024, TAR_BLOCK = 512 };

struct package {
    struct reader *reader;
    struct archive *archive;
    struct region bytes;
    uint64_t position; /* in `bytes` */
    const char *name;  /* of the current member */
    uint64_t given;    /* of the current member */
    struct view held;  /* a block that waits behind a hole in a sparse member */
    uint64_t held_offset;
    bool at_end;
};

static la_ssize_t package_supply(struct archive *archive, void *context, const void **block) {
    struct package *package = context;
    region_release(package->bytes, package->position);
    struct view bytes = region_view(package->bytes, package->position, PACKAGE_BLOCK);
    if (package->bytes.source->failed) {
        archive_set_error(archive, EIO, "%s", package->bytes.source->error.message);
        return ARCHIVE_FATAL;
    }
    package->position += bytes.size;
    if (!region_is_stream(package->bytes))
        package->reader->package_read += bytes.size;
    *block = bytes.data;
    return (la_ssize_t)bytes.size;
}

static la_int64_t package_seek(struct archive *archive, void *context, la_int64_t offset,
                               int whence) {
    struct package *package = context;
    (void)archive;
    uint64_t base = whence == SEEK_SET   ? 0
                    : whence == SEEK_CUR ? package->position
                                         : package->bytes.size;
    if (base + (uint64_t)offset > INT64_MAX)
        return ARCHIVE_FATAL;
    package->position = base + (uint64_t)offset;
    return (la_int64_t)package->position;
}

static bool package_fail(const struct package *package, struct error *error) {
    const char *message = archive_error_string(package->archive);
    struct span text = span_trim(span_of(message ? message : "it is cut short"), WHITESPACE);
    return FAIL(error, "damaged or unsupported: %.*s", (int)text.length, text.data);
}

static bool package_admit(const struct reader *reader, uint64_t more, struct error *error) {
    uint64_t limit = offset_min(PACKAGE_ALLOWANCE + reader->file->size * PACKAGE_RATIO_LIMIT,
                                PACKAGE_SIZE_LIMIT);
    return offset_add(reader->package_unpacked, more) <= limit ||
           FAIL(error,
                "past the limit on unpacked size, which is %d times the package's size and 1 GiB "
                "more, and at most %d GiB",
                PACKAGE_RATIO_LIMIT, (int)(PACKAGE_SIZE_LIMIT >> 30));
}

static bool package_next_block(void *context, struct view *block, struct error *error) {
    static const unsigned char zeros[4096];
    struct package *package = context;
    struct reader *reader = package->reader;
    while (!package->held.size && !package->at_end) {
        const void *data = NULL;
        size_t size = 0;
        la_int64_t offset = 0;
        int status = archive_read_data_block(package->archive, &data, &size, &offset);
        if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
            return package_fail(package, error);
        package->at_end = status == ARCHIVE_EOF;
        package->held = (struct view){data, package->at_end ? 0 : size};
        package->held_offset = offset > 0 ? (uint64_t)offset : 0;
    }
    if (package->given < package->held_offset) {
        *block = view_slice((struct view){zeros, sizeof zeros}, 0,
                            package->held_offset - package->given);
    } else {
        *block = package->held;
        package->held = (struct view){0};
    }
    package->given += block->size;
    reader->package_unpacked += block->size;
    if (reader->progress)
        reader->progress(reader->progress_context, package->name, reader->package_read,
                         reader->file->size);
    return package_admit(reader, 0, error);
}

static bool package_read_member(struct package *package, struct place place,
                                struct archive_entry *entry, struct error *error) {
    bool is_raw = archive_format(package->archive) == ARCHIVE_FORMAT_RAW;
    const char *name = archive_entry_pathname(entry);
    name = name ? name : archive_entry_pathname_utf8(entry);
    struct span plain = span_of(name ? name : "(unreadable name)");
    span_take_prefix(&plain, "./");
    *package = (struct package){package->reader, package->archive, package->bytes,
                                package->position, .name = is_raw ? place.path : plain.data};
    /* A header's claim is enough to refuse, without the wait for the bytes. */
    if (!package_admit(package->reader, (uint64_t)archive_entry_size(entry) + TAR_BLOCK, error))
        return false;
    package->reader->package_unpacked += TAR_BLOCK;
    if (archive_entry_filetype(entry) != AE_IFREG)
        return true;
    struct source source;
    struct region bytes = source_of_stream(&source, package_next_block, package);
    bool ok = reader_read_member(package->reader, place, is_raw ? NULL : plain.data, bytes, error);
    source_close(&source);
    return ok;
}

/* libarchive takes a tar that stops between two members for a whole one. */
static bool package_check_end(struct package *package, struct error *error) {
    struct archive *archive = package->archive;
    if ((archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
        archive_filter_bytes(archive, 0) < archive_read_header_position(archive) + TAR_BLOCK)
        return FAIL(error, "damaged: it ends without tar's end marker");
    return true;
}

static bool package_open(struct package *package, enum file_format format) {
    struct archive *archive = package->archive;
    if (format == FILE_FORMAT_ZIP && !region_is_stream(package->bytes)) {
        /* Its directory is what an installer goes by, and a cut file has none. */
        archive_read_support_format_zip_seekable(archive);
        archive_read_set_seek_callback(archive, package_seek);
    } else if (format == FILE_FORMAT_ZIP) {
        archive_read_support_format_zip_streamable(archive);
    } else if (format == FILE_FORMAT_TAR) {
        archive_read_support_format_tar(archive);
    } else {
        archive_read_support_filter_gzip(archive);
        archive_read_support_filter_zstd(archive);
        archive_read_support_filter_xz(archive);
        archive_read_support_filter_bzip2(archive);
        archive_read_support_filter_lz4(archive);
        archive_read_support_format_raw(archive);
    }
    archive_read_set_read_callback(archive, package_supply);
    archive_read_set_callback_data(archive, package);
    return archive_read_open1(archive) == ARCHIVE_OK;
}

static bool package_read_members(struct package *package, struct place place,
                                 enum file_format format, struct error *error) {
    if (!package_open(package, format))
        return format == FILE_FORMAT_ZIP ? FAIL(error, "damaged: the zip's directory is missing")
                                         : package_fail(package, error);
    for (;;) {
        struct archive_entry *entry;
        int status = archive_read_next_header(package->archive, &entry);
        if (status == ARCHIVE_EOF)
            return package_check_end(package, error);
        /* A warning here is about a name's encoding. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return package_fail(package, error);
        if (!package_read_member(package, place, entry, error))
            return false;
    }
}

bool package_read(struct reader *reader, struct place place, enum file_format format,
                  struct region bytes, struct error *error) {
    if (place.nesting >= PACKAGE_NESTING_LIMIT)
        return FAIL(error, "past the limit of %d nested layers of archives and compression",
                    PACKAGE_NESTING_LIMIT);
    struct package package = {.reader = reader, .archive = archive_read_new(), .bytes = bytes};
    if (!package.archive)
        return FAIL(error, "out of memory");
    bool ok = package_read_members(&package, place, format, error);
    archive_read_free(package.archive);
    return ok;
}
