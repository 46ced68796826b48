#include "document/traced.h"

#include <string.h>

uint32_t traced_offset(struct traced text, size_t at) {
    if (at < text.length)
        return text.origins[at].offset;
    return text.length ? text.origins[text.length - 1].offset + 1 : 0;
}

struct traced traced_slice(struct traced text, size_t start, size_t end) {
    if (end > text.length)
        end = text.length;
    if (start > end)
        start = end;
    if (start == 0)
        return (struct traced){text.data, text.origins, end};
    return (struct traced){text.data + start, text.origins + start, end - start};
}

struct traced traced_of_part(struct traced text, struct span part) {
    size_t start = part.length ? (size_t)(part.data - text.data) : 0;
    return traced_slice(text, start, start + part.length);
}

struct traced traced_trim(struct traced text, const char *set) {
    return traced_of_part(text, span_trim(traced_span(text), set));
}

struct traced traced_unquote(struct traced text) {
    text = traced_trim(text, WHITESPACE);
    char first = traced_at(text, 0);
    if (is_one_of(first, "\"'") && text.length > 1 && text.data[text.length - 1] == first)
        return traced_slice(text, 1, text.length - 1);
    return text;
}

bool traced_has_at(struct traced text, size_t at, const char *word) {
    for (; *word; word++, at++)
        if (traced_at(text, at) != *word)
            return false;
    return true;
}

bool traced_has_mark(struct traced text, char mark) {
    return text.length && memchr(text.data, mark, text.length);
}

struct character_set {
    uint64_t bits[4];
};

static struct character_set set_of(const char *characters) {
    struct character_set set = {{0}};
    for (const unsigned char *c = (const unsigned char *)characters; *c; c++)
        set.bits[*c / 64] |= (uint64_t)1 << *c % 64;
    return set;
}

static bool is_member(const struct character_set *set, char c) {
    return set->bits[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

size_t traced_until(struct traced text, size_t at, const char *set) {
    if (at < text.length && set[0] && !set[1]) {
        const char *found = memchr(text.data + at, set[0], text.length - at);
        return found ? (size_t)(found - text.data) : text.length;
    }
    struct character_set members = set_of(set);
    while (at < text.length && !is_member(&members, text.data[at]))
        at++;
    return at < text.length ? at : text.length;
}

size_t traced_skip(struct traced text, size_t at, const char *set) {
    struct character_set members = set_of(set);
    while (at < text.length && is_member(&members, text.data[at]))
        at++;
    return at < text.length ? at : text.length;
}

size_t traced_name_end(struct traced text, size_t at) {
    while (is_name_character(traced_at(text, at)))
        at++;
    return at;
}

size_t traced_find(struct traced text, size_t at, const char *word) {
    size_t found = span_find(span_slice(traced_span(text), at, SIZE_MAX), word);
    return found == SIZE_MAX ? text.length : at + found;
}

size_t traced_closing(struct traced text, size_t at) {
    char open = traced_at(text, at);
    char close = (char)(open == '(' ? ')' : open == '[' ? ']' : '}');
    for (size_t depth = 0; at < text.length; at++) {
        if (text.data[at] == open)
            depth++;
        else if (text.data[at] == close && --depth == 0)
            return at;
    }
    return text.length;
}

static void draft_reserve(struct draft *draft, size_t length) {
    if (draft->data && draft->capacity - draft->length >= length)
        return;
    draft->capacity = draft->length * 2 + length + 7;
    struct origin *origins = arena_allocate(draft->arena, draft->capacity, sizeof *origins + 1);
    char *data = (char *)(origins + draft->capacity);
    if (draft->data) {
        memcpy(data, draft->data, draft->length);
        memcpy(origins, draft->origins, draft->length * sizeof *origins);
    }
    draft->data = data;
    draft->origins = origins;
}

void draft_put(struct draft *draft, char c, struct origin origin) {
    draft_reserve(draft, 1);
    draft->data[draft->length] = c;
    draft->origins[draft->length++] = origin;
}

void draft_add(struct draft *draft, struct traced text) {
    if (text.length == 0)
        return;
    draft_reserve(draft, text.length);
    memcpy(draft->data + draft->length, text.data, text.length);
    memcpy(draft->origins + draft->length, text.origins, text.length * sizeof *text.origins);
    draft->length += text.length;
}

void draft_copy(struct draft *draft, struct traced text, size_t at) {
    if (at < text.length)
        draft_put(draft, text.data[at], text.origins[at]);
}

void draft_mark(struct draft *draft, char c) {
    draft_put(draft, c, (struct origin){traced_offset(draft_traced(draft), SIZE_MAX), 0});
}

struct traced draft_traced(const struct draft *draft) {
    return (struct traced){draft->data, draft->origins, draft->length};
}

struct traced traced_invent(struct arena *arena, const char *text, uint32_t offset) {
    struct draft draft = {.arena = arena};
    for (; *text; text++)
        draft_put(&draft, *text, (struct origin){offset, 0});
    return draft_traced(&draft);
}

struct traced traced_unknown(struct arena *arena, uint32_t offset) {
    struct origin *origin = arena_allocate(arena, 1, sizeof *origin);
    origin->offset = offset;
    return (struct traced){"\1", origin, 1};
}

struct traced traced_join(struct arena *arena, struct traced a, struct traced b) {
    struct draft both = {.arena = arena};
    if (a.length + b.length)
        draft_reserve(&both, a.length + b.length);
    draft_add(&both, a);
    draft_add(&both, b);
    return draft_traced(&both);
}
