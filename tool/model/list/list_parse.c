/* Finds the dialect of a text, and hands the text to the reader of that dialect. */
#include "model/list/flags.h"
#include "model/list/list_reader.h"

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
        if (span_contains_any(text, flag->name) || span_contains_any(text, flag->other_name + 1))
            return DIALECT_NVCC;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_contains_any(text, marks[i].mark))
            return marks[i].dialect;
    struct span first;
    span_take_word(&text, WHITESPACE ";,\"'", &first);
    return is_torch_generation(first) ? DIALECT_TORCH : DIALECT_CMAKE;
}

void list_parse(struct arena *arena, struct span text, enum dialect dialect, struct list *list) {
    *list = (struct list){.dialect = dialect};
    struct list_reader reader = {.arena = arena, .list = list};
    if (dialect == DIALECT_NVCC)
        read_nvcc_flags(&reader, text);
    else
        read_entries(&reader, text);
    if (list->images.count == 0 && list->keyword == KEYWORD_NONE)
        reader_report(&reader, SYNTAX_UNREADABLE, span_of(""), "the list names no architecture");
}
