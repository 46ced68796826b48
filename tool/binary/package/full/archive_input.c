#include "binary/package/full/archive_input.h"

#include "base/system.h"
#include "binary/package/full/zip_end.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

enum { TAR_BLOCK = 512 };

/* The member that is being read. */
struct member_stream {
    const char *name;
    uint64_t size, given;
    struct view held; /* a block that waits behind a hole in a sparse member */
    uint64_t held_offset;
    bool at_end;
};

struct archive_input {
    struct arena *arena;
    struct member_reading *reading;
    struct archive *archive;
    struct byte_cursor cursor;
    bool is_tar, seeks, is_open, is_dead, is_drained;
    uint64_t members;
    size_t preamble;      /* in a zip, the length of a #! line before it */
    uint64_t data_end;    /* in a tar, where the bytes of the last member end */
    uint64_t nonzero_end; /* in a tar, where the last byte ends that was not zero */
    unsigned char *tail;  /* the last bytes of a zip that is a stream */
    size_t tail_size;
    struct member_stream member;
};

void archive_input_prepare(void) {
    /* libarchive converts names to the locale's encoding, and drops those that it cannot. Nothing
     * else in the tool depends on the locale. */
    static const char *const locales[] = {"C.UTF-8", "en_US.UTF-8", ".UTF-8"};
    for (size_t i = 0; i < COUNT_OF(locales) && !setlocale(LC_CTYPE, locales[i]); i++)
        continue;
    /* It also converts each date in a zip. With no zone named, glibc looks for one every time. */
    environment_set("TZ", "UTC0");
}

static void input_keep_tail(struct archive_input *input, struct view block) {
    block = view_slice(block, block.size - offset_min(block.size, ZIP_TAIL_SIZE), UINT64_MAX);
    size_t kept = (size_t)offset_min(input->tail_size, ZIP_TAIL_SIZE - block.size);
    memmove(input->tail, input->tail + input->tail_size - kept, kept);
    memcpy(input->tail + kept, block.data, block.size);
    input->tail_size = kept + block.size;
}

static bool input_take(struct archive_input *input, struct view *block, struct error *error) {
    if (!cursor_next(&input->cursor, block, error))
        return false;
    input->is_drained = !block->size;
    size_t used = input->is_tar ? block->size : 0;
    while (used && !block->data[used - 1])
        used--;
    if (used)
        input->nonzero_end = input->cursor.position - (block->size - used);
    if (input->tail && block->size)
        input_keep_tail(input, *block);
    return true;
}

static la_ssize_t input_supply(struct archive *archive, void *context, const void **data) {
    struct view block;
    struct error error;
    if (!input_take(context, &block, &error)) {
        archive_set_error(archive, EIO, "%s", error.message);
        return ARCHIVE_FATAL;
    }
    *data = block.data;
    return (la_ssize_t)block.size;
}

static la_int64_t input_seek(struct archive *archive, void *context, la_int64_t offset,
                             int whence) {
    struct byte_cursor *cursor = &((struct archive_input *)context)->cursor;
    (void)archive;
    uint64_t base = whence == SEEK_SET   ? 0
                    : whence == SEEK_CUR ? cursor->position
                                         : cursor->bytes.size;
    if (base + (uint64_t)offset > INT64_MAX)
        return ARCHIVE_FATAL;
    cursor_seek(cursor, base + (uint64_t)offset);
    return (la_int64_t)cursor->position;
}

/* Never past the end, so that a cut member is noticed. */
static la_int64_t input_skip(struct archive *archive, void *context, la_int64_t wanted) {
    struct byte_cursor *cursor = &((struct archive_input *)context)->cursor;
    (void)archive;
    uint64_t skipped = region_slice(cursor->bytes, cursor->position, (uint64_t)wanted).size;
    cursor_seek(cursor, cursor->position + skipped);
    return (la_int64_t)skipped;
}

