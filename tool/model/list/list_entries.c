/* Reads the dialects that are entries between separators: all but nvcc's flags. */
#include "model/list/list_reader.h"

#include "model/hardware/gpu.h"

#include <string.h>

#define QUOTES_AND_BRACKETS "\"'[]()"
#define ANY_SEPARATOR ";," WHITESPACE QUOTES_AND_BRACKETS

static const struct {
    const char *separators;
    const char *bad_separator, *bad_entry; /* remarks */
} grammars[DIALECT_COUNT] = {
    [DIALECT_CMAKE] = {";", "cannot separate the entries of a CMake list, which takes ';' alone",
                       "is not an entry of a CMake list, such as 86, 86-real or 90-virtual"},
    [DIALECT_TORCH] = {"; ", "cannot separate the entries of a torch list, which takes ';' or ' '",
                       "is not an entry of a torch list, such as 8.6, 9.0a or 9.0+PTX"},
    [DIALECT_IMAGES] = {ANY_SEPARATOR, "", "is not an image, such as sm_86 or compute_90"},
    [DIALECT_BAZEL] = {",", "cannot separate the entries of a Bazel list, which takes ',' alone",
                       "is not an entry of a Bazel list, such as sm_86 or compute_90"},
    [DIALECT_SPACK] = {",", "cannot separate the values of cuda_arch, which takes ',' alone",
                       "is not a value of Spack's cuda_arch, such as 86 or 90a"},
};

/* As in torch.utils.cpp_extension. */
static const struct torch_generation {
    const char *name, *entries;
} torch_generations[] = {
    {"Kepler+Tesla", "3.7"},     {"Kepler", "3.5+PTX"},
    {"Maxwell+Tegra", "5.3"},    {"Maxwell", "5.0;5.2+PTX"},
    {"Pascal", "6.0;6.1+PTX"},   {"Volta+Tegra", "7.2"},
    {"Volta", "7.0+PTX"},        {"Turing", "7.5+PTX"},
    {"Ampere+Tegra", "8.7"},     {"Ampere", "8.0;8.6+PTX"},
    {"Ada", "8.9+PTX"},          {"Hopper", "9.0+PTX"},
    {"Blackwell+Tegra", "11.0"}, {"Blackwell", "10.0;10.3;12.0;12.1+PTX"},
    {"Rubin", "10.7+PTX"},
};

bool dialect_has_target(enum dialect dialect, struct image target) {
    if (target.variant == VARIANT_FAMILY)
        return dialect != DIALECT_TORCH && dialect != DIALECT_BAZEL;
    return dialect != DIALECT_TORCH || target.number != 88;
}

const char *torch_refusal(struct image target) {
    if (target.variant == VARIANT_FAMILY)
        return "is refused by torch.utils.cpp_extension, which has no f targets; only a project "
               "with its own parser takes it";
    if (target.number == 88)
        return "is refused by torch.utils.cpp_extension";
    if (target.number == OLD_THOR_NUMBER)
        return "is refused by torch.utils.cpp_extension from torch 2.9, which calls Thor 11.0";
    return NULL;
}

static const struct torch_generation *find_torch_generation(struct span word) {
    span_take_suffix(&word, "+PTX");
    for (size_t i = 0; i < COUNT_OF(torch_generations); i++)
        if (span_equals_any_case(word, torch_generations[i].name))
            return &torch_generations[i];
    return NULL;
}

bool is_torch_generation(struct span word) {
    return find_torch_generation(word) != NULL;
}

/* Whether `word` is exactly how the dialect writes `entry`. */
static bool is_spelled_right(enum dialect dialect, struct span word, struct entry entry) {
    struct name name = entry_spelling(entry);
    const char *spelling = name.text;
    bool prefixed = entry.prefix != PREFIX_NONE, has_no_ending = entry.ending == ENTRY_ENDING_NONE;
    if (dialect == DIALECT_IMAGES)
        return prefixed && !entry.dotted && has_no_ending && span_equals_any_case(word, spelling);
    if (!span_equals(word, spelling))
        return false;
    switch (dialect) {
    case DIALECT_CMAKE:
        return !prefixed && !entry.dotted && entry.ending != ENTRY_ENDING_PTX;
    case DIALECT_TORCH:
        return !prefixed && entry.dotted && (has_no_ending || entry.ending == ENTRY_ENDING_PTX);
    case DIALECT_BAZEL:
        return has_no_ending && prefixed != entry.dotted && entry.prefix != PREFIX_LTO;
    default:
        return !prefixed && !entry.dotted && has_no_ending;
    }
}

