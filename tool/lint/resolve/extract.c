#include "lint/resolve/extract.h"

#include "base/table.h"
#include "model/hardware/gpu_key.h"
#include "model/hardware/version_set.h"
#include "model/list/entry.h"
#include "model/list/flags.h"

#define WORD_SEPARATORS " \t\n" BREAK
#define QUOTES "\"'\\"
#define FLAG_ENDS ";>)" WORD_SEPARATORS BARE_SEMICOLON

struct extraction {
    struct arena *arena;
    const struct program *program;
    struct candidates found;
    bool has_ptx_list; /* OpenCV's CUDA_ARCH_PTX */
    struct traced ptx;
};

/* What the entries of a would-be list look like. */
struct look {
    size_t entries, known;   /* `known` are targets of some toolkit */
    size_t toolkits;         /* entries that are also the version of one */
    size_t unknowns, others; /* placeholders, and words that are no entry */
    bool suffixed, with_ptx, dotted, prefixed, asks_for_tail;
};

/* The model also parses misspellings such as SM90, which are too weak a sign of a list. */
static bool is_spelled_as_usual(struct span word, struct entry entry) {
    bool has_tail =
        entry.ending == ENTRY_ENDING_NONE || span_contains_any(word, "-real -virtual +PTX");
    return has_tail && entry.prefix != PREFIX_LTO &&
           (entry.prefix == PREFIX_NONE || span_contains(word, "_")) &&
           (entry.dotted || (entry.target.number >= 10 && word.data[0] != '0'));
}

static bool parse_usual(struct span word, struct entry *entry) {
    return word.length && (is_digit(word.data[0]) || word.data[0] == 's' || word.data[0] == 'c') &&
           entry_parse(word, entry) && is_spelled_as_usual(word, *entry);
}

static bool read_entry(struct span word, struct look *look) {
    struct entry entry;
    if (!parse_usual(word, &entry))
        return false;
    int number = entry.target.number, version = number / 10 * 100 + number % 10;
    struct lifetime lifetime;
    look->entries++;
    look->known += target_lifetime(image_of(IMAGE_CUBIN, number, VARIANT_PLAIN), &lifetime);
    look->toolkits += entry.dotted && entry.ending == ENTRY_ENDING_NONE &&
                      entry.target.variant == VARIANT_PLAIN &&
                      versions_between(version, version) > VERSIONS_OLDER;
    look->prefixed |= entry.prefix != PREFIX_NONE;
    look->dotted |= entry.dotted;
    look->suffixed |= entry.ending == ENTRY_ENDING_REAL || entry.ending == ENTRY_ENDING_VIRTUAL;
    look->asks_for_tail |=
        entry.ending == ENTRY_ENDING_VIRTUAL && entry.target.variant != VARIANT_PLAIN;
    look->with_ptx |= entry.ending == ENTRY_ENDING_PTX;
    return true;
}

bool is_entry(struct span word) {
    struct entry entry;
    return parse_usual(word, &entry);
}

bool is_known_entry(struct span word) {
    struct look look = {0};
    return read_entry(word, &look) && look.known;
}

static bool is_unknown(struct span word) {
    for (size_t i = 0; i < word.length; i++)
        if (!is_name_character(word.data[i]) && !is_one_of(word.data[i], ".+-") &&
            (unsigned char)word.data[i] < 0x80)
            return true; /* a mark, or a placeholder of some template language */
    return false;
}

static struct look look_of(struct span text) {
    struct look look = {0};
    for (struct span word; span_take_word(&text, ENTRY_SEPARATORS, &word);) {
        bool unknown = is_unknown(word);
        look.unknowns += unknown;
        look.others += unknown ? word.data[0] == '-' || span_contains_any(word, "= / \" '")
                               : !read_entry(word, &look);
    }
    return look;
}

/* Kokkos names one GPU, as in Kokkos_ARCH_AMPERE80 or KOKKOS_ARCH=Ampere80, and builds its cubin
 * and PTX. */
