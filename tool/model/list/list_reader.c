#include "model/list/list_reader.h"

void reader_report(struct list_reader *reader, enum syntax syntax, struct span quoted,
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
        reader_report(reader, SYNTAX_UNREADABLE, span_of(""),
                      "the list names more targets than any toolkit has");
}

void reader_add_from(struct list_reader *reader, struct image image, struct image source) {
    struct cross_built_cubins *cross_built = &reader->list->cross_built;
    source = image_as(source, IMAGE_CUBIN);
    if (image.kind != IMAGE_PTX && image_compare(image_as(image, IMAGE_CUBIN), source) != 0 &&
        !image_set_has(&reader->list->images, image) &&
        cross_built->count < COUNT_OF(cross_built->items)) {
        cross_built->items[cross_built->count].cubin = image;
        cross_built->items[cross_built->count++].source = source;
    }
    reader_add(reader, image);
}

bool reader_take_keyword(struct list_reader *reader, struct span word) {
    for (enum keyword keyword = KEYWORD_ALL; keyword <= KEYWORD_NATIVE; keyword++) {
        if (!span_equals_any_case(word, keyword_name(keyword)))
            continue;
        if (!span_equals(word, keyword_name(keyword)))
            reader_report(reader, SYNTAX_MISSPELLED, word, "must be in lower case");
        reader->list->keyword = keyword;
        return true;
    }
    return false;
}