static void add_entry(struct list_reader *reader, struct entry entry) {
    enum dialect dialect = reader->list->dialect;
    bool cubin = true, ptx = false;
    if (entry.ending != ENTRY_ENDING_NONE) {
        cubin = entry.ending != ENTRY_ENDING_VIRTUAL;
        ptx = entry.ending != ENTRY_ENDING_REAL;
    } else if (entry.prefix == PREFIX_LTO) {
        cubin = false;
        reader_add(reader, image_as(entry.target, IMAGE_LTO));
    } else if (entry.prefix == PREFIX_COMPUTE) {
        cubin = dialect == DIALECT_BAZEL;
        ptx = true;
    } else {
        ptx = dialect == DIALECT_CMAKE || dialect == DIALECT_SPACK ||
              (dialect == DIALECT_BAZEL && entry.dotted);
    }
    if (cubin)
        reader_add(reader, entry.target);
    if (ptx)
        reader_add(reader, image_as(entry.target, IMAGE_PTX));
    if (cubin && ptx && dialect == DIALECT_CMAKE)
        image_set_add(&reader->list->bare, entry.target);
}

static bool read_generation(struct list_reader *reader, struct span word) {
    const struct torch_generation *generation = find_torch_generation(word);
    if (!generation)
        return false;
    bool with_ptx = span_take_suffix(&word, "+PTX");
    if (reader->list->dialect != DIALECT_TORCH || !span_equals(word, generation->name))
        reader_report(reader, SYNTAX_MISSPELLED, word, grammars[reader->list->dialect].bad_entry);
    if (with_ptx && span_contains(span_of(generation->entries), "+PTX"))
        reader_report(reader, SYNTAX_DISPUTED, word,
                      "takes no +PTX in torch.utils.cpp_extension, though it does in PyTorch's "
                      "CMake build");
    reader->has_bare_hopper |= !with_ptx && span_equals(word, "Hopper");
    struct span rest = span_of(generation->entries), part;
    struct entry entry;
    while (span_take_word(&rest, ";", &part) && entry_parse(part, &entry)) {
        bool last = rest.length == 0;
        entry.ending = entry.ending == ENTRY_ENDING_PTX || (with_ptx && last) ? ENTRY_ENDING_PTX
                                                                              : ENTRY_ENDING_REAL;
        add_entry(reader, entry);
    }
    return true;
}

/* Words that turn the list off or leave the choice to the build. */
static bool is_opaque_word(enum dialect dialect, struct span word) {
    static const char *const cmake_false[] = {"OFF", "FALSE", "NO", "N", "0", "IGNORE"};
    for (size_t i = 0; dialect == DIALECT_CMAKE && i < COUNT_OF(cmake_false); i++)
        if (span_equals_any_case(word, cmake_false[i]))
            return true;
    if (dialect == DIALECT_TORCH)
        return span_equals(word, "All") || span_equals(word, "Common") || span_equals(word, "Auto");
    return dialect == DIALECT_SPACK && span_equals(word, "none");
}

static void read_word(struct list_reader *reader, struct span word, bool alone) {
    enum dialect dialect = reader->list->dialect;
    struct entry entry;
    if (is_opaque_word(dialect, word) && alone) {
        reader->list->keyword = KEYWORD_OFF;
    } else if ((dialect == DIALECT_CMAKE ||
                (dialect == DIALECT_TORCH && span_equals(word, "native"))) &&
               reader_take_keyword(reader, word)) {
        if (!alone)
            reader_report(reader, SYNTAX_MISSPELLED, word, "must stand alone");
    } else if (entry_parse(word, &entry)) {
        if (!is_spelled_right(dialect, word, entry))
            reader_report(reader, SYNTAX_MISSPELLED, word, grammars[dialect].bad_entry);
        if (dialect == DIALECT_TORCH && !dialect_has_target(dialect, entry.target))
            reader_report(reader, SYNTAX_DISPUTED, word, torch_refusal(entry.target));
        if (dialect == DIALECT_BAZEL && !dialect_has_target(dialect, entry.target))
            reader_report(reader, SYNTAX_MISSPELLED, word,
                          "is refused by Bazel's CUDA rules, which have no f targets");
        reader->has_undotted |= !entry.dotted;
        add_entry(reader, entry);
    } else if (!read_generation(reader, word)) {
        reader_report(reader, SYNTAX_UNREADABLE, word, grammars[dialect].bad_entry);
    }
}

/* Judges the characters before an entry, or after the last. */
static void read_separator(struct list_reader *reader, struct span gap, bool first, bool last) {
    enum dialect dialect = reader->list->dialect;
    for (size_t i = 0; i < gap.length; i++) {
        if (is_one_of(gap.data[i], grammars[dialect].separators))
            continue;
        bool quote = is_one_of(gap.data[i], QUOTES_AND_BRACKETS);
        reader_report(reader, SYNTAX_MISSPELLED, span_slice(gap, i, i + 1),
                      quote ? "reaches the build as part of the list; leave it out"
                            : grammars[dialect].bad_separator);
    }
    bool empty_entry = gap.length > (first || last ? 0u : 1u);
    if (!empty_entry || dialect == DIALECT_IMAGES || (dialect == DIALECT_CMAKE && !first))
        return;
    if (dialect == DIALECT_TORCH)
        reader_report(reader, SYNTAX_DISPUTED, gap,
                      "leaves an empty entry, which torch.utils.cpp_extension refuses, though "
                      "PyTorch's CMake build takes it");
    else
        reader_report(reader, SYNTAX_MISSPELLED, gap, "leaves an empty entry");
}

