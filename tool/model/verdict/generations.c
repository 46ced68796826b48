/* NVIDIA's libraries, vLLM and others keep kernels for each generation apart, and pick among them
 * at run time. Nothing in a file says so. These rules were drawn from the image sets of cuBLAS,
 * cuDNN, NCCL, PyTorch and vLLM; they decide how a gap is shown, and never that there is none. */
#include "model/verdict/generations.h"

#include "model/verdict/verdict.h"

/* With this many image sets, a library has chosen targets source by source. */
enum { DISPATCHING_SETS = 4 };

int image_set_generations(const struct image_set *images) {
    int count = 0;
    for (size_t i = 0; i < images->count; i++)
        count += i == 0 || images->items[i].number / 10 != images->items[i - 1].number / 10;
    return count;
}

struct mix mix_of(const struct artifact *artifact, int capability) {
    struct mix mix = {.capability = capability};
    const struct image_set *previous[DISPATCHING_SETS];
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        const struct image_set *images = &group->shape->images;
        if (!group_counts(artifact, group))
            continue;
        size_t at = 0;
        while (at < mix.sets && !image_set_equals(previous[at], images))
            at++;
        if (at == mix.sets && at < DISPATCHING_SETS)
            previous[mix.sets++] = images;
        struct coverage coverage = coverage_of(images, capability, true);
        int generations = image_set_generations(images);
        mix.widest = generations > mix.widest ? generations : mix.widest;
        mix.fatbins += group->count;
        mix.served += coverage.status != STATUS_NONE ? group->count : 0;
        mix.has_own_path |=
            coverage.status != STATUS_NONE && coverage.image.variant != VARIANT_PLAIN;
    }
    return mix;
}

bool mix_has_for_others(const struct mix *mix, const struct image_set *images) {
    bool dispatches = mix->sets == DISPATCHING_SETS;
    if (!images->count || (!dispatches && mix->served * 2 < mix->fatbins))
        return false;
    /* sm_100a and nothing like it for 10.3 is the usual way to lose a GPU's fast path. */
    for (size_t i = 0; i < images->count; i++)
        if (images->items[i].variant != VARIANT_PLAIN && !mix->has_own_path &&
            images->items[i].number / 10 == mix->capability / 10 &&
            images->items[i].number < mix->capability)
            return false;
    int generations = image_set_generations(images);
    if (mix->capability < images->items[0].number || (generations == 1 && mix->widest > 1))
        return true;
    bool ends_below = images->items[images->count - 1].number < mix->capability;
    return dispatches && (ends_below ? generations * 2 < mix->widest : generations < mix->widest);
}

bool artifact_is_specialised(const struct artifact *artifact) {
    struct image_set images = artifact_images(artifact);
    bool all_specific = true;
    for (size_t i = 0; i < images.count; i++)
        all_specific &= images.items[i].variant != VARIANT_PLAIN;
    struct image last = images.count ? images.items[images.count - 1] : (struct image){0};
    int generations = image_set_generations(&images);
    /* FlashAttention 3 is Hopper's, with a fallback for sm_80. */
    bool has_fallback =
        generations == 2 && last.variant != VARIANT_PLAIN && last.kind == IMAGE_CUBIN;
    return images.count && (generations == 1 || all_specific || has_fallback);
}
