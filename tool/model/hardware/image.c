#include "model/hardware/image.h"

#include <stdio.h>
#include <string.h>

static const char *const kind_prefixes[] = {"sm_", "compute_", "lto_"};

struct image image_of(enum image_kind kind, int number, enum variant variant) {
    return (struct image){(uint16_t)number, (uint8_t)kind, (uint8_t)variant};
}

struct image image_as(struct image image, enum image_kind kind) {
    return image_of(kind, image.number, image.variant);
}

struct image image_of_tile_code(struct image image) {
    if (image.kind == IMAGE_CUBIN && image.variant == VARIANT_PLAIN &&
        image.number >= FIRST_SPECIFIC_NUMBER)
        image.variant = VARIANT_SPECIFIC;
    return image;
}

int image_compare(struct image a, struct image b) {
    if (a.number != b.number)
        return a.number - b.number;
    return a.kind != b.kind ? a.kind - b.kind : a.variant - b.variant;
}

const char *variant_suffix(enum variant variant) {
    return variant == VARIANT_SPECIFIC ? "a" : variant == VARIANT_FAMILY ? "f" : "";
}

static struct name prefixed_name(const char *prefix, struct image image) {
    struct name name;
    snprintf(name.text, sizeof name.text, "%s%d%s", prefix, image.number,
             variant_suffix(image.variant));
    return name;
}

struct name image_name(struct image image) {
    return prefixed_name(kind_prefixes[image.kind], image);
}

struct name target_name(struct image image) {
    return prefixed_name("", image);
}

/* Where `image` is, or where it belongs. */
static size_t image_position(const struct image_set *set, struct image image) {
    size_t at = 0;
    while (at < set->count && image_compare(set->items[at], image) < 0)
        at++;
    return at;
}

size_t image_set_find(const struct image_set *set, struct image image) {
    size_t at = image_position(set, image);
    return at < set->count && image_compare(set->items[at], image) == 0 ? at : SIZE_MAX;
}

bool image_set_has(const struct image_set *set, struct image image) {
    return image_set_find(set, image) != SIZE_MAX;
}

bool image_set_add(struct image_set *set, struct image image) {
    if (image_set_has(set, image))
        return true;
    if (set->count == IMAGE_SET_LIMIT)
        return false;
    size_t at = image_position(set, image);
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof image);
    set->items[at] = image;
    return true;
}

void image_set_add_all(struct image_set *set, const struct image_set *more) {
    for (size_t i = 0; i < more->count; i++)
        image_set_add(set, more->items[i]);
}

struct image_set image_set_without(const struct image_set *set, const struct image_set *others) {
    struct image_set rest = *set;
    for (size_t i = 0; i < others->count; i++)
        image_set_remove(&rest, others->items[i]);
    return rest;
}

void image_set_remove(struct image_set *set, struct image image) {
    if (!image_set_has(set, image))
        return;
    size_t at = image_position(set, image);
    memmove(set->items + at, set->items + at + 1, (--set->count - at) * sizeof image);
}

bool image_set_has_kind(const struct image_set *set, enum image_kind kind) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].kind == kind)
            return true;
    return false;
}

bool image_set_has_specific_ptx(const struct image_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].kind == IMAGE_PTX && set->items[i].variant != VARIANT_PLAIN)
            return true;
    return false;
}

struct image_set image_set_without_kind(const struct image_set *set, enum image_kind kind) {
    struct image_set rest = {0};
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].kind != kind)
            image_set_add(&rest, set->items[i]);
    return rest;
}

bool image_set_equals(const struct image_set *a, const struct image_set *b) {
    return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof *a->items);
}

const char *image_set_names(struct arena *arena, const struct image_set *set,
                            const char *separator) {
    struct buffer names = {.arena = arena};
    for (size_t i = 0; i < set->count; i++)
        buffer_join(&names, separator, image_name(set->items[i]).text);
    return buffer_text(&names);
}

int image_set_generations(const struct image_set *images) {
    int count = 0;
    for (size_t i = 0; i < images->count; i++)
        count += i == 0 || images->items[i].number / 10 != images->items[i - 1].number / 10;
    return count;
}
