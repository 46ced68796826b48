#include "model/list/list.h"

void dialect_complete(enum dialect dialect, struct image_set *images) {
    struct image_set given = *images;
    for (size_t i = 0; i < given.count; i++) {
        struct image image = given.items[i];
        if (dialect == DIALECT_NVCC || dialect == DIALECT_IMAGES)
            continue;
        if (image.kind == IMAGE_LTO)
            image_set_remove(images, image);
        if (image.kind == IMAGE_LTO || dialect != DIALECT_CMAKE)
            image_set_add(images, image_as(image, IMAGE_CUBIN));
        if (dialect == DIALECT_SPACK)
            image_set_add(images, image_as(image, IMAGE_PTX));
    }
}

static const char *spell_gencode(struct arena *arena, struct image source, struct image image) {
    return text_format(arena, "-gencode=arch=compute_%s,code=%s", target_name(source).text,
                       image_name(image).text);
}

/* The entry for `image`, or NULL where the entry of its cubin stands for both. */
static const char *spell_entry(struct arena *arena, struct image image, enum dialect dialect,
                               bool paired, bool bare) {
    struct name target = target_name(image);
    bool cubin = image.kind == IMAGE_CUBIN;
    if (dialect == DIALECT_NVCC)
        return spell_gencode(arena, image, image);
    if (dialect == DIALECT_IMAGES)
        return text_format(arena, "%s", image_name(image).text);
    if (dialect == DIALECT_CMAKE && !(paired && bare))
        return text_format(arena, "%s-%s", target.text, cubin ? "real" : "virtual");
    if (paired && !cubin)
        return NULL;
    if (dialect == DIALECT_TORCH)
        return text_format(arena, "%d.%d%s%s", image.number / 10, image.number % 10,
                           variant_suffix(image.variant), paired || !cubin ? "+PTX" : "");
    const char *prefix = dialect != DIALECT_BAZEL ? "" : paired || !cubin ? "compute_" : "sm_";
    return text_format(arena, "%s%s", prefix, target.text);
}

const char *list_spell(struct arena *arena, const struct image_set *images, enum dialect dialect,
                       const struct image_set *bare) {
    static const char *const separators[DIALECT_COUNT] = {";", ";", " ", " ", ",", ","};
    struct buffer text = {.arena = arena};
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i], cubin = image_as(image, IMAGE_CUBIN);
        bool paired =
            image_set_has(images, cubin) && image_set_has(images, image_as(image, IMAGE_PTX));
        const char *entry =
            spell_entry(arena, image, dialect, paired, bare && image_set_has(bare, cubin));
        if (entry)
            buffer_join(&text, separators[dialect], entry);
    }
    return buffer_text(&text);
}

const char *list_spell_flags(struct arena *arena, const struct list *list) {
    struct buffer text = {.arena = arena};
    for (size_t i = 0; i < list->images.count; i++) {
        struct image image = list->images.items[i];
        buffer_join(&text, " ", spell_gencode(arena, list_source_of(list, image), image));
    }
    return buffer_text(&text);
}

const char *list_spell_numbers(struct arena *arena, const struct image_set *images) {
    struct image_set targets = {0};
    for (size_t i = 0; i < images->count; i++)
        image_set_add(&targets, image_as(images->items[i], IMAGE_CUBIN));
    struct buffer text = {.arena = arena};
    for (size_t i = 0; i < targets.count; i++)
        buffer_join(&text, ";", target_name(targets.items[i]).text);
    return buffer_text(&text);
}

const char *list_spell_for_clang(struct arena *arena, const struct image_set *images) {
    struct buffer text = {.arena = arena};
    buffer_add(&text, "--no-cuda-include-ptx=all");
    for (size_t i = 0; i < images->count; i++)
        buffer_format(&text, " %s=sm_%s",
                      images->items[i].kind == IMAGE_PTX ? "--cuda-include-ptx" : "--cuda-gpu-arch",
                      target_name(images->items[i]).text);
    return buffer_text(&text);
}

bool list_print(struct arena *arena, const struct image_set *images, enum dialect dialect,
                const struct image_set *bare, const char **text, struct error *error) {
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        struct image_set implied = {1, {image}};
        dialect_complete(dialect, &implied);
        if (!image_set_has(&implied, image) ||
            (image.variant == VARIANT_FAMILY && !dialect_has_target(dialect, image)))
            return FAIL(error, "the %s dialect cannot express %s", dialect_name(dialect),
                        image_name(image).text);
        for (size_t j = 0; j < implied.count; j++)
            if (!image_set_has(images, implied.items[j]))
                return FAIL(error, "the %s dialect cannot express %s without %s",
                            dialect_name(dialect), image_name(image).text,
                            image_name(implied.items[j]).text);
    }
    *text = list_spell(arena, images, dialect, bare);
    return true;
}
