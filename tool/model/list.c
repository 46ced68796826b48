#include "model/list_reader.h"

static const char *const dialect_names[DIALECT_COUNT] = {"cmake",  "torch", "nvcc",
                                                         "images", "bazel", "spack"};

const char *dialect_name(enum dialect dialect) {
    return dialect_names[dialect];
}

bool dialect_parse(struct span name, enum dialect *dialect) {
    for (int i = 0; i < DIALECT_COUNT; i++) {
        if (span_equals_any_case(name, dialect_names[i])) {
            *dialect = (enum dialect)i;
            return true;
        }
    }
    return false;
}

static bool contains_any_case(struct span text, const char *part) {
    for (; text.length; text = span_slice(text, 1, SIZE_MAX))
        if (span_take_prefix_any_case(&text, part))
            return true;
    return false;
}

enum dialect dialect_detect(struct span text) {
    static const struct {
        const char *mark;
        enum dialect dialect;
    } marks[] = {{"-gencode", DIALECT_NVCC},
                 {"-generate-code", DIALECT_NVCC},
                 {"-gpu-architecture", DIALECT_NVCC},
                 {"-arch", DIALECT_NVCC},
                 {"cuda_arch=", DIALECT_SPACK},
                 {"-real", DIALECT_CMAKE},
                 {"-virtual", DIALECT_CMAKE},
                 {".", DIALECT_TORCH},
                 {"+ptx", DIALECT_TORCH},
                 {"sm_", DIALECT_IMAGES},
                 {"compute_", DIALECT_IMAGES}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (contains_any_case(text, marks[i].mark))
            return marks[i].dialect;
    struct span first;
    span_take_word(&text, WHITESPACE ";,\"'", &first);
    return is_torch_generation(first) ? DIALECT_TORCH : DIALECT_CMAKE;
}

bool loose_entry_parse(struct span word, struct loose_entry *entry) {
    *entry = (struct loose_entry){0};
    if (span_take_prefix_any_case(&word, "sm"))
        entry->prefix = PREFIX_SM;
    else if (span_take_prefix_any_case(&word, "compute"))
        entry->prefix = PREFIX_COMPUTE;
    else if (span_take_prefix_any_case(&word, "lto"))
        entry->prefix = PREFIX_LTO;
    if (entry->prefix != PREFIX_NONE)
        span_take_prefix(&word, "_");

    int number = 0, minor = 0;
    if (!span_take_number(&word, &number) || number > TARGET_NUMBER_LIMIT)
        return false;
    entry->dotted = span_take_prefix(&word, ".");
    if (entry->dotted) {
        if (!span_take_number(&word, &minor) || minor > 9)
            return false;
        number = number * 10 + minor;
    }
    enum variant variant = span_take_prefix_any_case(&word, "a")   ? VARIANT_SPECIFIC
                           : span_take_prefix_any_case(&word, "f") ? VARIANT_FAMILY
                                                                   : VARIANT_PLAIN;
    entry->target = image_of(IMAGE_CUBIN, number, variant);

    bool plus = span_take_prefix(&word, "+");
    bool joined = plus || span_take_prefix(&word, "-") || span_take_prefix(&word, "_");
    if (span_equals_any_case(word, "real"))
        entry->tail = TAIL_REAL;
    else if (span_equals_any_case(word, "virtual"))
        entry->tail = TAIL_VIRTUAL;
    else if (span_equals_any_case(word, "ptx"))
        entry->tail = TAIL_PTX;
    else if (word.length || joined)
        return false;
    return number <= TARGET_NUMBER_LIMIT;
}

void reader_object(struct list_reader *reader, enum syntax syntax, struct span quoted,
                   const char *remark) {
    if (syntax <= reader->list->syntax)
        return;
    reader->list->syntax = syntax;
    reader->list->problem = quoted.length ? text_format(reader->arena, "'%s' %s",
                                                        text_excerpt(reader->arena, quoted), remark)
                                          : remark;
}

void reader_add(struct list_reader *reader, struct image image) {
    if (!image_set_add(&reader->list->images, image))
        reader_object(reader, SYNTAX_UNREADABLE, span_of(""),
                      "the list names more targets than any toolkit has");
}

bool reader_take_keyword(struct list_reader *reader, struct span word) {
    for (enum keyword keyword = KEYWORD_ALL; keyword <= KEYWORD_NATIVE; keyword++) {
        if (!span_equals_any_case(word, keyword_name(keyword)))
            continue;
        if (!span_equals(word, keyword_name(keyword)))
            reader_object(reader, SYNTAX_MISSPELLED, word, "must be in lower case");
        reader->list->keyword = keyword;
        return true;
    }
    return false;
}

const char *keyword_name(enum keyword keyword) {
    static const char *const names[] = {"", "all", "all-major", "native", "OFF"};
    return names[keyword];
}

void list_parse(struct arena *arena, struct span text, enum dialect dialect, struct list *list) {
    *list = (struct list){.dialect = dialect};
    struct list_reader reader = {arena, list};
    if (dialect == DIALECT_NVCC)
        read_nvcc_flags(&reader, text);
    else
        read_entries(&reader, text);
    if (list->images.count == 0 && list->keyword == KEYWORD_NONE)
        reader_object(&reader, SYNTAX_UNREADABLE, span_of(""), "the list names no architecture");
}
