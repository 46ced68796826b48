#include "lint/files/prefilter.h"

#include "lint/program/names.h"
#include "lint/resolve/extract.h"

#include <string.h>

enum { BLOCK = 64, BEHIND = 2, AHEAD = 3, NEIGHBOURHOOD = 64 };

static bool is_part_of_name(char c) {
    return is_name_character(c) || c == '-';
}

/* How many entries the text starts with, up to two. */
static size_t count_entries(struct span text) {
    struct span word, rest = span_slice(text, 0, NEIGHBOURHOOD);
    size_t count = 0;
    while (count < 2 && span_take_word(&rest, WHITESPACE BREAK "\"'[](){}:=?+-;,", &word) &&
           (is_known_entry(word) || span_is_among(word, "native all")))
        count++;
    return count;
}

static bool starts_with_entry(struct span text) {
    return count_entries(text) > 0;
}

static bool is_list_name_at(struct span text, size_t at, bool is_program) {
    size_t start = at, end = at;
    while (start && at - start < NEIGHBOURHOOD && is_part_of_name(text.data[start - 1]))
        start--;
    while (end < text.length && end - at < NEIGHBOURHOOD && is_part_of_name(text.data[end]))
        end++;
    struct span name = span_slice(text, start, end), rest = span_slice(text, end, SIZE_MAX);
    if (span_take_prefix(&rest, "=compute_") ||
        (name.data[0] == '-' && span_holds_any(name, "arch") &&
         (span_take_prefix(&rest, "=all") || starts_with_entry(rest))))
        return true;
    /* Most words are followed by no number, and name no vendor. */
    size_t digit = 0;
    while (digit < rest.length && digit < 16 && !is_digit(rest.data[digit]))
        digit++;
    if (digit == 16 && name.length < 7)
        return !is_program && span_contains(span_slice(rest, 0, 16), "native");
    if (span_holds_any(name, "cuda_arch cudaarch kokkos_arch nvcc_arch"))
        return !is_program || !span_contains(name, "__");
    size_t entries = is_program && digit == 16 ? 0 : count_entries(rest);
    if (!entries && (is_program || !span_holds_any(name, "cu gpu nv compute")))
        return false;
    span_take_prefix(&name, "-D");
    enum name_kind kind = name_as_list(name).kind;
    if (is_program)
        return (kind >= NAME_VAGUE && entries > 1) || name_is_telling(name);
    return kind >= NAME_OWN || (kind == NAME_VAGUE && entries);
}

static bool is_virtual_target(struct span text) {
    size_t end = 0;
    while (end < text.length && end < NEIGHBOURHOOD && is_name_character(text.data[end]))
        end++;
    return is_known_entry(span_slice(text, 0, end));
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
    case '_':
        return at >= 7 && is_virtual_target(span_slice(text, at - 7, SIZE_MAX));
    case ';':
        return at >= 3 && starts_with_entry(rest) &&
               (starts_with_entry(span_slice(text, at - 2, at)) ||
                starts_with_entry(span_slice(text, at - 3, at)));
    default:
        return is_list_name_at(text, at, is_program);
    }
}

/* With no branch, so that a compiler tests many positions at once. Bit 5 lowers a letter. It picks
 * "arch" but not "search", "cap" but not "capture", "sm" and "sms", "genco", "_cc", "_targ", "-r",
 * "-v", "+p", ";8" and "te_8". */
static inline unsigned char may_start_clue(const unsigned char *at) {
    unsigned char y = at[-2] | 0x20, z = at[-1] | 0x20;
    unsigned char a = at[0] | 0x20, b = at[1] | 0x20, c = at[2] | 0x20, d = at[3] | 0x20;
    return (unsigned char)((((at[-2] != 'e') | (at[-1] != 'a')) & (z == 'a') & (a == 'r') &
                            (b == 'c') & (c == 'h')) |
                           ((a == 'c') & (b == 'a') & (c == 'p') & (d != 't') & (d != 'e')) |
                           ((a == 's') & (b == 'm') & ((c == 's') | (c < 'a'))) |
                           ((at[0] == '-') & (y >> 4 == 3) & ((b == 'r') | (b == 'v'))) |
                           ((at[0] == '_') & (z == 'e') & (y == 't') & (at[1] >> 4 == 3)) |
                           ((a == 'n') & (b == 'c') & (c == 'o') & (z == 'e') & (y == 'g')) |
                           ((a == 'c') & (b == 'c') & ((c < 'a') | (c == 's')) & (at[-1] == '_')) |
                           ((a == 't') & (b == 'a') & (c == 'r') & (d == 'g') &
                            ((at[-1] == '_') | (at[-1] == '-'))) |
                           ((at[0] == '+') & (b == 'p')) | ((at[0] == ';') & (at[1] >> 4 == 3)));
}

bool text_may_hold_list(struct span text, bool is_program) {
    for (size_t start = 0; start < text.length; start += BLOCK) {
        const unsigned char *bytes = (const unsigned char *)text.data + start;
        unsigned char padded[BEHIND + BLOCK + AHEAD], picked[BLOCK], any = 0;
        if (start == 0 || start + BLOCK + AHEAD > text.length) {
            struct span edge = span_slice(text, start ? start - BEHIND : 0, start + BLOCK + AHEAD);
            memset(padded, ' ', sizeof padded);
            memcpy(padded + (start ? 0 : BEHIND), edge.data, edge.length);
            bytes = padded + BEHIND;
        }
        for (size_t i = 0; i < BLOCK; i++)
            any |= picked[i] = may_start_clue(bytes + i);
        for (size_t i = 0; any && i < BLOCK; i++)
            if (picked[i] && is_clue_at(text, start + i, is_program))
                return true;
    }
    return false;
}

/* 12.8, 12-8 or cu128, but not 3.12.1 or 112.5. */
static bool is_version_at(struct span text, size_t at) {
    char before = (char)(at ? text.data[at - 1] : ' ');
    struct span rest = span_slice(text, at + 2, SIZE_MAX);
    if (is_digit(before) || before == '.')
        return false;
    if (span_holds_any(span_slice(text, at < 8 ? 0 : at - 8, at), "cu ctk"))
        return true;
    return text.data[at + 1] != '0' &&
           (span_take_prefix(&rest, ".") || span_take_prefix(&rest, "-")) && rest.length &&
           is_digit(rest.data[0]);
}

bool text_may_name_toolkit(struct span text) {
    for (size_t at = 0; at + 1 < text.length; at++) {
        char first = text.data[at], second = text.data[at + 1];
        if (first == '1' && second >= '0' && second <= '4' && is_version_at(text, at))
            return true;
        bool may_start =
            (((first | 0x20) == 'c') & (((second | 0x20) == 'u') | ((second | 0x20) == 't'))) |
            ((first == 'n') & (second == 'v')) | ((first == 'm') & ((second | 0x20) == 'j')) |
            ((first == 'd') & (second == '-'));
        if (!may_start)
            continue;
        struct span rest = span_slice(text, at, at + 24);
        if (span_take_prefix_any_case(&rest, "cuda")
                ? span_holds_any(rest, "ver toolkit nvcc compiler : $ \4 \1") &&
                      !span_holds_any(rest, "visible")
                : span_take_prefix_any_case(&rest, "cu_v") ||
                      span_take_prefix_any_case(&rest, "ctk") || span_take_prefix(&rest, "nvcr") ||
                      span_take_prefix(&rest, "nvidia/") ||
                      span_take_prefix_any_case(&rest, "mjson") || span_take_prefix(&rest, "d-arg"))
            return true;
    }
    return false;
}