static bool take_kokkos(struct extraction *extraction, struct span name, struct traced value) {
    struct span rest = name_last_part(name), gpu = traced_span(traced_unquote(value));
    if (!span_take_prefix_any_case(&rest, "kokkos_arch") ||
        (rest.length && !span_is_among(gpu, "ON 1 TRUE YES")))
        return false;
    for (struct span words = rest.length ? rest : gpu; span_take_word(&words, "_,;", &gpu);) {
        struct span generation = span_trim(gpu, "0123456789"),
                    number = span_slice(gpu, generation.length, SIZE_MAX);
        if (!gpu_key_of(extraction->arena, generation).generation || !is_entry(number))
            continue;
        struct draft text = {.arena = extraction->arena};
        for (size_t i = 0; i < number.length; i++)
            draft_put(&text, number.data[i], value.origins[0]);
        *PUSH(extraction->arena, &extraction->found) = (struct candidate){
            draft_traced(&text), name, DIALECT_CMAKE, DOUBT_DIALECT, .is_option = true,
            .is_respelled = true};
    }
    return true;
}

/* Takes `text` if it is one list and nothing else. */
static bool take_list(struct extraction *extraction, struct span name, struct list_name meaning,
                      struct traced text) {
    text = traced_trim(traced_unquote(text), ENTRY_SEPARATORS);
    struct span span = traced_span(text);
    if (!text.length || meaning.kind == NAME_NO_LIST || text.data[0] == '-')
        return false;
    struct look look = look_of(span);
    struct candidate candidate = {text, name, meaning.dialect,
                                  .doubts = look.unknowns ? DOUBT_PART : 0,
                                  .is_request = meaning.is_request};
    if (meaning.kind == NAME_STANDARD && meaning.dialect != DIALECT_NVCC) {
        *PUSH(extraction->arena, &extraction->found) = candidate;
        return true;
    }
    if (meaning.kind == NAME_OWN &&
        (span_equals_any_case(span, "native") || span_equals(span, "all-major"))) {
        *PUSH(extraction->arena, &extraction->found) =
            (struct candidate){text, name, DIALECT_CMAKE, .doubts = DOUBT_DIALECT | DOUBT_PTX};
        return true;
    }
    bool is_unmistakable = look.suffixed || look.with_ptx;
    size_t needed = meaning.kind >= NAME_VAGUE ? 1 : 3;
    bool plausible = meaning.kind >= NAME_OWN
                         ? look.known * 2 > look.entries
                         : look.known == look.entries && look.known >= needed &&
                               (meaning.kind == NAME_VAGUE || span_contains(span, ";"));
    if (look.others || look.entries <= meaning.is_table || !(is_unmistakable || plausible))
        return false;
    candidate.dialect = look.prefixed                                      ? DIALECT_IMAGES
                        : look.suffixed || !(look.dotted || look.with_ptx) ? DIALECT_CMAKE
                                                                           : DIALECT_TORCH;
    bool tells_ptx = is_unmistakable || candidate.dialect == meaning.dialect;
    /* CUDA_ARCHES = ["12.1"] may name toolkits. A list with `90a-virtual` is surely no table. */
    bool may_be_unused = (meaning.is_table && !look.asks_for_tail) ||
                         (!tells_ptx && (meaning.kind < NAME_VAGUE ||
                                         (look.toolkits == look.entries && !meaning.is_described)));
    candidate.doubts |= DOUBT_DIALECT | (may_be_unused ? DOUBT_USE : tells_ptx ? 0 : DOUBT_PTX);
    *PUSH(extraction->arena, &extraction->found) = candidate;
    return true;
}

