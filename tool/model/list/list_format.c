#include "model/list/list_format.h"

bool list_format_parse(struct span name, struct list_format *format) {
    *format = (struct list_format){.numbers = span_equals_any_case(name, "numbers")};
    return format->numbers ||
           (dialect_parse(name, &format->dialect) && format->dialect <= DIALECT_IMAGES);
}

/* Gives the GPUs of an f image a plain one. */
static void adapt_to_torch(struct arena *arena, struct image_set *images, struct strings *notes) {
    struct image_set given = *images, families = {0};
    for (size_t i = 0; i < given.count; i++) {
        struct image image = given.items[i];
        if (image.variant != VARIANT_FAMILY)
            continue;
        image_set_add(&families, image);
        image_set_remove(images, image);
        image_set_add(images, image_of(image.kind, image.number, VARIANT_PLAIN));
    }
    if (families.count)
        *PUSH(arena, notes) = text_format(
            arena,
            "torch has no f targets, so plain ones stand in for %s. Every GPU keeps a cubin, but "
            "one without an a target of its own cannot use its family's special instructions",
            image_set_names(arena, &families, " "));
}

static void note_torch_refusals(struct arena *arena, const struct image_set *images,
                                struct strings *notes) {
    for (size_t i = 0; i < images->count; i++) {
        const char *refusal = torch_refusal(images->items[i]);
        if (refusal && images->items[i].kind == IMAGE_CUBIN)
            *PUSH(arena, notes) = text_format(
                arena, "%s %s",
                list_spell(arena, &(struct image_set){1, {images->items[i]}}, DIALECT_TORCH, NULL),
                refusal);
    }
}

void list_format_adapt(struct arena *arena, struct list_format format,
                       const struct toolkit *toolkit, struct image_set *images,
                       struct strings *notes) {
    bool is_torch = format.dialect == DIALECT_TORCH, is_clang = toolkit && toolkit->is_clang;
    if (!is_torch && !is_clang)
        return;
    if (is_torch)
        adapt_to_torch(arena, images, notes);
    struct image_set before = *images;
    dialect_complete(DIALECT_TORCH, images);
    struct image_set added = image_set_without(images, &before);
    if (added.count)
        *PUSH(arena, notes) =
            text_format(arena, "%s builds no PTX without its cubin, so %s is added",
                        is_torch ? "torch" : "clang", image_set_names(arena, &added, " "));
    if (is_torch)
        note_torch_refusals(arena, images, notes);
}

bool list_format_print(struct arena *arena, struct list_format format,
                       const struct toolkit *toolkit, const struct image_set *images,
                       const char **text, struct error *error) {
    if (format.numbers) {
        *text = list_spell_numbers(arena, images);
        return true;
    }
    bool is_clang = toolkit && toolkit->is_clang;
    if (is_clang && format.dialect == DIALECT_NVCC) {
        *text = list_spell_for_clang(arena, images);
        return true;
    }
    /* For clang, CMake takes 90-real as "no PTX for 90", whatever else the list says. */
    return list_print(arena, images, format.dialect, is_clang ? images : NULL, text, error);
}
