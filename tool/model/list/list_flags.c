/* Reads nvcc's -gencode, -arch and -code flags, as a command line or a build file has them. */
#include "model/list/list_reader.h"

#include "base/table.h"
#include "model/list/flags.h"
#include "model/verdict/coverage.h"

#define FLAG_SEPARATORS WHITESPACE ";"
/* Left on by a shell, Python or Make. Around several codes, nvcc needs a quote or a bracket. */
#define FLAG_WRAPPING "\"'\\[]()"

/* The next of a value's parts, which commas divide. */
static bool next_part(struct span *value, struct span *part) {
    while (span_take_word(value, "," WHITESPACE, part)) {
        *part = span_trim(*part, FLAG_WRAPPING);
        if (part->length)
            return true;
    }
    return false;
}

/* `assumed` is the kind that a word without a prefix was meant as. */
static bool read_image(struct list_reader *reader, struct span word, enum image_kind assumed,
                       struct image *image) {
    static const char remark[] = "is not a target of nvcc, such as sm_86 or compute_90";
    struct entry entry;
    word = span_trim(word, FLAG_WRAPPING);
    if (image_parse(word, image))
        return true;
    bool understood = entry_parse(word, &entry);
    reader_report(reader, understood ? SYNTAX_MISSPELLED : SYNTAX_UNREADABLE, word,
                  word.length ? remark : "a flag has an empty target");
    enum image_kind kinds[] = {assumed, IMAGE_CUBIN, IMAGE_PTX, IMAGE_LTO};
    *image = image_as(entry.target, kinds[entry.prefix]);
    return understood;
}

static bool read_source(struct list_reader *reader, struct span word, struct image *source) {
    if (!read_image(reader, word, IMAGE_PTX, source))
        return false;
    if (source->kind == IMAGE_CUBIN)
        reader_report(reader, SYNTAX_MISSPELLED, word,
                      "must be a compute_ target, since the code is named separately");
    *source = image_as(*source, IMAGE_PTX);
    image_set_add(&reader->list->sources, *source);
    return true;
}

static bool compiles_to(struct image source, struct image code) {
    if (code.kind == IMAGE_PTX)
        return image_compare(source, code) == 0;
    if (source.variant == VARIANT_SPECIFIC && code.variant != VARIANT_SPECIFIC)
        return false;
    return source.number <= code.number && image_runs_on(source, capability_of_number(code.number));
}

static void read_code(struct list_reader *reader, struct image source, struct span word) {
    struct image code;
    if (!read_image(reader, word, IMAGE_CUBIN, &code))
        return;
    if (!compiles_to(source, code)) {
        if (reader->list->syntax < SYNTAX_MISSPELLED)
            reader_report(
                reader, SYNTAX_MISSPELLED, word,
                text_format(reader->arena, "cannot be built from %s", image_name(source).text));
        source = code; /* so that the fix does not keep the impossible pair */
    } else if (source.variant == VARIANT_FAMILY && code.variant == VARIANT_PLAIN) {
        code.variant = VARIANT_FAMILY;
    }
    reader_add_from(reader, code, source);
}

/* arch=compute_90,code=[sm_90,compute_90], with the keys in either order. */
static void read_gencode(struct list_reader *reader, struct span text) {
    struct span value = text, part;
    struct image source = {0};
    bool has_source = false, in_codes = false;
    while (next_part(&value, &part))
        if (span_take_prefix_any_case(&part, "arch="))
            has_source = read_source(reader, part, &source);
    size_t codes = 0;
    for (value = text; has_source && next_part(&value, &part);) {
        if (span_take_prefix_any_case(&part, "arch=")) {
            in_codes = false;
        } else if (span_take_prefix_any_case(&part, "code=") || in_codes) {
            in_codes = true;
            codes++;
            read_code(reader, source, part);
        } else {
            reader_report(reader, SYNTAX_UNREADABLE, part, "is neither arch= nor code=");
        }
    }
    if (codes == 0)
        reader_report(reader, SYNTAX_UNREADABLE, text,
                      text.length ? "needs both arch= and code=" : "-gencode has no value");
    else if (!span_contains(text, "arch=") || !span_contains(text, "code="))
        reader_report(reader, SYNTAX_MISSPELLED, text, "must be in lower case");
    else if (codes > 1 && !span_contains(text, "[") && !span_contains(text, "\""))
        reader_report(reader, SYNTAX_MISSPELLED, text, "needs brackets around its codes");
}

/* -arch with no -code. An a or f target brings the plain PTX of its number as well. */
static void read_lone_arch(struct list_reader *reader, struct span text) {
    struct span value = text, part;
    for (size_t count = 0; next_part(&value, &part); count++) {
        struct image image;
        if (count == 1)
            reader_report(reader, SYNTAX_MISSPELLED, text, "is more than the one value of -arch");
        if (reader_take_keyword(reader, part) || !read_image(reader, part, IMAGE_CUBIN, &image))
            continue;
        reader_add(reader, image);
        if (image.kind != IMAGE_LTO) {
            reader_add(reader, image_as(image, IMAGE_PTX));
            reader_add(reader, image_of(IMAGE_PTX, image.number, VARIANT_PLAIN));
        }
    }
}

