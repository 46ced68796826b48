/* Untrusted bytes. Nothing here reads outside the view: a number that does not fit reads as 0. */
#ifndef ARCHPOLICY_BASE_VIEW_H
#define ARCHPOLICY_BASE_VIEW_H

#include "base/text.h"

#include <stdint.h>

struct view {
    const unsigned char *data;
    size_t size;
};

/* At most `size` bytes from `offset`. */
struct view view_slice(struct view view, uint64_t offset, uint64_t size);
/* The little-endian number in `width` bytes, up to 8. */
uint64_t view_number(struct view view, uint64_t offset, size_t width);
uint8_t view_u8(struct view view, uint64_t offset);
uint16_t view_u16(struct view view, uint64_t offset);
uint32_t view_u32(struct view view, uint64_t offset);
uint64_t view_u64(struct view view, uint64_t offset);
/* Whether the characters of `text` stand at `offset`. */
bool view_matches(struct view view, uint64_t offset, const char *text);
/* The offset of the first `byte` at or after `offset`, or the view's size. */
size_t view_find(struct view view, size_t offset, unsigned char byte);
/* How many zero bytes the view starts with. */
size_t view_count_zeros(struct view view);
struct span view_text(struct view view);
/* The characters from `offset` up to a NUL or the end. */
struct span view_string(struct view view, uint64_t offset);

/* Arithmetic on untrusted offsets. A sum that would wrap is UINT64_MAX, which no file reaches. */
static inline uint64_t offset_add(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}
static inline uint64_t offset_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}
static inline uint64_t offset_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
