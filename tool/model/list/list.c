#include "model/list/flags.h"
#include "model/list/list_reader.h"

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

enum dialect dialect_detect(struct span text) {
    static const struct {
        const char *mark;
        enum dialect dialect;
    } marks[] = {{"cuda_arch=", DIALECT_SPACK}, {"cuda_arch:=", DIALECT_SPACK},
                 {"-real", DIALECT_CMAKE},      {"-virtual", DIALECT_CMAKE},
                 {".", DIALECT_TORCH},          {"+ptx", DIALECT_TORCH},
                 {"sm_", DIALECT_IMAGES},       {"compute_", DIALECT_IMAGES}};
    /* A long name may have lost one of its dashes. A lone -code is no list. */
    for (const struct flag *flag = flag_table; flag->kind <= FLAG_ARCH; flag++)
        if (span_holds_any(text, flag->name) || span_holds_any(text, flag->other_name + 1))
            return DIALECT_NVCC;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_holds_any(text, marks[i].mark))
            return marks[i].dialect;
    struct span first;
    span_take_word(&text, WHITESPACE ";,\"'", &first);
    return is_torch_generation(first) ? DIALECT_TORCH : DIALECT_CMAKE;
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

void reader_add_from(struct list_reader *reader, struct image image, struct image source) {
    struct lowered_cubins *lowered = &reader->list->lowered;
    source = image_as(source, IMAGE_CUBIN);
    if (image.kind != IMAGE_PTX && image_compare(image_as(image, IMAGE_CUBIN), source) != 0 &&
        !image_set_has(&reader->list->images, image) && lowered->count < COUNT_OF(lowered->items)) {
        lowered->items[lowered->count].cubin = image;
        lowered->items[lowered->count++].source = source;
    }
    reader_add(reader, image);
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

struct image list_source_of(const struct list *list, struct image image) {
    for (size_t i = 0; i < list->lowered.count; i++)
        if (image_compare(list->lowered.items[i].cubin, image) == 0)
            return list->lowered.items[i].source;
    return image_as(image, IMAGE_CUBIN);
}

const char *keyword_name(enum keyword keyword) {
    static const char *const names[] = {"", "all", "all-major", "native", "OFF"};
    return names[keyword];
}

void list_parse(struct arena *arena, struct span text, enum dialect dialect, struct list *list) {
    *list = (struct list){.dialect = dialect};
    struct list_reader reader = {.arena = arena, .list = list};
    if (dialect == DIALECT_NVCC)
        read_nvcc_flags(&reader, text);
    else
        read_entries(&reader, text);
    if (list->images.count == 0 && list->keyword == KEYWORD_NONE)
        reader_object(&reader, SYNTAX_UNREADABLE, span_of(""), "the list names no architecture");
}