/* Removes what the dialect's own tool removes before it looks at the list. */
static struct span without_wrapping(struct span text, enum dialect dialect) {
    if (dialect == DIALECT_CMAKE) /* as cmake -D does */
        while (text.length && is_one_of(text.data[text.length - 1], " \t\r"))
            text.length--;
    if (dialect == DIALECT_SPACK) {
        text = span_trim(text, WHITESPACE);
        if (!span_take_prefix(&text, "cuda_arch:=") && !span_take_prefix(&text, "cuda_arch=="))
            span_take_prefix(&text, "cuda_arch=");
    }
    const char *quotes = dialect == DIALECT_CMAKE ? "'" : dialect == DIALECT_SPACK ? "'\"" : "";
    if (text.length >= 2 && is_one_of(text.data[0], quotes) &&
        text.data[text.length - 1] == text.data[0])
        return span_slice(text, 1, text.length - 1);
    return text;
}

/* Reads 8.6(8.0), the sm_86 cubin from the PTX of 8.0, if `word` and `rest` spell that. */
static bool read_cross_built(struct list_reader *reader, struct span word, struct span *rest) {
    struct span after = *rest, inner;
    struct entry code, source;
    if (reader->list->dialect != DIALECT_TORCH || !span_take_prefix(&after, "(") ||
        !span_take_word(&after, ANY_SEPARATOR, &inner) || !span_take_prefix(&after, ")") ||
        !entry_parse_exact(word, &code) || !entry_parse_exact(inner, &source) || !code.dotted ||
        !source.dotted || code.ending || source.ending || source.target.number > code.target.number)
        return false;
    reader_add_from(reader, code.target, source.target);
    image_set_add(&reader->list->sources, image_as(source.target, IMAGE_PTX));
    /* CMake's select_compute_arch takes every number of such an entry for its PTX. */
    if (span_take_prefix(&after, "+PTX")) {
        reader_add(reader, image_as(code.target, IMAGE_PTX));
        reader_add(reader, image_as(source.target, IMAGE_PTX));
    }
    reader_report(reader, SYNTAX_DISPUTED,
                  (struct span){word.data, (size_t)(after.data - word.data)},
                  "is refused by torch.utils.cpp_extension, though PyTorch's CMake build takes it");
    *rest = after;
    return true;
}

/* Where every entry is dotted, Bazel sorts them as text, so that 90 follows 100, and gives only
 * the last its PTX. */
static void keep_last_bazel_ptx(struct image_set *images) {
    struct image last = images->items[0];
    for (size_t i = 1; i < images->count; i++)
        if (strcmp(target_name(images->items[i]).text, target_name(last).text) > 0)
            last = images->items[i];
    *images = image_set_without_kind(images, IMAGE_PTX);
    image_set_add(images, image_as(last, IMAGE_PTX));
}

/* torch's two parsers disagree on whether `Hopper` has PTX. That matters if there is no other. */
static void report_bare_hopper(struct list_reader *reader) {
    struct image_set others = reader->list->images;
    image_set_remove(&others, image_of(IMAGE_PTX, 90, VARIANT_PLAIN));
    if (!image_set_has_kind(&others, IMAGE_PTX))
        reader_report(reader, SYNTAX_DISPUTED, span_of("Hopper"),
                      "has PTX in torch.utils.cpp_extension, but none in PyTorch's CMake build");
}

void read_entries(struct list_reader *reader, struct span text) {
    struct list *list = reader->list;
    struct span rest = without_wrapping(text, list->dialect);
    for (bool first = true; list->syntax != SYNTAX_UNREADABLE; first = false) {
        struct span before = rest, word;
        bool more = span_take_word(&rest, ANY_SEPARATOR, &word);
        size_t gap = before.length - rest.length - word.length;
        read_separator(reader, span_slice(before, 0, gap), first, !more);
        if (!more)
            break;
        if (!read_cross_built(reader, word, &rest))
            read_word(reader, word, first && rest.length == 0);
    }
    if (list->dialect == DIALECT_BAZEL && !reader->has_undotted && list->images.count)
        keep_last_bazel_ptx(&list->images);
    if (reader->has_bare_hopper)
        report_bare_hopper(reader);
    if (list->images.count)
        list->keyword = KEYWORD_NONE;
}
