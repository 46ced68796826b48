/* One pass looks up each run of four characters in a set. Only the runs that come from a word for
 * targets, or from the shape of a list, get a closer look. */
#include "lint/files/prefilter.h"

#include "lint/program/names.h"
#include "lint/resolve/extract.h"
#include "model/hardware/version_set.h"
#include "model/list/flags.h"

/* A character is a letter in any case, a digit, a semicolon or something else: five bits. */
#define KINDS " abcdefghijklmnopqrstuvwxyz0;"
enum { RUN = 4, KIND_BITS = 5, RUN_MASK = (1 << RUN * KIND_BITS) - 1, NEIGHBOURHOOD = 64 };

struct prefilter {
    uint8_t kinds[256];
    bool runs[RUN_MASK + 1]; /* a page that is only read costs no memory */
};

static uint32_t next_run(const struct prefilter *prefilter, uint32_t run, char c) {
    return (run << KIND_BITS) + prefilter->kinds[(unsigned char)c];
}

static bool has_run(const struct prefilter *prefilter, uint32_t run) {
    return prefilter->runs[run & RUN_MASK];
}

/* Adds the first four characters. A shorter word is padded with each possible neighbour. */
static void add_word(struct prefilter *prefilter, struct span word) {
    for (const char *before = KINDS; *before; before++) {
        for (const char *after = " 0"; *after; after++) {
            uint32_t run = next_run(prefilter, 0, *before);
            for (size_t i = 0; i < word.length && i < RUN; i++)
                run = next_run(prefilter, run, word.data[i]);
            run = word.length < RUN ? next_run(prefilter, run, *after) : run;
            prefilter->runs[run & RUN_MASK] = true;
        }
    }
}

/* Whether a run within the word is there already, as "arch" is in "cudaarch". */
static bool covers_word(const struct prefilter *prefilter, struct span word) {
    uint32_t run = 0;
    for (size_t i = 0; i < word.length; i++)
        if (has_run(prefilter, run = next_run(prefilter, run, word.data[i])) && i + 1 >= RUN)
            return true;
    return false;
}

const struct prefilter *prefilter_make(struct arena *arena) {
    struct prefilter *prefilter = arena_allocate(arena, 1, sizeof *prefilter);
    for (int c = 0; c < 128; c++)
        for (uint8_t kind = 0; KINDS[kind]; kind++)
            prefilter->kinds[c] |=
                KINDS[kind] == (is_digit((char)c) ? '0' : to_lower((char)c)) ? kind : 0;
    const word_list rows[] = {clue_words(CLUE_TARGETS), clue_words(CLUE_NVIDIA_TARGETS),
                              clue_words(CLUE_WEAK_TARGETS),
                              WORDS("real", "virtual", "ptx", "0;0", "a;0", "f;0")};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        for (word_list word = rows[i]; *word; word++)
            if (!covers_word(prefilter, span_of(*word)))
                add_word(prefilter, span_of(*word));
    return prefilter;
}

/* How many entries the text has, up to two: at its start, or with `anywhere` also after words. */
static size_t count_entries(struct span text, bool anywhere) {
    struct span word, rest = span_slice(text, 0, anywhere ? 4 * NEIGHBOURHOOD : NEIGHBOURHOOD);
    size_t count = 0;
    while (count < 2 && span_take_word(&rest, WHITESPACE BREAK "\"'[](){}:=?+-;,", &word)) {
        bool fits = is_known_entry(word) || (!anywhere && span_is_among(word, "native all"));
        if (!fits && !anywhere)
            break;
        count += fits;
    }
    return count;
}

static bool is_part_of_name(char c) {
    return is_name_character(c) || c == '-';
}

/* `*at` is in a run of the set, and moves to the end of the name that the run is in. */
static bool is_list_at(struct span text, size_t *at, bool is_program) {
    size_t start = *at, end = *at;
    if (text.data[start] == ';')
        return start >= 2 && count_entries(span_slice(text, start, SIZE_MAX), false) &&
               (count_entries(span_slice(text, start - 2, start), false) ||
                (start >= 3 && count_entries(span_slice(text, start - 3, start), false)));
    while (start && *at - start < NEIGHBOURHOOD && is_part_of_name(text.data[start - 1]))
        start--;
    while (end < text.length && end - *at < NEIGHBOURHOOD && is_part_of_name(text.data[end]))
        end++;
    *at = end;
    struct span name = span_slice(text, start, end), rest = span_slice(text, end, SIZE_MAX),
                own = name;
    if (span_has_digit(name) && (has_word(name, WORDS("-real", "-virtual")) ||
                                 (span_skip_past(&own, "compute_") && is_known_entry(own))))
        return true;
    if ((start && text.data[start - 1] == '+' && span_equals_any_case(name, "ptx")) ||
        span_take_prefix(&(struct span){rest.data, rest.length}, "=compute_"))
        return true;
    /* Most words of a program are followed by no number, and name no vendor. */
    bool has_number =
        span_has_digit(span_slice(rest, 0, 16)) || (name.length && name.data[0] == '-');
    if (span_contains_any(name, "kokkos_arch"))
        return true;
    if (is_program && !has_number && !name_may_be_own_list(name))
        return false;
    size_t entries = count_entries(rest, false);
    if (entries && flag_names_targets(flag_find(name, false)))
        return true;
    span_take_prefix(&name, "-D");
    enum name_kind kind = name_as_list(name).kind;
    if (is_program)
        return (kind >= NAME_VAGUE && entries > 1) ||
               (name_is_sure_list(name) && !span_contains(name, "__"));
    return kind >= NAME_OWN || (kind == NAME_VAGUE && (entries || count_entries(rest, true)));
}

bool text_may_hold_list(const struct prefilter *prefilter, struct span text, bool is_program) {
    uint32_t run = 0;
    for (size_t at = 0, seen = 0; at <= text.length; at++) {
        while (at < text.length &&
               !has_run(prefilter, run = next_run(prefilter, run, text.data[at])))
            at++;
        if ((at == text.length && !has_run(prefilter, next_run(prefilter, run, ' '))) ||
            at < seen + 2)
            continue;
        seen = at - 2;
        if (!is_list_at(text, &seen, is_program))
            continue;
        if (!is_in_comment(text, at - 2))
            return true;
        seen = end_of_line(text, at - 2);
    }
    return false;
}

/* 12.8 or 12-8, but not 3.12.1 or 112.5. */
static bool is_version_at(struct span text, size_t at) {
    struct span rest = span_slice(text, at, SIZE_MAX);
    int major;
    return !(at && (is_digit(text.data[at - 1]) || text.data[at - 1] == '.')) &&
           span_take_number(&rest, &major) && major < 100 && number_may_be_version(major) &&
           (span_take_prefix(&rest, ".") || span_take_prefix(&rest, "-")) && rest.length &&
           is_digit(rest.data[0]);
}

bool text_may_name_toolkit(struct span text) {
    for (size_t at = 0; at < text.length; at++)
        if (is_digit(text.data[at]) && is_version_at(text, at)) {
            if (!is_in_comment(text, at))
                return true;
            at = end_of_line(text, at);
        }
    return clue_in_code(CLUE_TOOLKIT, text) || clue_in_code(CLUE_HANDS_ON_TOOLKIT, text);
}