/* The end of the nvcc option at `at` that names targets, with its value; `at` if it is none. */
static size_t flag_end(struct traced text, size_t at) {
    if (traced_has_at(text, at, "arch=compute_")) /* its -gencode is in another statement */
        return traced_until(text, at, FLAG_ENDS);
    if (traced_at(text, at) != '-')
        return at;
    size_t after = at;
    while (after - at < 32 && (is_letter(traced_at(text, after)) || traced_at(text, after) == '-'))
        after++;
    const struct flag *flag = flag_find(span_slice(traced_span(text), at, after), false);
    size_t value =
        flag_names_targets(flag) ? traced_skip(text, after, "=;" WORD_SEPARATORS QUOTES) : after;
    if (value == after)
        return at;
    size_t end = traced_until(text, value, FLAG_ENDS);
    struct span start = span_trim(span_slice(traced_span(text), value, end), QUOTES ",]");
    /* Apple's compiler has an -arch too, and never puts a `=` after it. */
    bool is_keyword = span_take_prefix(&start, "native") ||
                      (text.data[after] == '=' && span_is_among(start, "all all-major"));
    bool fits = flag->kind == FLAG_GENCODE
                    ? span_take_prefix(&start, "arch=") || traced_at(text, value) == MARK_UNKNOWN
                    : span_take_prefix(&start, "sm_");
    return fits || is_keyword || span_take_prefix(&start, "compute_") ? end : at;
}

static bool starts_word(struct traced text, size_t at) {
    return at == 0 || !(is_name_character(text.data[at - 1]) || text.data[at - 1] == '-');
}

static bool is_unknown_argument(struct traced text, size_t at) {
    return text.data[at] == MARK_UNKNOWN &&
           (at == 0 || is_one_of(text.data[at - 1], ";" WORD_SEPARATORS)) &&
           (at + 1 == text.length || is_one_of(text.data[at + 1], ";" WORD_SEPARATORS));
}

/* Adds the flag as nvcc gets it. Quotes after `code=` are nvcc's own, and mean what brackets do. */
static void add_flag(struct draft *flags, struct traced flag) {
    bool is_open = false;
    if (flags->length)
        draft_mark(flags, ' ');
    for (const char *c = flag.data[0] == '-' ? "" : "-gencode "; *c; c++)
        draft_put(flags, *c, flag.origins[0]);
    for (size_t i = 0; i < flag.length; i++) {
        if (is_one_of(flag.data[i], ";" WORD_SEPARATORS)) {
            draft_put(flags, ' ', flag.origins[i]);
        } else if (!is_one_of(flag.data[i], QUOTES)) {
            draft_copy(flags, flag, i);
        } else if (i >= 6 && traced_has_at(flag, i - 6, ",code=")) {
            draft_put(flags, '[', flag.origins[i]);
            is_open = true;
        }
    }
    if (is_open)
        draft_put(flags, ']', flag.origins[flag.length - 1]);
}

/* Takes the nvcc flags of `text` together as one list. */
static bool take_flags(struct extraction *extraction, struct span name, struct list_name meaning,
                       struct traced text) {
    struct draft flags = {.arena = extraction->arena};
    bool partial = false;
    for (size_t at = 0; at < text.length; at++) {
        partial |= is_unknown_argument(text, at);
        size_t end = starts_word(text, at) ? flag_end(text, at) : at;
        if (end == at)
            continue;
        struct traced flag = traced_trim(traced_slice(text, at, end), QUOTES ",");
        at = end - 1;
        if (traced_until(flag, 0, "\1{%$@<*") < flag.length ||
            traced_has_mark(flag, '[') != traced_has_mark(flag, ']'))
            partial = true;
        else
            add_flag(&flags, flag);
    }
    if (!flags.length || meaning.kind == NAME_NO_LIST)
        return false;
    /* These add to the flags that a build system writes. */
    partial |= clue_in(CLUE_ADDED_FLAGS, name);
    doubt_set doubts =
        (meaning.dialect == DIALECT_NVCC ? 0 : DOUBT_DIALECT) | (partial ? DOUBT_PART : 0);
    *PUSH(extraction->arena, &extraction->found) =
        (struct candidate){draft_traced(&flags), name, DIALECT_NVCC, .doubts = doubts};
    return true;
}

/* The end of the run of entries at `at`; `at` if there is none. */
static size_t run_end(struct traced text, size_t at, const char *separators) {
    size_t end = at;
    for (;;) {
        size_t stop = at;
        while (is_name_character(traced_at(text, stop)) ||
               is_one_of(traced_at(text, stop), ".+-\1"))
            stop++;
        struct span word = span_slice(traced_span(text), at, stop);
        if (!is_entry(word) && !span_contains(word, "\1"))
            return end;
        end = stop;
        at = traced_skip(text, stop, separators);
        if (at == stop)
            return end;
    }
}

