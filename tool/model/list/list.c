#include "model/list/list.h"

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

struct image list_source_of(const struct list *list, struct image image) {
    for (size_t i = 0; i < list->cross_built.count; i++)
        if (image_compare(list->cross_built.items[i].cubin, image) == 0)
            return list->cross_built.items[i].source;
    return image_as(image, IMAGE_CUBIN);
}

const char *keyword_name(enum keyword keyword) {
    static const char *const names[] = {"", "all", "all-major", "native", "OFF"};
    return names[keyword];
}
