#include "model/verdict/coverage.h"

bool image_runs_on(struct image image, int capability) {
    int own = capability_of_number(image.number);
    if (image.kind == IMAGE_LTO)
        return false;
    /* Plain PTX goes by its written number: ptxas takes compute_101 for sm_103. */
    if (image.kind == IMAGE_PTX && image.variant == VARIANT_PLAIN)
        return capability >= image.number;
    if (own == capability)
        return true;
    return image.variant != VARIANT_SPECIFIC && own / 10 == capability / 10 && own < capability &&
           !capability_is_isolated(own) && !capability_is_isolated(capability);
}

/* A cubin before PTX, then the higher number, then `a` before `f` before plain. */
static int preference(struct image image) {
    static const int by_variant[] = {0, 2, 1};
    return (image.kind == IMAGE_CUBIN) * 10000 + image.number * 3 + by_variant[image.variant];
}

struct coverage coverage_of(const struct image_set *images, int capability, bool jit) {
    struct coverage best = {STATUS_NONE, {0}};
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (!image_runs_on(image, capability) || (image.kind == IMAGE_PTX && !jit))
            continue;
        if (best.status == STATUS_NONE || preference(image) > preference(best.image))
            best = (struct coverage){image.kind == IMAGE_CUBIN ? STATUS_CUBIN : STATUS_JIT, image};
    }
    return best;
}

bool coverage_has_only_other_8x(const struct image_set *images, int capability) {
    if ((capability != 87 && capability != 88) ||
        coverage_of(images, capability, false).status == STATUS_CUBIN)
        return false;
    return coverage_of(images, 86, false).status == STATUS_CUBIN;
}

const char *status_name(enum status status) {
    static const char *const names[] = {"none", "partial", "jit", "cubin", "unknown"};
    return names[status];
}
