/* Strings: borrowed spans, a growing buffer, and text that is safe to show. */
#ifndef ARCHPOLICY_BASE_TEXT_H
#define ARCHPOLICY_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index)
#endif

/* Borrowed characters, not NUL-terminated. */
struct span {
    const char *data;
    size_t length;
};

struct spans {
    struct span *items;
    size_t count, capacity;
};

struct strings {
    const char **items;
    size_t count, capacity;
};

/* Starts as {.arena = arena}. */
struct buffer {
    struct arena *arena;
    char *data;
    size_t length, capacity;
};

#define WHITESPACE " \t\r\n"

/* ASCII only, whatever the locale. */
static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}
static inline bool is_letter(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}
/* False for NUL, unlike strchr. */
static inline bool is_one_of(char c, const char *set) {
    while (*set && *set != c)
        set++;
    return *set != '\0';
}

struct span span_of(const char *text);
/* The characters from `start` up to `end`, both clamped to the span. */
struct span span_slice(struct span span, size_t start, size_t end);
/* Without the characters of `set` at either end. */
struct span span_trim(struct span span, const char *set);
bool span_same(struct span a, struct span b);
bool span_same_any_case(struct span a, struct span b);
/* In the order of strcmp. */
int span_compare(struct span a, struct span b);
bool span_equals(struct span span, const char *text);
bool span_equals_any_case(struct span span, const char *text);
/* The offset of the first `text`, or SIZE_MAX. */
size_t span_find(struct span span, const char *text);
bool span_contains(struct span span, const char *text);
/* Whether `text` is one of the space-separated `words`, in any case. */
bool span_is_among(struct span text, const char *words);
/* Whether `text` holds one of the space-separated `words`, in any case. */
bool span_contains_any(struct span text, const char *words);
bool span_has_digit(struct span text);
/* Each removes what it names from the span and returns true, or leaves the span alone. */
bool span_take_prefix(struct span *span, const char *prefix);
bool span_take_prefix_any_case(struct span *span, const char *prefix);
bool span_take_suffix(struct span *span, const char *suffix);
bool span_take_number(struct span *span, int *number); /* up to nine digits */
/* Moves the next non-empty run between `separators` from `rest` to `word`. */
bool span_take_word(struct span *rest, const char *separators, struct span *word);
/* The next line, which may be empty, without its "\n" or "\r\n". */
struct span span_take_line(struct span *rest);
/* Removes all up to the end of the first `mark`. With no such mark it is false, and leaves nothing.
 */
bool span_skip_past(struct span *rest, const char *mark);
/* A NUL-terminated copy. */
char *span_copy(struct arena *arena, struct span span);

void buffer_append(struct buffer *buffer, struct span text);
void buffer_add(struct buffer *buffer, const char *text);
/* Adds `separator` first, unless the buffer is empty. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* The content, NUL-terminated; never NULL. */
const char *buffer_text(const struct buffer *buffer);

char *text_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2);
char *text_format_list(struct arena *arena, const char *format, va_list arguments);
/* "a", "a and b", "a, b and c", with `conjunction` for "and". */
const char *text_enumerate(struct arena *arena, const struct strings *words,
                           const char *conjunction);
/* "1 fatbin", "2 fatbins" */
const char *text_counted(struct arena *arena, uint64_t count, const char *noun);

void strings_sort(struct strings *strings);
/* Puts "N more `nouns`" in place of all after the first `most`, if there are several. */
void strings_abridge(struct arena *arena, struct strings *strings, size_t most, const char *nouns);

/* The length of the valid UTF-8 character that `text` starts with, or 0. */
size_t utf8_decode(struct span text, unsigned *code_point);
/* Writes up to four bytes, and returns how many. A surrogate is written like any other. */
size_t utf8_write(char *bytes, unsigned point);
/* Valid UTF-8. Control characters, direction overrides, stray bytes and the start of a command for
 * a CI service become \xNN. */
const char *text_printable(struct arena *arena, struct span text);
/* text_printable, cut to a length that suits a message. A character that cannot be seen, or passes
 * for an ASCII one, is written as <U+00A0>. */
const char *text_excerpt(struct arena *arena, struct span text);
/* Edits between two words, ignoring case; only their first 63 characters count. */
size_t text_distance(struct span a, struct span b);

/* The first of the known names that is fewest edits from a typed one. Starts as {.typed = name}. */
struct nearest_name {
    struct span typed;
    const char *name; /* NULL until one is offered */
    size_t distance;
};
void nearest_offer(struct nearest_name *nearest, const char *known);

#endif