static bool input_fail(const struct archive_input *input, struct error *error) {
    const struct source *source = input->cursor.bytes.source;
    const char *message = input->archive ? archive_error_string(input->archive) : "out of memory";
    if (source->failed)
        return FAIL(error, "%s", source->error.message);
    if (input->seeks && !input->is_tar && !input->is_open)
        return FAIL(error, "damaged: the zip's directory is missing");
    if (!message || (input->is_drained && !input->seeks) || strstr(message, "runcated"))
        return FAIL(error, "damaged: it is cut short");
    struct span text = span_trim(span_of(message), WHITESPACE);
    return FAIL(error, "damaged or unsupported: %.*s", (int)text.length, text.data);
}

struct archive_input *archive_input_open(struct arena *arena, struct member_reading *reading,
                                         enum file_format format, struct region bytes) {
    struct archive_input *input = arena_allocate(arena, 1, sizeof *input);
    struct archive *archive = archive_read_new();
    *input = (struct archive_input){.arena = arena,
                                    .reading = reading,
                                    .archive = archive,
                                    .cursor.bytes = bytes,
                                    .is_tar = format == FILE_FORMAT_TAR,
                                    .seeks = !region_is_stream(bytes)};
    if (!archive)
        return input;
    struct view head = region_view(bytes, 0, TAR_BLOCK);
    input->preamble = view_matches(head, 0, "#!") ? view_find(head, 0, '\n') + 1 : 0;
    if (input->is_tar) {
        archive_read_support_format_tar(archive);
    } else if (input->seeks) {
        /* Its directory is what an installer goes by, and a cut file has none. */
        archive_read_support_format_zip_seekable(archive);
        archive_read_set_seek_callback(archive, input_seek);
    } else {
        archive_read_support_format_zip_streamable(archive);
        input->tail = arena_allocate(arena, ZIP_TAIL_SIZE, 1);
    }
    if (input->seeks)
        archive_read_set_skip_callback(archive, input_skip);
    archive_read_set_read_callback(archive, input_supply);
    archive_read_set_callback_data(archive, input);
    input->is_open = archive_read_open1(archive) == ARCHIVE_OK;
    return input;
}

void archive_input_close(struct archive_input *input) {
    archive_read_free(input->archive);
}

static const char *input_plain_name(struct archive_input *input, const char *name) {
    struct span plain = span_of(name ? name : "(unreadable name)");
    span_take_prefix(&plain, "./");
    if (!span_take_suffix(&plain, "/"))
        return plain.data;
    return span_copy(input->arena, plain);
}

static enum file_kind input_kind(struct archive_entry *entry) {
    switch (archive_entry_filetype(entry)) {
    case AE_IFLNK:
        return FILE_LINK;
    case AE_IFDIR:
        return FILE_DIRECTORY;
    case AE_IFREG:
        return FILE_REGULAR;
    default:
        return archive_entry_hardlink(entry) ? FILE_REGULAR : FILE_OTHER;
    }
}

static struct listed_file input_describe(struct archive_input *input, struct archive_entry *entry) {
    const char *name = archive_entry_pathname(entry), *original = archive_entry_hardlink(entry);
    struct listed_file file = {
        .name = input_plain_name(input, name ? name : archive_entry_pathname_utf8(entry)),
        .size = archive_entry_size(entry) > 0 ? (uint64_t)archive_entry_size(entry) : 0,
        .kind = input_kind(entry)};
    file.is_hard_link = original && !file.size;
    if (file.is_hard_link)
        file.target = original;
    else if (file.kind == FILE_LINK)
        file.target = archive_entry_symlink(entry) ? archive_entry_symlink(entry) : "";
    return file;
}