/* Whether `word` goes on with a value that a stray space has cut. */
static bool continues_value(struct span word) {
    struct image image;
    word = span_trim(word, FLAG_WRAPPING ",");
    struct span first = span_slice(word, 0, span_find(word, ","));
    return image_parse(first, &image) || span_take_prefix(&word, "code=");
}

/* If `word` is the flag, finds its value: after '=', or in the next word. */
static bool take_flag(struct list_reader *reader, struct span word, struct span *rest,
                      enum flag_kind kind, struct span *value) {
    const struct flag *flag = flag_table;
    while (flag->kind != kind)
        flag++;
    const char *const names[] = {flag->name, flag->other_name};
    for (size_t i = 0; i < 2; i++) {
        *value = word;
        if (!span_take_prefix_any_case(value, names[i]))
            continue;
        if (span_trim(*value, FLAG_WRAPPING ",").length == 0) {
            while (span_take_word(rest, FLAG_SEPARATORS, value) && span_equals(*value, "\\"))
                continue;
        } else if (!span_take_prefix(value, "=")) {
            continue;
        }
        if (!span_contains(word, names[i]))
            reader_report(reader, SYNTAX_MISSPELLED, word, "must be in lower case");
        struct span after = *rest, next;
        while (span_take_word(&after, FLAG_SEPARATORS, &next) && continues_value(next)) {
            value->length += rest->length - after.length;
            *rest = after;
            reader_report(reader, SYNTAX_MISSPELLED, *value, "has a space in it");
        }
        return true;
    }
    return false;
}

/* `values` are those of every -arch. Like nvcc, this accepts the same value twice. */
static void record_repeated_arch(struct list_reader *reader, const struct spans *values,
                                 bool has_code) {
    enum { MOST_NAMED = 6 };
    struct arena *arena = reader->arena;
    struct list meant = {.images = reader->list->images};
    struct list_reader other = {.arena = arena, .list = &meant};
    struct strings ignored = {0};
    struct table seen = {0};
    table_mark(arena, &seen, 0, span_trim(values->items[values->count - 1], FLAG_WRAPPING ","));
    for (size_t i = 0; i < values->count; i++) {
        struct span value = span_trim(values->items[i], FLAG_WRAPPING ",");
        if (!table_mark(arena, &seen, 0, value))
            continue;
        *PUSH(arena, &ignored) = text_format(arena, "-arch=%s", text_excerpt(arena, value));
        if (!has_code)
            read_lone_arch(&other, value);
    }
    if (!ignored.count)
        return;
    strings_abridge(arena, &ignored, MOST_NAMED, "flags");
    struct repeated_arch *repeated = arena_allocate(arena, 1, sizeof *repeated);
    repeated->ignored = text_enumerate(arena, &ignored, "and");
    if (meant.keyword == KEYWORD_NONE && meant.syntax != SYNTAX_UNREADABLE)
        repeated->meant = meant.images;
    reader->list->repeated_arch = repeated;
}

void read_nvcc_flags(struct list_reader *reader, struct span text) {
    struct spans arch_values = {0};
    struct buffer codes = {.arena = reader->arena};
    struct span word, value, arch = {0};
    while (span_take_word(&text, FLAG_SEPARATORS, &word)) {
        while (word.length && is_one_of(word.data[0], FLAG_WRAPPING))
            word = span_slice(word, 1, SIZE_MAX);
        if (take_flag(reader, word, &text, FLAG_GENCODE, &value)) {
            read_gencode(reader, value);
        } else if (take_flag(reader, word, &text, FLAG_ARCH, &value)) {
            arch = *PUSH(reader->arena, &arch_values) = value; /* nvcc uses the last */
        } else if (take_flag(reader, word, &text, FLAG_CODE, &value)) {
            buffer_append(&codes, value);
            buffer_add(&codes, ",");
        } else if (span_contains(word, "arch=compute_")) {
            reader_report(reader, SYNTAX_MISSPELLED, word, "lacks -gencode before it");
            read_gencode(reader, word);
        }
    }
    struct image source;
    if (codes.length == 0) {
        read_lone_arch(reader, arch);
    } else if (arch.length == 0) {
        reader_report(reader, SYNTAX_UNREADABLE, span_of(""), "-code needs -arch");
    } else if (read_source(reader, span_trim(arch, ","), &source)) {
        struct span listed = {codes.data, codes.length};
        while (next_part(&listed, &word))
            read_code(reader, source, word);
    }
    if (arch_values.count > 1)
        record_repeated_arch(reader, &arch_values, codes.length > 0);
}
