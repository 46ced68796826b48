#include "binary/format/byte_source.h"

#include <stdlib.h>
#include <string.h>

/* Hopping from header to header is the common case, and a small read serves it best. */
enum { SMALLEST_READ = 2048 };
/* What fseek reaches on every system. */
enum { SPILL_LIMIT = INT32_MAX };

struct region source_of_file(struct source *source, const struct file *file) {
    *source = (struct source){.file = file, .size = file->size};
    return (struct region){source, 0, file->size};
}

struct region source_of_memory(struct source *source, struct view bytes) {
    *source = (struct source){.pending = bytes, .size = bytes.size};
    return (struct region){source, 0, bytes.size};
}

struct region source_of_stream(struct source *source, stream_next next, void *context) {
    *source = (struct source){.next = next,
                              .context = context,
                              .size = SIZE_UNKNOWN,
                              .pinned = SIZE_UNKNOWN,
                              .spill.start = SIZE_UNKNOWN};
    return (struct region){source, 0, SIZE_UNKNOWN};
}

static void spill_close(struct source *source) {
    if (source->spill.file)
        fclose(source->spill.file);
    free(source->spill.bytes);
    memset(&source->spill, 0, sizeof source->spill);
    source->spill.start = SIZE_UNKNOWN;
}

/* `bytes` begin at `offset`, and are about to be discarded. */
static void spill_write(struct source *source, uint64_t offset, struct view bytes) {
    if (!source->next || offset + bytes.size <= source->spill.start)
        return;
    bytes = view_slice(bytes, source->spill.start - offset_min(offset, source->spill.start),
                       UINT64_MAX);
    if (!source->spill.file)
        source->spill.file = tmpfile();
    if (!source->spill.file || source->spill.end - source->spill.start + bytes.size > SPILL_LIMIT ||
        fseek(source->spill.file, 0, SEEK_END) ||
        fwrite(bytes.data, 1, bytes.size, source->spill.file) != bytes.size)
        spill_close(source);
    else
        source->spill.end += bytes.size;
}

/* Bytes that begin in the spill, and may go on in the window. */
static struct view spill_view(struct source *source, uint64_t start, uint64_t end) {
    end = offset_min(end, source->window_start + source->filled);
    if (start < source->spill.bytes_start ||
        end > source->spill.bytes_start + source->spill.filled) {
        size_t size = (size_t)(end - start);
        size_t spilled = (size_t)(offset_min(end, source->spill.end) - start);
        if (size > source->spill.capacity) {
            free(source->spill.bytes);
            source->spill.bytes = malloc(size);
            source->spill.capacity = source->spill.bytes ? size : 0;
        }
        source->spill.filled = 0;
        if (!source->spill.bytes ||
            fseek(source->spill.file, (long)(start - source->spill.start), SEEK_SET) ||
            fread(source->spill.bytes, 1, spilled, source->spill.file) != spilled) {
            source->failed = !FAIL(&source->error, "cannot read a temporary file back");
            return (struct view){0};
        }
        if (size > spilled)
            memcpy(source->spill.bytes + spilled, source->window, size - spilled);
        source->spill.bytes_start = start;
        source->spill.filled = size;
    }
    return view_slice((struct view){source->spill.bytes, source->spill.filled},
                      start - source->spill.bytes_start, end - start);
}

static bool spill_has(const struct source *source, uint64_t offset) {
    return source->spill.file && offset >= source->spill.start && offset < source->spill.end;
}

void source_close(struct source *source) {
    spill_close(source);
    free(source->window);
    source->window = NULL;
}

/* The window is not in an arena, which would keep each smaller one that it outgrew. */
static bool window_reserve(struct source *source, size_t size) {
    if (size <= source->capacity)
        return true;
    size_t capacity = (size_t)offset_min(size + size / 2, SOURCE_WINDOW_LIMIT);
    unsigned char *larger = realloc(source->window, capacity);
    if (!larger)
        return FAIL(&source->error, "out of memory");
    source->window = larger;
    source->capacity = capacity;
    return true;
}

static bool window_fill_from_file(struct source *source, uint64_t start, uint64_t end) {
    size_t size = (size_t)offset_min(offset_max(end - start, SMALLEST_READ), source->size - start);
    source->window_start = start;
    source->filled = size;
    return window_reserve(source, size) &&
           file_read_at(source->file, start, source->window, size, &source->error);
}

