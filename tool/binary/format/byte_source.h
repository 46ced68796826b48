/* Bytes to read, from a file, from memory or from a stream that cannot go back. All three look
 * alike to the format readers, so a member of a package is read by the same code as a file. */
#ifndef ARCHPOLICY_BINARY_FORMAT_BYTE_SOURCE_H
#define ARCHPOLICY_BINARY_FORMAT_BYTE_SOURCE_H

#include "base/file.h"
#include "base/view.h"

#include <stdio.h>

#define SIZE_UNKNOWN UINT64_MAX

/* The most of a source that is held in memory, and so the largest view. */
enum { SOURCE_WINDOW_LIMIT = 20 * 1024 * 1024 };

/* Gives a stream's next block, good until the next call; an empty one at the end. */
typedef bool (*stream_next)(void *context, struct view *block, struct error *error);

struct source {
    bool failed; /* a read failed: `error` says why, and every later view is empty */
    struct error error;

    /* The rest is private. */
    const struct file *file;
    stream_next next;
    void *context;
    struct view pending; /* what is left of the stream's block, or all of a source in memory */
    uint64_t size;
    unsigned char *window;
    size_t capacity, filled;
    uint64_t window_start;
    uint64_t released, pinned; /* see region_release and region_pin */
    struct {
        FILE *file;
        uint64_t start, end; /* of the bytes that it has; `start` is SIZE_UNKNOWN for none */
        unsigned char *bytes;
        uint64_t bytes_start; /* of those that were last read back */
        size_t filled, capacity;
    } spill;
};

/* A part of a source. Offsets count from its start. */
struct region {
    struct source *source;
    uint64_t start, size; /* the size is an upper bound: the source may end sooner */
};

/* Each sets up `source` and returns the whole of it. */
struct region source_of_file(struct source *source, const struct file *file);
struct region source_of_memory(struct source *source, struct view bytes);
struct region source_of_stream(struct source *source, stream_next next, void *context);
void source_close(struct source *source);

struct region region_slice(struct region region, uint64_t offset, uint64_t size);
/* Up to `size` bytes, good until the source is next used. The view is short where the region ends,
 * and empty for bytes that a stream has already discarded. */
struct view region_view(struct region region, uint64_t offset, uint64_t size);
/* Whether the region has at least `size` bytes. Reads a stream that far. */
bool region_reaches(struct region region, uint64_t size);

/* Whether the bytes come from a stream, which cannot go back beyond its window. */
bool region_is_stream(struct region region);
/* Lets a stream discard the bytes before this offset, unless they are pinned. */
void region_release(struct region region, uint64_t before);
/* Makes a stream keep the bytes from this offset on, as long as they fit its window. */
void region_pin(struct region region, uint64_t from); /* SIZE_UNKNOWN removes the pin */
/* From this offset on, what a stream would discard is written to an unnamed temporary file, and can
 * still be viewed. SIZE_UNKNOWN ends that. If no such file can be made, the bytes are discarded. */
void region_spill(struct region region, uint64_t from);
/* Reads a stream to its end, keeping nothing. */
void region_finish(struct region region);
/* Whether these bytes can be viewed without losing any that are kept. */
bool region_is_near(struct region region, uint64_t offset, uint64_t size);

#endif
