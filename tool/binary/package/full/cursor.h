/* Hands out a region block by block, as libarchive and the decompressors want it. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_CURSOR_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_CURSOR_H

#include "binary/package/member.h"

/* Starts as {.bytes = bytes}. */
struct byte_cursor {
    struct region bytes;
    uint64_t position;
    /* If set, it is told how far a file has been read; for progress. */
    struct member_reading *reading;
    const char *name;
    size_t block_size; /* private */
};

/* A stream_next whose context is a byte_cursor. */
bool cursor_next(void *context, struct view *block, struct error *error);
/* Only a stream cannot go back. */
void cursor_seek(struct byte_cursor *cursor, uint64_t position);

#endif