/* Takes up to `size` bytes that follow the window; none only at the end. */
static bool stream_take(struct source *source, uint64_t size, struct view *taken) {
    if (!source->pending.size && source->size == SIZE_UNKNOWN) {
        if (!source->next(source->context, &source->pending, &source->error))
            return false;
        if (!source->pending.size)
            source->size = source->window_start + source->filled;
    }
    *taken = view_slice(source->pending, 0, size);
    source->pending = view_slice(source->pending, taken->size, UINT64_MAX);
    return true;
}

static uint64_t stream_kept_from(const struct source *source) {
    return offset_max(source->window_start, offset_min(source->released, source->pinned));
}

static bool stream_drop_before(struct source *source, uint64_t offset) {
    size_t dropped = (size_t)offset_min(offset - source->window_start, source->filled);
    spill_write(source, source->window_start, (struct view){source->window, dropped});
    source->filled -= dropped;
    source->window_start += dropped;
    if (source->filled)
        memmove(source->window, source->window + dropped, source->filled);
    while (source->window_start < offset && source->window_start < source->size) {
        struct view skipped;
        if (!stream_take(source, offset - source->window_start, &skipped))
            return false;
        spill_write(source, source->window_start, skipped);
        source->window_start += skipped.size;
    }
    return true;
}

static bool window_fill_from_stream(struct source *source, uint64_t start, uint64_t end) {
    uint64_t keep = offset_min(start, stream_kept_from(source));
    if (end - keep > SOURCE_WINDOW_LIMIT)
        keep = start;
    /* Moving no more than is dropped keeps the cost linear. */
    bool worth_moving = keep - source->window_start >= source->filled / 2;
    if ((worth_moving || end - source->window_start > SOURCE_WINDOW_LIMIT) &&
        !stream_drop_before(source, keep))
        return false;
    while (source->window_start + source->filled < offset_min(end, source->size)) {
        struct view taken;
        if (!stream_take(source, end - source->window_start - source->filled, &taken) ||
            !window_reserve(source, source->filled + taken.size))
            return false;
        if (taken.size)
            memcpy(source->window + source->filled, taken.data, taken.size);
        source->filled += taken.size;
    }
    return true;
}

struct region region_slice(struct region region, uint64_t offset, uint64_t size) {
    offset = offset_min(offset, region.size);
    return (struct region){region.source, region.start + offset,
                           offset_min(size, region.size - offset)};
}

struct view region_view(struct region region, uint64_t offset, uint64_t size) {
    struct source *source = region.source;
    struct region wanted = region_slice(region, offset, offset_min(size, SOURCE_WINDOW_LIMIT));
    if (!source->file && !source->next)
        return view_slice(source->pending, wanted.start, wanted.size);

    uint64_t end = offset_min(wanted.start + wanted.size, source->size);
    bool behind = wanted.start < source->window_start;
    if (!source->failed && wanted.start < end && spill_has(source, wanted.start))
        return spill_view(source, wanted.start, end);
    if (source->failed || wanted.start >= end || (behind && source->next))
        return (struct view){0};
    if (behind || end > source->window_start + source->filled)
        source->failed = !(source->file ? window_fill_from_file(source, wanted.start, end)
                                        : window_fill_from_stream(source, wanted.start, end));
    if (source->failed)
        return (struct view){0};
    return view_slice((struct view){source->window, source->filled},
                      wanted.start - source->window_start, wanted.size);
}

bool region_reaches(struct region region, uint64_t size) {
    const struct source *source = region.source;
    if (size > region.size)
        return false;
    if (source->size != SIZE_UNKNOWN)
        return region.start + size <= source->size;
    return !size || region.start + size <= source->window_start + source->filled ||
           region_view(region, size - 1, 1).size;
}

bool region_is_stream(struct region region) {
    return region.source->next != NULL;
}

void region_release(struct region region, uint64_t before) {
    region.source->released = region_slice(region, before, 0).start;
}

void region_pin(struct region region, uint64_t from) {
    region.source->pinned = offset_add(region.start, from);
}

void region_spill(struct region region, uint64_t from) {
    struct source *source = region.source;
    spill_close(source);
    if (from != SIZE_UNKNOWN)
        source->spill.start = source->spill.end =
            offset_max(offset_add(region.start, from), source->window_start);
}

void region_finish(struct region region) {
    struct source *source = region.source;
    source->failed = source->failed || !stream_drop_before(source, UINT64_MAX);
}

bool region_is_near(struct region region, uint64_t offset, uint64_t size) {
    if (!region_is_stream(region))
        return true;
    struct region wanted = region_slice(region, offset, size);
    uint64_t kept = stream_kept_from(region.source);
    return (wanted.start >= region.source->window_start ||
            spill_has(region.source, wanted.start)) &&
           wanted.start + wanted.size <= offset_add(kept, SOURCE_WINDOW_LIMIT);
}
