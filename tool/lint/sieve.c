#include "lint/sieve.h"

#include "lint/names.h"
#include "lint/resolve/extract.h"

enum { BLOCK = 32, LOOKAHEAD = 3, NEIGHBOURHOOD = 64 };

static bool is_part_of_name(char c) {
    return is_name_character(c) || c == '-';
}

static bool starts_with_entry(struct span text) {
    struct span word, rest = span_slice(text, 0, NEIGHBOURHOOD);
    return span_take_word(&rest, WHITESPACE "\"'[](){}:=?+-;,", &word) &&
           (is_known_entry(word) || span_equals(word, "native"));
}

static bool is_list_name_at(struct span text, size_t at, bool is_program) {
    size_t start = at, end = at;
    while (start && at - start < NEIGHBOURHOOD && is_part_of_name(text.data[start - 1]))
        start--;
    while (end < text.length && end - at < NEIGHBOURHOOD && is_part_of_name(text.data[end]))
        end++;
    struct span name = span_slice(text, start, end), rest = span_slice(text, end, SIZE_MAX);
    if (span_take_prefix(&rest, "=compute_"))
        return true;
    if (name.length <= 4 && is_program)
        return false;
    if (span_holds_any(name, "cuda_arch cudaarch"))
        return !is_program || !span_contains(name, "__");
    bool has_value = starts_with_entry(rest);
    if (!has_value && (is_program || !span_holds_any(name, "cu gpu nv compute")))
        return false;
    enum name_kind kind = name_as_list(name).kind;
    if (is_program)
        return (kind >= NAME_OWN && span_holds_any(name, "arch")) || name.data[0] == '-';
    return kind >= NAME_OWN || (kind == NAME_VAGUE && has_value);
}

/* A closer look at a place that may_start_clue has picked. */
static bool is_clue_at(struct span text, size_t at, bool is_program) {
    struct span rest = span_slice(text, at, SIZE_MAX);
    switch (text.data[at]) {
    case '-':
        return at >= 2 && is_digit(text.data[at - 2]) &&
               (span_take_prefix(&rest, "-real") || span_take_prefix(&rest, "-virtual")) &&
               !(rest.length && is_letter(rest.data[0]));
    case '+':
        return span_take_prefix_any_case(&rest, "+PTX");
    case ';':
        return at >= 3 && starts_with_entry(rest) &&
               (starts_with_entry(span_slice(text, at - 2, at)) ||
                starts_with_entry(span_slice(text, at - 3, at)));
    default:
        /* Most of what ends in "rch" is search and torch. */
        if (to_lower(text.data[at]) == 'r' &&
            (at < 2 || to_lower(text.data[at - 1]) != 'a' || text.data[at - 2] == 'e'))
            return false;
        return is_list_name_at(text, at, is_program);
    }
}

/* With no branch, so that a compiler tests many positions at once. Bit 5 lowers a letter. */
static inline unsigned char may_start_clue(const unsigned char *at) {
    unsigned char a = at[0] | 0x20, b = at[1] | 0x20, c = at[2] | 0x20;
    return (unsigned char)(((a == 'r') & (b == 'c') & (c == 'h')) |
                           ((a == 'c') & (b == 'a') & (c == 'p')) |
                           ((a == 's') & (b == 'm') & ((c == 's') | (c < 'a'))) |
                           ((at[0] == '-') & ((b == 'r') | (b == 'v'))) |
                           ((at[0] == '+') & (b == 'p')) | ((at[0] == ';') & (at[1] >> 4 == 3)));
}

bool text_may_hold_list(struct span text, bool is_program) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    for (size_t start = 0; start + LOOKAHEAD <= text.length; start += BLOCK) {
        unsigned char found = start + BLOCK + LOOKAHEAD > text.length;
        if (!found)
            for (size_t i = 0; i < BLOCK; i++)
                found |= may_start_clue(bytes + start + i);
        for (size_t at = start; found && at < start + BLOCK && at + LOOKAHEAD <= text.length; at++)
            if (may_start_clue(bytes + at) && is_clue_at(text, at, is_program))
                return true;
    }
    return false;
}
