#include "base/view.h"

#include <string.h>

struct view view_slice(struct view view, uint64_t offset, uint64_t size) {
    if (offset >= view.size)
        return (struct view){0};
    return (struct view){view.data + offset, (size_t)offset_min(size, view.size - offset)};
}

uint64_t view_number(struct view view, uint64_t offset, size_t width) {
    if (offset > view.size || width > view.size - offset)
        return 0;
    uint64_t number = 0;
    while (width--)
        number = number << 8 | view.data[offset + width];
    return number;
}

uint8_t view_u8(struct view view, uint64_t offset) {
    return (uint8_t)view_number(view, offset, 1);
}

uint16_t view_u16(struct view view, uint64_t offset) {
    return (uint16_t)view_number(view, offset, 2);
}

uint32_t view_u32(struct view view, uint64_t offset) {
    return (uint32_t)view_number(view, offset, 4);
}

uint64_t view_u64(struct view view, uint64_t offset) {
    return view_number(view, offset, 8);
}

bool view_matches(struct view view, uint64_t offset, const char *text) {
    return span_equals(view_text(view_slice(view, offset, strlen(text))), text);
}

size_t view_find(struct view view, size_t offset, unsigned char byte) {
    if (offset >= view.size)
        return view.size;
    const unsigned char *found = memchr(view.data + offset, byte, view.size - offset);
    return found ? (size_t)(found - view.data) : view.size;
}

size_t view_count_zeros(struct view view) {
    size_t count = 0;
    while (count < view.size && view.data[count] == 0)
        count++;
    return count;
}

struct span view_text(struct view view) {
    return (struct span){(const char *)view.data, view.size};
}

struct span view_string(struct view view, uint64_t offset) {
    struct view rest = view_slice(view, offset, UINT64_MAX);
    return view_text(view_slice(rest, 0, view_find(rest, 0, 0)));
}
