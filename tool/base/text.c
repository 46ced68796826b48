#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

struct span span_of(const char *text) {
    return (struct span){text, strlen(text)};
}

struct span span_slice(struct span span, size_t start, size_t end) {
    if (end > span.length)
        end = span.length;
    if (start > end)
        start = end;
    return (struct span){start ? span.data + start : span.data, end - start};
}

struct span span_trim(struct span span, const char *set) {
    size_t start = 0, end = span.length;
    while (start < end && is_one_of(span.data[start], set))
        start++;
    while (end > start && is_one_of(span.data[end - 1], set))
        end--;
    return span_slice(span, start, end);
}

bool span_same(struct span a, struct span b) {
    return a.length == b.length && (!a.length || !memcmp(a.data, b.data, a.length));
}

bool span_same_any_case(struct span a, struct span b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (to_lower(a.data[i]) != to_lower(b.data[i]))
            return false;
    return true;
}

int span_compare(struct span a, struct span b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool span_equals(struct span span, const char *text) {
    return span.length == strlen(text) && (!span.length || !memcmp(span.data, text, span.length));
}

bool span_equals_any_case(struct span span, const char *text) {
    return span_take_prefix_any_case(&span, text) && span.length == 0;
}

size_t span_find(struct span span, const char *text) {
    size_t length = strlen(text);
    if (length == 0)
        return 0;
    for (size_t at = 0; at + length <= span.length; at++) {
        const char *first = memchr(span.data + at, text[0], span.length - length - at + 1);
        if (!first)
            break;
        at = (size_t)(first - span.data);
        if (!memcmp(first, text, length))
            return at;
    }
    return SIZE_MAX;
}

bool span_contains(struct span span, const char *text) {
    return span_find(span, text) != SIZE_MAX;
}

/* Moves past the next of the space-separated `words`. */
static struct span next_listed(const char **words) {
    const char *start = *words, *end = start;
    while (*end && *end != ' ')
        end++;
    *words = *end ? end + 1 : end;
    return (struct span){start, (size_t)(end - start)};
}

bool span_is_among(struct span text, const char *words) {
    if (text.length == 0)
        return false;
    char first = (char)(text.data[0] | 0x20);
    while (*words) {
        bool may_match = (*words | 0x20) == first;
        struct span word = next_listed(&words);
        if (may_match && span_same_any_case(text, word))
            return true;
    }
    return false;
}

/* One of 64 bits for a character, the same in either case. A word can be in a text only if the text
 * has all its bits, which rules out most words at once. */
static uint64_t character_kind(char c) {
    return (uint64_t)1 << ((c | 0x20) & 0x1F) << (c & 0x40 ? 32 : 0);
}

bool span_contains_any(struct span text, const char *words) {
    uint64_t kinds = 0;
    for (size_t at = 0; at < text.length; at++)
        kinds |= character_kind(text.data[at]);
    while (*words) {
        const char *start = words;
        uint64_t wanted = 0;
        for (; *words && *words != ' '; words++)
            wanted |= character_kind(*words);
        struct span word = {start, (size_t)(words - start)};
        char first = (char)(*start | 0x20), last = (char)(words[-1] | 0x20);
        words += *words == ' ';
        for (size_t at = 0; !(wanted & ~kinds) && at + word.length <= text.length; at++)
            if (((text.data[at] | 0x20) == first) &
                    ((text.data[at + word.length - 1] | 0x20) == last) &&
                span_same_any_case((struct span){text.data + at, word.length}, word))
                return true;
    }
    return false;
}

bool span_has_digit(struct span text) {
    for (size_t i = 0; i < text.length; i++)
        if (is_digit(text.data[i]))
            return true;
    return false;
}

bool span_take_prefix(struct span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (!span_equals(span_slice(*span, 0, length), prefix))
        return false;
    *span = span_slice(*span, length, SIZE_MAX);
    return true;
}

bool span_take_prefix_any_case(struct span *span, const char *prefix) {
    size_t length = 0;
    for (; prefix[length]; length++)
        if (length == span->length || to_lower(span->data[length]) != to_lower(prefix[length]))
            return false;
    *span = span_slice(*span, length, SIZE_MAX);
    return true;
}

bool span_take_suffix(struct span *span, const char *suffix) {
    size_t length = strlen(suffix);
    if (length > span->length ||
        !span_equals(span_slice(*span, span->length - length, SIZE_MAX), suffix))
        return false;
    span->length -= length;
    return true;
}

bool span_take_number(struct span *span, int *number) {
    size_t digits = 0;
    int value = 0;
    for (; digits < span->length && is_digit(span->data[digits]); digits++) {
        if (digits == 9)
            return false;
        value = value * 10 + (span->data[digits] - '0');
    }
    if (digits == 0)
        return false;
    *number = value;
    *span = span_slice(*span, digits, SIZE_MAX);
    return true;
}

bool span_take_word(struct span *rest, const char *separators, struct span *word) {
    size_t start = 0;
    while (start < rest->length && is_one_of(rest->data[start], separators))
        start++;
    size_t end = start;
    while (end < rest->length && !is_one_of(rest->data[end], separators))
        end++;
    *word = span_slice(*rest, start, end);
    *rest = span_slice(*rest, end, SIZE_MAX);
    return word->length > 0;
}

struct span span_take_line(struct span *rest) {
    struct span line = span_slice(*rest, 0, span_find(*rest, "\n"));
    *rest = span_slice(*rest, line.length + 1, SIZE_MAX);
    span_take_suffix(&line, "\r");
    return line;
}

bool span_skip_past(struct span *rest, const char *mark) {
    *rest = span_slice(*rest, span_find(*rest, mark), SIZE_MAX);
    return span_take_prefix(rest, mark);
}

char *span_copy(struct arena *arena, struct span span) {
    char *copy = arena_allocate(arena, span.length + 1, 1);
    if (span.length)
        memcpy(copy, span.data, span.length);
    return copy;
}

/* Makes room for `length` more characters and a NUL, and returns where they go. */
static char *buffer_reserve(struct buffer *buffer, size_t length) {
    if (!buffer->data || buffer->capacity - buffer->length <= length) {
        buffer->capacity = buffer->length * 2 + length + 32;
        char *larger = arena_allocate(buffer->arena, buffer->capacity, 1);
        if (buffer->data)
            memcpy(larger, buffer->data, buffer->length);
        buffer->data = larger;
    }
    return buffer->data + buffer->length;
}

void buffer_append(struct buffer *buffer, struct span text) {
    char *end = buffer_reserve(buffer, text.length);
    if (text.length)
        memcpy(end, text.data, text.length);
    end[text.length] = '\0';
    buffer->length += text.length;
}

void buffer_add(struct buffer *buffer, const char *text) {
    buffer_append(buffer, span_of(text));
}

void buffer_join(struct buffer *buffer, const char *separator, const char *text) {
    if (buffer->length)
        buffer_add(buffer, separator);
    buffer_add(buffer, text);
}

static void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int measured = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t length = measured > 0 ? (size_t)measured : 0;
    vsnprintf(buffer_reserve(buffer, length), length + 1, format, arguments);
    buffer->length += length;
}

