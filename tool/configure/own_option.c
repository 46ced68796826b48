#include "configure/own_option.h"

#include "model/hardware/toolkit.h"
#include "model/list/entry.h"

static struct image_set numbers_of_images(const struct image_set *images) {
    struct image_set numbers = {0};
    for (size_t i = 0; i < images->count; i++)
        image_set_add(&numbers, image_of(IMAGE_CUBIN, images->items[i].number, VARIANT_PLAIN));
    return numbers;
}

bool own_option_numbers(const struct record *option, struct image_set *numbers) {
    struct image_set images = {0};
    struct entry entry;
    struct lifetime lifetime;
    for (struct span rest = span_of(record_get(option, "VALUE")), word;
         span_take_word(&rest, ",; ", &word);) {
        if (!entry_parse(word, &entry) || !target_lifetime(entry.target, &lifetime))
            return false;
        image_set_add(&images, entry.target);
    }
    *numbers = numbers_of_images(&images);
    return numbers->count > 0;
}

bool own_option_is_among(const struct record *option, const struct image_set *images) {
    struct image_set wanted, built = numbers_of_images(images);
    return own_option_numbers(option, &wanted) && !image_set_without(&wanted, &built).count;
}

bool own_option_is_all_of(const struct record *option, const struct image_set *images) {
    struct image_set wanted, built = numbers_of_images(images);
    return own_option_numbers(option, &wanted) && image_set_equals(&wanted, &built);
}

const struct record *own_option_for_list(struct arena *arena, const struct records *records,
                                         const struct record *directory, const char *list,
                                         const struct image_set *images) {
    for (size_t i = 0; i < records->count; i++) {
        const struct record *option = records->items[i];
        if (option->kind != RECORD_OPTION || !own_option_is_among(option, images))
            continue;
        if (record_is_true(option, "IS_DECLARED"))
            return option;
        if (record_is_true(option, "WAS_READ") && own_option_is_all_of(option, images) &&
            !origin_find(arena, records, directory, "CMAKE_CUDA_ARCHITECTURES", list).is_literal &&
            !origin_find(arena, records, directory, "CUDA_ARCHITECTURES", list).is_literal)
            return option;
    }
    return NULL;
}
