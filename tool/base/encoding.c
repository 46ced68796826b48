#include "base/encoding.h"

#include <string.h>

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_BITS = 10 };
enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* U+FFFD where there is none, or only half of one. */
static unsigned utf16_unit(struct span text, size_t at, bool is_big_endian) {
    if (at + 2 > text.length)
        return REPLACEMENT_CHARACTER;
    unsigned first = (unsigned char)text.data[at], second = (unsigned char)text.data[at + 1];
    return is_big_endian ? first << 8 | second : second << 8 | first;
}

static bool utf16_is(unsigned unit, unsigned surrogate) {
    return unit >> SURROGATE_BITS == surrogate >> SURROGATE_BITS;
}

struct span encoding_to_utf8(struct arena *arena, struct span text) {
    bool is_big_endian = span_take_prefix(&text, "\xFE\xFF");
    if (!is_big_endian && !span_take_prefix(&text, "\xFF\xFE")) {
        if (span_take_prefix(&text, "\xEF\xBB\xBF") || text.length < 2 ||
            !text.data[0] == !text.data[1])
            return text;
        is_big_endian = !text.data[0];
    }
    char *bytes = arena_allocate(arena, text.length / 2 + 2, 3);
    size_t length = 0;
    for (size_t at = 0; at < text.length; at += 2) {
        unsigned point = utf16_unit(text, at, is_big_endian);
        unsigned next = utf16_unit(text, at + 2, is_big_endian);
        if (utf16_is(point, HIGH_SURROGATE) && utf16_is(next, LOW_SURROGATE)) {
            point = 0x10000 + ((point - HIGH_SURROGATE) << SURROGATE_BITS) + (next - LOW_SURROGATE);
            at += 2;
        } else if (utf16_is(point, HIGH_SURROGATE) || utf16_is(point, LOW_SURROGATE)) {
            point = REPLACEMENT_CHARACTER;
        }
        length += utf8_write(bytes + length, point);
    }
    return (struct span){bytes, length};
}

struct span encoding_mend_line_ends(struct arena *arena, struct span text) {
    char *copy = NULL;
    for (struct span rest = text; span_skip_past(&rest, "\r");) {
        size_t first = text.length - rest.length - 1;
        while (span_take_prefix(&rest, "\r")) /* a terminal makes CR CR LF of CR LF */
            continue;
        if (span_take_prefix(&rest, "\n"))
            continue;
        copy = copy ? copy : span_copy(arena, text);
        memset(copy + first, '\n', text.length - rest.length - first);
    }
    return copy ? (struct span){copy, text.length} : text;
}