void buffer_format(struct buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_text(const struct buffer *buffer) {
    return buffer->length ? buffer->data : "";
}

char *text_format_list(struct arena *arena, const char *format, va_list arguments) {
    struct buffer buffer = {.arena = arena};
    buffer_format_list(&buffer, format, arguments);
    return buffer.data;
}

char *text_format(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *text_enumerate(struct arena *arena, const struct strings *words,
                           const char *conjunction) {
    struct buffer text = {.arena = arena};
    const char *last = text_format(arena, " %s ", conjunction);
    for (size_t i = 0; i < words->count; i++)
        buffer_join(&text, i + 1 == words->count ? last : ", ", words->items[i]);
    return buffer_text(&text);
}

const char *text_counted(struct arena *arena, uint64_t count, const char *noun) {
    return text_format(arena, "%llu %s%s", (unsigned long long)count, noun, count == 1 ? "" : "s");
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *strings) {
    SORT(strings, compare_strings);
}

void strings_abridge(struct arena *arena, struct strings *strings, size_t most, const char *nouns) {
    if (strings->count <= most + 1)
        return;
    strings->items[most] = text_format(arena, "%zu more %s", strings->count - most, nouns);
    strings->count = most + 1;
}

size_t utf8_decode(struct span text, unsigned *code_point) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text.length == 0)
        return 0;
    unsigned lead = (unsigned char)text.data[0];
    size_t length = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length == 0 || length > text.length || lead > 0xF4)
        return 0;
    unsigned value = length == 1 ? lead : lead & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        unsigned byte = (unsigned char)text.data[i];
        if ((byte & 0xC0) != 0x80)
            return 0;
        value = value << 6 | (byte & 0x3F);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
        return 0;
    *code_point = value;
    return length;
}

