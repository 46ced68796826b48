#include "document/source.h"

#include <string.h>

static unsigned unit_at(struct span bytes, size_t at, enum encoding encoding) {
    unsigned first = (unsigned char)bytes.data[at], second = (unsigned char)bytes.data[at + 1];
    return encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

/* A lone surrogate is written like any other code point, so that encoding restores it. */
static struct span from_utf16(struct arena *arena, struct span bytes, enum encoding encoding) {
    char *text = arena_allocate(arena, bytes.length / 2 + 1, 3);
    size_t length = 0;
    for (size_t at = 0; at < bytes.length; at += 2) {
        unsigned c = unit_at(bytes, at, encoding);
        unsigned next = at + 2 < bytes.length ? unit_at(bytes, at + 2, encoding) : 0;
        if ((c & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            c = 0x10000 + ((c & 0x3FF) << 10) + (next & 0x3FF);
            at += 2;
        }
        length += utf8_write(text + length, c);
    }
    return (struct span){text, length};
}

static void add_unit(struct buffer *bytes, unsigned unit, enum encoding encoding) {
    bool big = encoding == ENCODING_UTF16_BIG;
    char pair[2] = {(char)(big ? unit >> 8 : unit), (char)(big ? unit : unit >> 8)};
    buffer_append(bytes, (struct span){pair, 2});
}

static void add_utf16(struct buffer *bytes, struct span text, enum encoding encoding) {
    for (size_t at = 0; at < text.length;) {
        unsigned c = (unsigned char)text.data[at++];
        unsigned following = c < 0x80 ? 0 : c < 0xE0 ? 1 : c < 0xF0 ? 2 : 3;
        c &= following ? 0x3Fu >> following : 0x7Fu;
        for (; following && at < text.length; following--)
            c = c << 6 | ((unsigned char)text.data[at++] & 0x3Fu);
        if (c >= 0x10000)
            add_unit(bytes, 0xD800 | (c - 0x10000) >> 10, encoding);
        add_unit(bytes, c >= 0x10000 ? 0xDC00 | (c & 0x3FF) : c, encoding);
    }
}

bool source_decode(struct arena *arena, struct span bytes, struct source_text *source) {
    *source = (struct source_text){.text = bytes};
    /* Without a mark, UTF-16 shows in the zero bytes of its first two characters. */
    bool is_little = bytes.length >= 4 && !bytes.data[1] && !bytes.data[3];
    bool is_big = bytes.length >= 4 && !bytes.data[0] && !bytes.data[2];
    if (span_take_prefix(&source->text, "\xFF\xFE") || is_little)
        source->encoding = ENCODING_UTF16_LITTLE;
    else if (span_take_prefix(&source->text, "\xFE\xFF") || is_big)
        source->encoding = ENCODING_UTF16_BIG;
    else
        span_take_prefix(&source->text, "\xEF\xBB\xBF");
    source->byte_order_mark = span_slice(bytes, 0, bytes.length - source->text.length);
    if (source->encoding != ENCODING_BYTES) {
        if (source->text.length % 2)
            return false;
        source->text = from_utf16(arena, source->text, source->encoding);
    }
    return !source->text.length || !memchr(source->text.data, '\0', source->text.length);
}

struct span source_encode(struct arena *arena, const struct source_text *source, struct span text) {
    struct buffer bytes = {.arena = arena};
    buffer_append(&bytes, source->byte_order_mark);
    if (source->encoding == ENCODING_BYTES)
        buffer_append(&bytes, text);
    else
        add_utf16(&bytes, text, source->encoding);
    return (struct span){bytes.data, bytes.length};
}

struct traced source_traced(struct arena *arena, struct source_text *source) {
    struct span text = source->text;
    char *data = arena_allocate(arena, text.length + 1, 1);
    struct origin *origins = arena_allocate(arena, text.length + 1, sizeof *origins);
    size_t length = 0;
    source->lines.items = NULL;
    source->lines.count = source->lines.capacity = 0;
    *PUSH(arena, &source->lines) = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        origins[length].offset = source->base + (uint32_t)at;
        if (c == '\r' || c == '\n') {
            if (c == '\r' && at + 1 < text.length && text.data[at + 1] == '\n')
                at++;
            c = '\n';
            *PUSH(arena, &source->lines) = (uint32_t)at + 1;
        } else if ((unsigned char)c < ' ' && c != '\t') {
            c = ' ';
        }
        data[length++] = c;
    }
    return (struct traced){data, origins, length};
}

size_t source_line_at(const struct source_text *source, uint32_t offset) {
    size_t low = 0, high = source->lines.count;
    offset = offset < source->base ? 0 : offset - source->base;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (source->lines.items[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low + 1;
}

struct position source_position(const struct source_text *source, uint32_t offset) {
    size_t line = source_line_at(source, offset);
    struct span before = span_slice(source->text, source->lines.items[line - 1],
                                    offset < source->base ? 0 : offset - source->base);
    /* Only the start of a line is counted in characters. A minified file is one long line, and
     * counting all of it for each finding would take quadratic time. */
    struct span counted = span_slice(before, 0, 4096);
    size_t column = 1 + before.length;
    for (size_t i = 0; i < counted.length; i++)
        column -= ((unsigned char)counted.data[i] & 0xC0) == 0x80;
    return (struct position){line, column};
}

struct span source_slice(const struct source_text *source, uint32_t start, uint32_t end) {
    return span_slice(source->text, start - source->base, end - source->base);
}

struct span source_line(const struct source_text *source, size_t line) {
    if (line == 0 || line > source->lines.count)
        return span_of("");
    size_t end = line < source->lines.count ? source->lines.items[line] : source->text.length;
    return span_trim(span_slice(source->text, source->lines.items[line - 1], end), "\r\n");
}
