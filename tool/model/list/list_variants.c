#include "model/list/list_variants.h"

void list_read_opencv_ptx(struct arena *arena, struct span ptx, struct list *list) {
    list->images = image_set_without_kind(&list->images, IMAGE_PTX);
    list->bare.count = 0;
    for (struct span rest = ptx, word; span_take_word(&rest, ";, ", &word);) {
        struct list one;
        list_parse(arena, word, dialect_detect(word), &one);
        if (one.images.count)
            image_set_add(&list->images, image_as(one.images.items[0], IMAGE_PTX));
    }
}

/* From CMake's FindCUDA/select_compute_arch.cmake, which is the same from 3.20 to 4.1. */
bool list_read_for_findcuda(struct arena *arena, struct span text, struct list *list) {
    /* Each toolkit gets these; the rest depends on its version. */
    if (span_equals(text, "Common") || span_equals(text, "All")) {
        list_parse(arena, span_of("5.3;6.0;6.1;7.0;7.5"), DIALECT_TORCH, list);
        return false;
    }
    if (span_equals(text, "Auto")) {
        *list = (struct list){.dialect = DIALECT_TORCH, .keyword = KEYWORD_OFF};
        return true;
    }
    struct strings refused = {0};
    for (struct span word; span_take_word(&text, ";, ", &word);) {
        struct span bare = word;
        span_take_suffix(&bare, "+PTX");
        bool is_too_long =
            bare.length && is_digit(bare.data[0]) && span_contains(bare, ".") && bare.length > 3;
        if (is_too_long || span_is_among(bare, "Ada Hopper Blackwell Rubin"))
            *PUSH(arena, &refused) = text_excerpt(arena, bare);
    }
    if (!refused.count)
        return true;
    list->syntax = SYNTAX_UNREADABLE;
    list->problem = text_format(arena,
                                "FindCUDA refuses %s: it takes one digit on each side of the dot, "
                                "and generations up to Ampere; use CMAKE_CUDA_ARCHITECTURES",
                                text_enumerate(arena, &refused, "and"));
    return true;
}
