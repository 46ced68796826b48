#include "binary/package/full/compression.h"

#include "binary/package/full/cursor.h"
#include "binary/package/full/decoder.h"

enum { ZSTD_FRAME = 0xFD2FB528u >> 4, ZSTD_SKIPPABLE_FRAME = 0x184D2A50u >> 4 };

struct unpacking {
    struct member_reading *reading;
    struct decoder *decoder;
};

static bool unpacking_next(void *context, struct view *block, struct error *error) {
    struct unpacking *unpacking = context;
    if (!decoder_next(unpacking->decoder, block, error) ||
        !member_has_room(unpacking->reading, block->size, error))
        return false;
    unpacking->reading->allowance -= block->size;
    return true;
}

void compression_read(struct member_reading *reading, struct member_place place,
                      enum file_format format, struct region bytes,
                      struct file_contents *contents) {
    uint32_t magic = view_u32(region_view(bytes, 0, 4), 0) >> 4;
    enum decoder_kind kind = format == FILE_FORMAT_GZIP                             ? DECODER_GZIP
                             : magic == ZSTD_FRAME || magic == ZSTD_SKIPPABLE_FRAME ? DECODER_ZSTD
                                                                                    : DECODER_OTHER;
    struct byte_cursor cursor = {.bytes = bytes, .reading = reading, .name = place.name};
    struct unpacking unpacking = {reading, decoder_open(kind, cursor_next, &cursor)};
    if (!unpacking.decoder) {
        contents_fail(reading->arena, contents, OBSTACLE_FILE, "out of memory");
        return;
    }
    struct source source;
    place.nesting++;
    member_read(reading, place, source_of_stream(&source, unpacking_next, &unpacking), contents);
    source_close(&source);
    decoder_close(unpacking.decoder);
}
