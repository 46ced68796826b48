#include "binary/judge/alternatives.h"

#include <stdlib.h>
#include <string.h>

/* The length of "cuda128", "cu12", "sm_90a" or "cuda_v12.8" at the start of `text`, or 0. */
static size_t numbered_word_length(struct span text, size_t *marker_length) {
    static const char *const markers[] = {"cuda", "cu", "sm", "compute", "arch", "cc"};
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        struct span rest = text;
        int number;
        if (!span_take_prefix_any_case(&rest, markers[i]))
            continue;
        if (!span_take_prefix(&rest, "_"))
            span_take_prefix(&rest, "-");
        span_take_prefix(&rest, "v");
        if (!span_take_number(&rest, &number) || number < 10)
            continue;
        if (rest.length > 1 && is_one_of(rest.data[0], "._") && is_digit(rest.data[1])) {
            rest = span_slice(rest, 1, SIZE_MAX);
            span_take_number(&rest, &number);
        }
        if (rest.length && is_one_of(rest.data[0], "af") &&
            (rest.length == 1 || !is_letter(rest.data[1])))
            rest = span_slice(rest, 1, SIZE_MAX);
        if (rest.length && is_letter(rest.data[0]))
            continue;
        *marker_length = strlen(markers[i]);
        return text.length - rest.length;
    }
    return 0;
}

/* The path without its toolkit or target numbers; NULL if it has none. */
static const char *family_name(struct arena *arena, const char *member) {
    struct buffer name = {.arena = arena};
    struct span text = span_of(member);
    bool has_number = false;
    for (size_t at = 0, marker = 0; at < text.length;) {
        bool starts_word = at == 0 || !is_letter(text.data[at - 1]);
        size_t length =
            starts_word ? numbered_word_length(span_slice(text, at, SIZE_MAX), &marker) : 0;
        buffer_append(&name, span_slice(text, at, at + (length ? marker : 1)));
        has_number |= length > 0;
        at += length ? length : 1;
    }
    return has_number ? buffer_text(&name) : NULL;
}

struct family_member {
    const char *family;
    size_t index;
};

static int compare_family_members(const void *a, const void *b) {
    const struct family_member *left = a, *right = b;
    int order = strcmp(left->family, right->family);
    return order ? order : left->index < right->index ? -1 : 1;
}

size_t *alternatives_link(struct arena *arena, const struct artifacts *artifacts) {
    size_t *next = arena_allocate(arena, artifacts->count + 1, sizeof *next), count = 0;
    struct arena scratch = {0};
    struct family_member *members = arena_allocate(&scratch, artifacts->count + 1, sizeof *members);
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        /* gemm_sm80.o and gemm_sm90.o are linked together, and not chosen between. */
        const char *family = artifact->member && !artifact->is_object
                                 ? family_name(&scratch, artifact->member)
                                 : NULL;
        next[i] = i;
        if (family)
            members[count++] = (struct family_member){family, i};
    }
    qsort(members, count, sizeof *members, compare_family_members);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(members[i - 1].family, members[i].family) != 0)
            continue;
        next[members[i].index] = next[members[i - 1].index];
        next[members[i - 1].index] = members[i].index;
    }
    arena_free(&scratch);
    return next;
}