enum archive_step archive_input_step(struct archive_input *input, struct listed_file *file,
                                     struct error *error) {
    struct archive *archive = input->archive;
    struct archive_entry *entry = NULL;
    int status = input->is_open ? archive_read_next_header(archive, &entry) : ARCHIVE_FATAL;
    /* A warning here is about a name's encoding, or a date. */
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        *file = input_describe(input, entry);
        input->members++;
        input->data_end = offset_add((uint64_t)archive_filter_bytes(archive, 0), file->size);
        return ARCHIVE_STEP_MEMBER;
    }
    if (input->is_tar && input->is_open && input->is_drained) {
        uint64_t end = input->cursor.position;
        if (status == ARCHIVE_EOF
                ? end < (uint64_t)archive_read_header_position(archive) + TAR_BLOCK
                : end >= input->data_end &&
                      end <=
                          input->data_end + (TAR_BLOCK - input->data_end % TAR_BLOCK) % TAR_BLOCK) {
            error_set(error, "damaged: it is cut short, and ends without tar's end marker");
            return ARCHIVE_STEP_NO_END;
        }
    }
    if (status == ARCHIVE_EOF)
        return ARCHIVE_STEP_END;
    input_fail(input, error);
    return status == ARCHIVE_RETRY ? ARCHIVE_STEP_GAP : ARCHIVE_STEP_FAILED;
}

bool archive_input_check_end(struct archive_input *input, struct error *error) {
    struct region bytes = input->cursor.bytes;
    if (!input->is_tar && input->seeks) {
        uint64_t start = bytes.size - offset_min(bytes.size, ZIP_TAIL_SIZE);
        return zip_end_check(region_view(bytes, start, ZIP_TAIL_SIZE), start, input->preamble,
                             input->members, error);
    }
    uint64_t end = (uint64_t)archive_filter_bytes(input->archive, 0);
    for (struct view block; !input->is_drained;)
        if (!input_take(input, &block, error))
            return false;
    if (!input->is_tar)
        return zip_end_check((struct view){input->tail, input->tail_size},
                             input->cursor.position - input->tail_size, input->preamble,
                             input->members, error);
    return input->nonzero_end <= end ||
           FAIL(error, "damaged: more follows tar's end marker, at offset %llu",
                (unsigned long long)end);
}

static bool input_take_block(struct archive_input *input, struct error *error) {
    struct member_stream *member = &input->member;
    const void *data = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    /* Stop at a tar member's last byte. Asked for more, libarchive would insist on the padding,
     * which some container layers leave out. */
    int status = input->is_tar && member->given == member->size
                     ? ARCHIVE_EOF
                     : archive_read_data_block(input->archive, &data, &size, &offset);
    member->at_end = status == ARCHIVE_EOF;
    member->held = (struct view){data, member->at_end ? 0 : size};
    if (input->is_tar && offset > 0)
        member->held_offset = (uint64_t)offset;
    input->is_dead |= status == ARCHIVE_FATAL;
    return status == ARCHIVE_OK || member->at_end || input_fail(input, error);
}

static bool input_next_block(void *context, struct view *block, struct error *error) {
    static const unsigned char zeros[4096];
    struct archive_input *input = context;
    struct member_stream *member = &input->member;
    struct member_reading *reading = input->reading;
    while (!member->held.size && !member->at_end)
        if (!input_take_block(input, error))
            return false;
    bool is_hole = member->given < member->held_offset;
    *block = is_hole ? view_slice((struct view){zeros, sizeof zeros}, 0,
                                  member->held_offset - member->given)
                     : member->held;
    if (!is_hole)
        member->held = (struct view){0};
    member->given += block->size;
    reading->advance(reading, member->name, input->seeks ? block->size : 0);
    if (input->is_tar && !is_hole) /* its other bytes were counted before */
        return true;
    if (!member_has_room(reading, block->size, error)) {
        input->is_dead = true;
        return false;
    }
    reading->allowance -= block->size;
    return true;
}

bool archive_input_read(struct archive_input *input, struct member_place archive,
                        struct listed_file *file) {
    struct source source;
    input->member = (struct member_stream){.name = file->name, .size = file->size};
    member_read_listed(input->reading, archive, file,
                       source_of_stream(&source, input_next_block, input));
    source_close(&source);
    file->size = offset_max(file->size, input->member.given);
    return !input->is_dead;
}
