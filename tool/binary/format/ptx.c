#include "binary/format/ptx.h"

#include "binary/format/symbol_names.h"

#include <string.h>

static bool ptx_is_word_character(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '$' || c == '%';
}

struct span ptx_take_token(struct span *rest) {
    while (rest->length) {
        char first = rest->data[0];
        if (first == '/' && span_take_prefix(rest, "//"))
            span_skip_past(rest, "\n");
        else if (first == '/' && span_take_prefix(rest, "/*"))
            span_skip_past(rest, "*/");
        else if (first == '"' && span_take_prefix(rest, "\""))
            span_skip_past(rest, "\"");
        else if ((unsigned char)first <= ' ')
            *rest = span_slice(*rest, 1, SIZE_MAX);
        else
            break;
    }
    size_t length = 0;
    while (length < rest->length && ptx_is_word_character(rest->data[length]))
        length++;
    struct span token = span_slice(*rest, 0, length ? length : 1);
    *rest = span_slice(*rest, token.length, SIZE_MAX);
    return token;
}

/* Whether a "//" stands between the start of the line and `at`. A kernel's line is short. */
static bool ptx_is_in_comment(struct span text, size_t at) {
    size_t start = at;
    while (start && at - start < 256 && text.data[start - 1] != '\n')
        start--;
    return span_contains(span_slice(text, start, at), "//");
}

bool ptx_skip_to_directive(struct span *rest, const char *directive) {
    struct view bytes = {(const unsigned char *)rest->data, rest->length};
    size_t last = strlen(directive) - 1;
    for (size_t at = last; (at = view_find(bytes, at, (unsigned char)directive[last])) < bytes.size;
         at++) {
        if (view_u8(bytes, at - last) == '.' && view_matches(bytes, at - last, directive) &&
            !ptx_is_word_character((char)view_u8(bytes, at + 1)) &&
            !ptx_is_word_character((char)view_u8(bytes, at - last - 1)) &&
            !ptx_is_in_comment(*rest, at)) {
            *rest = span_slice(*rest, at + 1, SIZE_MAX);
            return true;
        }
    }
    return false;
}

bool ptx_is_all_comment(struct span text) {
    enum { HEADER_ROOM = 64 }; /* the text may end inside the header that follows */
    struct span first = span_slice(span_trim(text, WHITESPACE), 0, 2);
    ptx_take_token(&text);
    return (span_equals(first, "//") || span_equals(first, "/*")) && text.length < HEADER_ROOM;
}

bool ptx_read_header(struct span text, bool is_whole, struct fatbin_entry *entry) {
    if (!span_equals(ptx_take_token(&text), ".version"))
        return false;
    struct span version = ptx_take_token(&text);
    int major, minor;
    struct image target;
    if (!span_take_number(&version, &major) || !span_take_prefix(&version, ".") ||
        !span_take_number(&version, &minor) || major > 99 || minor > 99 ||
        !span_equals(ptx_take_token(&text), ".target") ||
        !image_parse(ptx_take_token(&text), &target) || (!is_whole && !text.length))
        return false;
    *entry = (struct fatbin_entry){
        .is_known = true, .image = image_as(target, IMAGE_PTX), .version = major * 100 + minor};
    return true;
}

/* Inside a body only the braces matter, and the comments and strings that may hide one. */
static struct span ptx_take_in_body(struct span *rest) {
    static const bool stops[256] = {['{'] = true, ['}'] = true, ['/'] = true, ['"'] = true};
    size_t length = 0;
    while (length < rest->length && !stops[(unsigned char)rest->data[length]])
        length++;
    *rest = span_slice(*rest, length, SIZE_MAX);
    return ptx_take_token(rest);
}

bool ptx_examine(struct arena *arena, struct span text, struct examination *result) {
    *result = (struct examination){.name = name_of_device_source(arena, text)};
    size_t depth = 0;
    bool is_open = false; /* a declaration has begun and not ended */
    for (struct span token; (token = (depth ? ptx_take_in_body : ptx_take_token)(&text)).length;) {
        if (token.data[0] == '{') {
            depth++;
        } else if (token.data[0] == '}' || token.data[0] == ';') {
            depth -= token.data[0] == '}' && depth;
            is_open = false;
        } else if (depth) {
            continue;
        } else if (span_equals(token, ".entry")) {
            result->content = CONTENT_KERNELS;
            is_open = true;
            if (!result->name)
                result->name = name_of_kernel(arena, ptx_take_token(&text));
        } else if (span_equals(token, ".func") || span_equals(token, ".global") ||
                   span_equals(token, ".const")) {
            is_open = true;
            if (result->content == CONTENT_EMPTY)
                result->content = CONTENT_DATA;
        }
    }
    return !depth && !is_open;
}
