/* Images, the one thing that every list and every binary reduces to. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_IMAGE_H
#define ARCHPOLICY_MODEL_HARDWARE_IMAGE_H

#include "base/text.h"

#include <stdint.h>

/* A cubin is machine code. The driver compiles PTX when the program starts (JIT). LTO IR is
 * compiled by a device link. */
enum image_kind { IMAGE_CUBIN, IMAGE_PTX, IMAGE_LTO };
/* An `a` target such as 90a runs on its own GPU alone, and an `f` target such as 100f on its
 * family. They have instructions that the plain target lacks. */
enum variant { VARIANT_PLAIN, VARIANT_SPECIFIC /* a */, VARIANT_FAMILY /* f */ };

enum { TARGET_NUMBER_LIMIT = 999 };
/* The lowest numbers with an `a` and an `f` target. The majors below the second get no new minors.
 */
enum { FIRST_SPECIFIC_NUMBER = 90, FIRST_FAMILY_NUMBER = 100 };

/* Code of one kind for one target. Where only a target is meant, the kind is IMAGE_CUBIN. */
struct image {
    uint16_t number; /* as nvcc spells it: 90, 120, 101 */
    uint8_t kind;    /* enum image_kind */
    uint8_t variant; /* enum variant */
};

enum { IMAGE_SET_LIMIT = 255 }; /* every toolkit together has about half as many */

/* Ascending by number, then kind, then variant; no duplicates. Starts as {0}; copied by value. */
struct image_set {
    size_t count;
    struct image items[IMAGE_SET_LIMIT];
};

/* A short name, returned by value: `image_name(image).text` lasts to the end of the statement. */
struct name {
    char text[24];
};

/* `number` is at most TARGET_NUMBER_LIMIT. */
struct image image_of(enum image_kind kind, int number, enum variant variant);
/* The same target as another kind. */
struct image image_as(struct image image, enum image_kind kind);
/* What nvcc builds of tile kernels for an image: a plain cubin from 9.0 on is the `a` cubin. */
struct image image_of_tile_code(struct image image);
/* The order of an image_set; 0 when equal. */
int image_compare(struct image a, struct image b);

struct name image_name(struct image image);  /* sm_90a, compute_90, lto_100f */
struct name target_name(struct image image); /* 90a */
const char *variant_suffix(enum variant variant);
/* Reads exactly what image_name writes. Defined in list/entry.c. */
bool image_parse(struct span name, struct image *image);

/* False only when the set is full. */
bool image_set_add(struct image_set *set, struct image image);
void image_set_add_all(struct image_set *set, const struct image_set *more);
struct image_set image_set_without(const struct image_set *set, const struct image_set *others);
void image_set_remove(struct image_set *set, struct image image);
/* The index of `image`, or SIZE_MAX. */
size_t image_set_find(const struct image_set *set, struct image image);
bool image_set_has(const struct image_set *set, struct image image);
bool image_set_has_kind(const struct image_set *set, enum image_kind kind);
/* Whether it has PTX for an `a` or `f` target. */
bool image_set_has_specific_ptx(const struct image_set *set);
struct image_set image_set_without_kind(const struct image_set *set, enum image_kind kind);
/* How many major versions its targets have: 2 for sm_80, sm_86 and sm_90. */
int image_set_generations(const struct image_set *images);
bool image_set_equals(const struct image_set *a, const struct image_set *b);
/* The images' names with `separator` between them. */
const char *image_set_names(struct arena *arena, const struct image_set *set,
                            const char *separator);

#endif