size_t utf8_write(char *bytes, unsigned point) {
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    for (size_t i = more; i; i--, point >>= 6)
        bytes[i] = (char)(0x80 | (point & 0x3F));
    bytes[0] = (char)(leads[more] | point);
    return more + 1;
}

static bool is_control(unsigned c) {
    return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

/* CI services obey a line that starts with `::`, or has `##[` or `##vso[` anywhere. */
static bool starts_ci_command(struct span text, bool may_start_line) {
    return (may_start_line && span_take_prefix(&text, "::")) || span_take_prefix(&text, "##[") ||
           span_take_prefix_any_case(&text, "##vso[");
}

const char *text_printable(struct arena *arena, struct span text) {
    struct buffer safe = {.arena = arena};
    for (bool may_start_line = true; text.length;) {
        unsigned code_point = 0;
        size_t length = utf8_decode(text, &code_point);
        bool is_command = is_one_of(text.data[0], ":#") && starts_ci_command(text, may_start_line);
        may_start_line &= code_point <= ' ' || code_point > '~';
        if (length && !is_control(code_point) && !is_command) {
            buffer_append(&safe, span_slice(text, 0, length));
        } else {
            length = 1;
            buffer_format(&safe, "\\x%02x", (unsigned char)text.data[0]);
        }
        text = span_slice(text, length, SIZE_MAX);
    }
    return buffer_text(&safe);
}

/* Characters that show as nothing, or pass for a space, a hyphen, a quote or an ASCII sign. */
static bool is_deceptive(unsigned c) {
    static const unsigned ranges[][2] = {
        {0xA0, 0xA0},       {0xAD, 0xAD},     {0x34F, 0x34F},   {0x37E, 0x37E},   {0x61C, 0x61C},
        {0x115F, 0x1160},   {0x1680, 0x1680}, {0x180B, 0x180F}, {0x2000, 0x201F}, {0x2024, 0x2024},
        {0x202F, 0x202F},   {0x205F, 0x2065}, {0x206A, 0x206F}, {0x2212, 0x2212}, {0x2800, 0x2800},
        {0x3000, 0x3000},   {0x3164, 0x3164}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFF5E}, {0xFFA0, 0xFFA0},
        {0xE0000, 0xE0FFF},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (c >= ranges[i][0] && c <= ranges[i][1])
            return true;
    return false;
}

const char *text_excerpt(struct arena *arena, struct span text) {
    enum { LONGEST_EXCERPT = 80 };
    struct buffer shown = {.arena = arena};
    for (size_t at = 0, length; at < text.length; at += length) {
        unsigned code_point = 0;
        if (at >= LONGEST_EXCERPT) {
            buffer_add(&shown, "...");
            break;
        }
        length = utf8_decode(span_slice(text, at, SIZE_MAX), &code_point);
        length += length == 0;
        if (is_deceptive(code_point))
            buffer_format(&shown, "<U+%04X>", code_point);
        else
            buffer_add(&shown, text_printable(arena, span_slice(text, at, at + length)));
    }
    return buffer_text(&shown);
}

size_t text_distance(struct span a, struct span b) {
    size_t row[64];
    a = span_slice(a, 0, COUNT_OF(row) - 1);
    b = span_slice(b, 0, COUNT_OF(row) - 1);
    for (size_t j = 0; j < COUNT_OF(row); j++)
        row[j] = j;
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b.length; j++) {
            size_t replaced = diagonal + (to_lower(a.data[i]) != to_lower(b.data[j]));
            size_t shifted = (row[j] < row[j + 1] ? row[j] : row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = replaced < shifted ? replaced : shifted;
        }
    }
    return row[b.length];
}

void nearest_offer(struct nearest_name *nearest, const char *known) {
    size_t distance = text_distance(nearest->typed, span_of(known));
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = known;
        nearest->distance = distance;
    }
}
