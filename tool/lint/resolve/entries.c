#include "lint/resolve/entries.h"

#include <string.h>

/* Some edits take time in the square of this. */
enum { ENTRY_LIMIT = 256 };

struct entries entries_split(struct arena *arena, struct traced list, const char *separators) {
    struct entries entries = {0};
    for (struct span rest = traced_span(list), word; span_take_word(&rest, separators, &word);)
        *PUSH(arena, &entries) = traced_of_part(list, word);
    return entries;
}

static bool is_among(const struct entries *entries, struct traced entry) {
    for (size_t i = 0; i < entries->count; i++)
        if (span_same(traced_span(entries->items[i]), traced_span(entry)))
            return true;
    return false;
}

static bool comes_before(struct traced a, struct traced b, bool by_number) {
    struct span left = traced_span(a), right = traced_span(b);
    int first, second;
    if (by_number && is_digit(a.data[0]) && is_digit(b.data[0]) &&
        span_take_number(&left, &first) && span_take_number(&right, &second) && first != second)
        return first < second;
    return span_compare(traced_span(a), traced_span(b)) < 0;
}

static void insert(struct arena *arena, struct entries *entries, size_t at, struct traced entry) {
    (void)PUSH(arena, entries);
    memmove(&entries->items[at + 1], &entries->items[at], (entries->count - 1 - at) * sizeof entry);
    entries->items[at] = entry;
}

static struct entries edited(struct arena *arena, const struct expression *edit, struct entries old,
                             struct traced operand, size_t index) {
    struct entries result = {0}, unwanted = entries_split(arena, operand, ";" BREAK);
    for (size_t i = 0; i < old.count; i++) {
        struct traced entry = old.items[i];
        size_t at = edit->edit == EDIT_REVERSE ? 0 : result.count;
        if ((edit->edit == EDIT_REMOVE && is_among(&unwanted, entry)) ||
            (edit->edit == EDIT_UNIQUE && is_among(&result, entry)) ||
            (edit->edit == EDIT_REMOVE_AT && i == index) || (edit->edit == EDIT_GET && i != index))
            continue;
        while (edit->edit == EDIT_SORT && at &&
               comes_before(entry, result.items[at - 1], edit->index))
            at--;
        if (edit->edit == EDIT_PREFIX)
            entry = traced_join(arena, operand, entry);
        else if (edit->edit == EDIT_SUFFIX)
            entry = traced_join(arena, entry, operand);
        insert(arena, &result, at, entry);
    }
    if (edit->edit == EDIT_INSERT && operand.length)
        insert(arena, &result, index < result.count ? index : result.count, operand);
    return result;
}

struct traced entries_edit(struct arena *arena, const struct expression *edit, struct traced list,
                           struct traced operand, const char *separator) {
    const char *splits_at = edit->edit != EDIT_SPLIT ? separator
                            : operand.length         ? span_copy(arena, traced_span(operand))
                                                     : WHITESPACE BREAK;
    struct entries entries = entries_split(arena, list, splits_at);
    size_t index = (size_t)edit->index + (edit->index < 0 ? entries.count : 0);
    bool picks = edit->edit == EDIT_GET || edit->edit == EDIT_REMOVE_AT;
    /* An unknown entry may stand for any number of them, and an unknown operand for any entry. */
    if (entries.count > ENTRY_LIMIT || operand.length > (size_t)ENTRY_LIMIT * 4 ||
        (picks && traced_has_mark(list, MARK_UNKNOWN)) ||
        (traced_has_mark(operand, MARK_UNKNOWN) &&
         (edit->edit == EDIT_REMOVE || edit->edit == EDIT_SPLIT)))
        return traced_unknown(arena, traced_offset(list, 0));
    entries = edited(arena, edit, entries, operand, index);
    struct draft result = {.arena = arena};
    for (size_t i = 0; i < entries.count; i++) {
        for (size_t j = 0; i && edit->edit == EDIT_JOIN && j < operand.length; j++)
            draft_mark(&result, operand.data[j]);
        if (i && edit->edit != EDIT_JOIN)
            draft_mark(&result, separator[0]);
        draft_add(&result, entries.items[i]);
    }
    return draft_traced(&result);
}