/* The value that starts at `at`, after a name. A string may hold a whole command line, so the
 * quotes inside it count too. */
static struct traced value_at(struct traced text, size_t at, bool is_argument) {
    size_t opened = traced_skip(text, at, "\\");
    char quote[] = {traced_at(text, opened), MARK_BREAK, '\0'};
    if (is_one_of(quote[0], "\"'"))
        return traced_trim(traced_slice(text, opened + 1, traced_until(text, opened + 1, quote)),
                           QUOTES);
    size_t end = traced_until(text, at, "\"'`)>|&" WORD_SEPARATORS);
    size_t run = run_end(text, at, ";, " BARE_SEMICOLON);
    char next = traced_at(text, run);
    /* In `-DLIST=80;90 $MORE`, what is unknown is further options. */
    bool goes_on = span_has_digit(span_slice(traced_span(text), end, run)) ||
                   span_contains(span_slice(traced_span(text), at, end), ".");
    bool fills_quotes = is_one_of(next, "\"'") || (is_argument && (!next || next == MARK_BREAK));
    /* In `-DLIST=80;90;-DOTHER=1`, the last semicolon ends the list. */
    bool has_more_options = run > at && is_one_of(next, ";," BARE_SEMICOLON) &&
                            traced_until(traced_slice(text, 0, end), run, "=/") < end;
    if (run > end ? goes_on && fills_quotes : has_more_options)
        end = run;
    return traced_trim(traced_slice(text, at, end), "\\");
}

static struct traced without_backslashes(struct arena *arena, struct traced text) {
    if (!traced_has_mark(text, '\\'))
        return text;
    struct draft plain = {.arena = arena};
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] != '\\')
            draft_copy(&plain, text, i);
    return draft_traced(&plain);
}

/* Takes `NAME=list`, `-DNAME:TYPE=list` or `--name list` with its name from `start` to `end`, and
 * returns where the text goes on. */
static size_t take_named(struct extraction *extraction, struct traced text, size_t start,
                         size_t end) {
    struct span name = span_slice(traced_span(text), start, end);
    size_t sign = traced_at(text, end) == ':' ? traced_name_end(text, end + 1) : end;
    bool is_option = traced_has_at(text, start, "--");
    if (traced_at(text, sign) != '=' && !(is_option && is_one_of(traced_at(text, sign), " " BREAK)))
        return end;
    span_take_prefix(&name, "-D");
    struct list_name meaning = name_as_list(name);
    if (span_contains_any(name, "kokkos_arch") &&
        take_kokkos(extraction, name, value_at(text, sign + 1, false)))
        return end;
    if (meaning.kind == NAME_OTHER || flag_end(text, start) > start)
        return end;
    bool is_argument = start == 0 || is_one_of(text.data[start - 1], BREAK "=.");
    struct traced value = value_at(text, sign + 1, is_argument);
    if (meaning.dialect == DIALECT_NVCC && traced_at(value, 0) == '-' && is_argument)
        value = traced_slice(text, sign + 1, traced_until(text, sign, BREAK));
    /* A GPU's name may have spaces. */
    if (meaning.is_request && is_argument && !is_one_of(traced_at(text, sign + 1), QUOTES)) {
        value = traced_slice(text, sign + 1, traced_until(text, sign, BREAK));
        value = traced_slice(value, 0, traced_find(value, 0, " -"));
    }
    size_t after = value.length ? (size_t)(value.data - text.data) + value.length : end;
    if (meaning.kind == NAME_NO_LIST)
        return after;
    if (span_equals(name, "CUDA_ARCH_PTX")) {
        extraction->has_ptx_list = true;
        extraction->ptx = traced_trim(value, ENTRY_SEPARATORS);
    }
    if (!take_list(extraction, name, meaning, without_backslashes(extraction->arena, value)) &&
        !(meaning.dialect == DIALECT_NVCC && take_flags(extraction, name, meaning, value)))
        return end;
    extraction->found.items[extraction->found.count - 1].is_option =
        text.data[start] == '-' && meaning.kind >= NAME_OWN;
    return after;
}

