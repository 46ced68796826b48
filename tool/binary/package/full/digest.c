/* libarchive exposes its hash functions only through its writer of mtree listings. Using that
 * writer avoids one more dependency. */
#include "binary/package/full/digest.h"

#include "binary/package/file_names.h"
#include "binary/package/full/cursor.h"

#include <archive.h>
#include <archive_entry.h>

enum { DIGEST_HEAD = 512 };

struct digest_stream {
    struct byte_cursor cursor;
    struct archive *writer;
};

bool digest_is_wanted(const char *name, enum file_format format, struct region bytes) {
    bool is_saved_layer = name_is_saved_layer(name);
    if (!is_saved_layer && !name_digest(name).length)
        return false;
    struct view head = region_view(bytes, 0, DIGEST_HEAD);
    struct span text = span_trim(view_text(head), WHITESPACE);
    if (format == FILE_FORMAT_OTHER)
        return view_count_zeros(head) == head.size || span_take_prefix(&text, "{");
    /* The digest of a layer.tar is that of the tar after any decompression. */
    return format == FILE_FORMAT_TAR ||
           (!is_saved_layer && (format == FILE_FORMAT_GZIP || format == FILE_FORMAT_COMPRESSED));
}

static bool digest_stream_next(void *context, struct view *block, struct error *error) {
    struct digest_stream *digest_stream = context;
    if (!cursor_next(&digest_stream->cursor, block, error))
        return false;
    if (block->size)
        archive_write_data(digest_stream->writer, block->data, block->size);
    return true;
}

static void digest_stream_start(struct archive *writer, struct archive_entry *entry,
                                const char *algorithm, char *line, size_t room, size_t *used) {
    archive_write_set_format_mtree(writer);
    archive_write_set_format_option(writer, "mtree", "all", NULL);
    archive_write_set_format_option(writer, "mtree", algorithm, "1");
    archive_write_open_memory(writer, line, room, used);
    archive_entry_set_pathname(entry, "blob");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, INT64_MAX);
    archive_write_header(writer, entry);
}

void digest_read(struct member_reading *reading, struct member_place place, struct region bytes,
                 struct file_contents *contents) {
    struct digest_stream digest_stream = {{.bytes = bytes, .reading = reading, .name = place.name},
                                          archive_write_new()};
    struct archive_entry *entry = archive_entry_new();
    char line[512];
    size_t used = 0;
    if (digest_stream.writer && entry) {
        struct source source;
        const char *algorithm =
            name_digest(place.name).length == SHA512_DIGITS ? "sha512" : "sha256";
        digest_stream_start(digest_stream.writer, entry, algorithm, line, sizeof line, &used);
        place.is_digested = true;
        member_read(reading, place, source_of_stream(&source, digest_stream_next, &digest_stream),
                    contents);
        archive_write_close(digest_stream.writer);
        struct span rest = {line, used}, digest = {0};
        if (span_skip_past(&rest, "digest="))
            span_take_word(&rest, WHITESPACE, &digest);
        contents->digest = source.failed ? NULL : span_copy(reading->arena, digest);
        source_close(&source);
    } else {
        contents_fail(reading->arena, contents, OBSTACLE_FILE, "out of memory");
    }
    archive_entry_free(entry);
    archive_write_free(digest_stream.writer);
}