/* Takes entries that no name precedes, under the name of the variable that they came from. */
static size_t take_unnamed(struct extraction *extraction, struct traced text, size_t start) {
    size_t end = run_end(text, start, ";, " BARE_SEMICOLON);
    if (end == start)
        return start;
    struct traced run = traced_slice(text, start, end);
    size_t first = traced_skip(run, 0, "\1" ENTRY_SEPARATORS);
    if (first == run.length)
        return end;
    struct span name = writer_of(extraction->program, run, first)->name;
    struct list_name meaning = name_as_list(name);
    bool stands_alone = (start == 0 || is_one_of(text.data[start - 1], "=\"'" WORD_SEPARATORS)) &&
                        (end == text.length || is_one_of(text.data[end], "\"'" WORD_SEPARATORS));
    if (meaning.kind > NAME_OWN)
        meaning.kind = NAME_OWN;
    if (meaning.kind > NAME_OTHER && (!stands_alone || meaning.kind == NAME_VAGUE))
        meaning.kind = NAME_OTHER;
    if (take_list(extraction, name, meaning, run) && !stands_alone)
        extraction->found.items[extraction->found.count - 1].doubts |= DOUBT_PART;
    return end;
}

struct candidates extract_lists(struct arena *arena, const struct program *program,
                                struct span name, struct list_name meaning, struct traced value) {
    struct extraction extraction = {.arena = arena, .program = program};
    if (meaning.kind == NAME_NO_LIST || take_kokkos(&extraction, name, value) ||
        take_list(&extraction, name, meaning, value))
        return extraction.found;
    bool has_flags = false;
    for (size_t at = 0; at < value.length;) {
        size_t end = at;
        while (is_name_character(traced_at(value, end)) || traced_at(value, end) == '-')
            end++;
        size_t next = at, flag = flag_end(value, at);
        if (flag > at) {
            has_flags = true;
            next = flag;
        } else if (is_digit(value.data[at]) || value.data[at] == MARK_UNKNOWN) {
            if (at == 0 || value.data[at - 1] != '.')
                next = take_unnamed(&extraction, value, at);
        } else if (end > at) {
            next = take_named(&extraction, value, at, end);
        }
        at = next > at ? next : end > at ? end : at + 1;
    }
    if (has_flags) {
        if (span_contains_any(traced_span(value), "CMAKE_CUDA_FLAGS"))
            name = span_of("CMAKE_CUDA_FLAGS");
        take_flags(&extraction, name, meaning, value);
    }
    for (size_t i = 0; i < extraction.found.count && extraction.has_ptx_list; i++) {
        struct candidate *list = &extraction.found.items[i];
        if (!span_equals(list->name, "CUDA_ARCH_BIN") || list->doubts & DOUBT_USE)
            continue;
        list->has_ptx_list = list->is_respelled = true;
        list->ptx = extraction.ptx;
        list->doubts &= ~(doubt_set)DOUBT_PTX;
        list->doubts |= traced_has_mark(list->ptx, MARK_UNKNOWN) ? DOUBT_PART : 0;
    }
    return extraction.found;
}

uint64_t extract_signature(struct traced value) {
    struct span rest = traced_span(value);
    bool has_options = false, has_unknowns = false;
    uint64_t whole = 0, relevant = 0;
    for (struct span word; span_take_word(&rest, ";" WORD_SEPARATORS, &word);) {
        uint32_t place = traced_of_part(value, word).origins[0].offset;
        bool unknown = span_equals(word, "\1");
        whole = table_hash(whole + (is_entry(word) ? place : 0), word);
        has_options |= word.data[0] == '-';
        has_unknowns |= unknown;
        if (!unknown && (is_entry(span_trim(word, QUOTES)) ||
                         span_contains_any(word, "arch sm_ compute -real -virtual cuda- cuda_ver")))
            relevant = table_hash(relevant + place, word);
    }
    return has_options ? relevant + has_unknowns : whole;
}
