/* NVIDIA's libraries, vLLM and others keep kernels for each generation apart, and pick among them
 * at run time. Nothing in a file says so. These guesses decide how a gap is shown, and never that
 * there is none. */
#include "model/verdict/generations.h"

#include "base/view.h"

/* A library with 4 sets of images has chosen its targets source by source. It may then be meant for
 * a GPU that only 1 in 25 of its fatbins runs on. */
enum { DISPATCHING_SETS = 4, DISPATCHING_ONE_IN = 25 };

static uint64_t group_weight(const struct group *group) {
    return offset_max(tallies_bytes(&group->tallies), group->count);
}

struct code_balance code_balance_of(const struct artifact *artifact, int capability) {
    struct code_balance balance = {.capability = capability};
    const struct image_set *previous[DISPATCHING_SETS];
    uint64_t all = 0, served = 0, lacking = 0, too_old = 0; /* bytes */
    uint64_t fatbins = 0, served_fatbins = 0;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        const struct image_set *images = &group->shape->images;
        uint64_t weight = group_weight(group);
        all += group->role == ROLE_LINK_INPUT ? 0 : weight;
        if (!group_counts(artifact, group) || !images->count)
            continue;
        size_t at = 0;
        while (at < balance.sets && !image_set_equals(previous[at], images))
            at++;
        if (at == balance.sets && at < DISPATCHING_SETS)
            previous[balance.sets++] = images;
        struct verdict verdict = group_verdict(artifact, group, capability, 0);
        int generations = image_set_generations(images);
        struct image last = images->items[images->count - 1];
        balance.widest = generations > balance.widest ? generations : balance.widest;
        fatbins += group->count;
        if (verdict.status != STATUS_NONE) {
            served += weight;
            served_fatbins += group->count;
            balance.has_special_image |= verdict.image.variant != VARIANT_PLAIN;
            continue;
        }
        lacking += generations > 1 ? weight : 0;
        too_old += generations > 1 && last.number < capability ? weight : 0;
    }
    /* A library that dispatches may have many more fatbins for single generations than for all. */
    balance.has_most =
        served >= lacking &&
        served_fatbins * (balance.sets == DISPATCHING_SETS ? DISPATCHING_ONE_IN : 2) >= fatbins;
    balance.is_too_new = too_old > all / 2 && too_old > served * 2;
    return balance;
}

/* Whether fatbins with these images, none of which runs on the GPU, look meant for other GPUs. */
static bool images_are_for_others(const struct code_balance *balance,
                                  const struct image_set *images) {
    if (!images->count || !balance->has_most)
        return false;
    /* sm_100a and nothing like it for 10.3 is the usual way to lose a GPU's fast path. */
    for (size_t i = 0; i < images->count; i++)
        if (images->items[i].variant != VARIANT_PLAIN && !balance->has_special_image &&
            images->items[i].number / 10 == balance->capability / 10 &&
            images->items[i].number < balance->capability)
            return false;
    int generations = image_set_generations(images);
    if (balance->capability < images->items[0].number || (generations == 1 && balance->widest > 1))
        return true;
    bool ends_below = images->items[images->count - 1].number < balance->capability;
    return balance->sets == DISPATCHING_SETS &&
           (ends_below ? generations * 2 : generations) < balance->widest;
}

bool group_is_for_others(const struct artifact *artifact, const struct group *group,
                         const struct code_balance *balance, int driver) {
    struct verdict verdict = group_verdict(artifact, group, balance->capability, driver);
    return verdict.status == STATUS_NONE && !verdict.cause && group->role != ROLE_LINK_INPUT &&
           !group->shape->is_tile &&
           !group_is_passed_over(artifact, group, balance->capability, driver) &&
           images_are_for_others(balance, &group->shape->images);
}

enum library_kind { LIBRARY_BROAD, LIBRARY_ONE_GENERATION, LIBRARY_SPECIAL_KERNELS };

static enum library_kind library_kind_of(const struct image_set *images) {
    bool all_specific = true;
    for (size_t i = 0; i < images->count; i++)
        all_specific &= images->items[i].variant != VARIANT_PLAIN;
    struct image last = images->items[images->count - 1];
    int generations = image_set_generations(images);
    /* FlashAttention 3 is Hopper's, with a fallback for sm_80. */
    if (all_specific ||
        (generations <= 2 && last.variant != VARIANT_PLAIN && last.kind == IMAGE_CUBIN))
        return LIBRARY_SPECIAL_KERNELS;
    return generations == 1 ? LIBRARY_ONE_GENERATION : LIBRARY_BROAD;
}

uint64_t artifact_weight(const struct artifact *artifact) {
    uint64_t weight = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        weight += group_weight(&artifact->groups.items[i]);
    return weight;
}

static uint64_t artifact_fatbins(const struct artifact *artifact) {
    uint64_t count = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        count += artifact->groups.items[i].content != CONTENT_EMPTY
                     ? artifact->groups.items[i].count
                     : 0;
    return count;
}

bool artifact_is_addition(const struct artifact *side, const struct artifact *other,
                          int capability) {
    /* The main library must not pass for an addition to a small helper. So an addition may be at
     * most a quarter, once or four times the other's size. Special kernels for a later GPU may have
     * any size, if the other is larger than a helper. */
    static const uint64_t most_quarters[] = {
        [LIBRARY_BROAD] = 1, [LIBRARY_ONE_GENERATION] = 4, [LIBRARY_SPECIAL_KERNELS] = 16};
    enum { LARGEST_HELPER = 1000 * 1000 };
    struct image_set images = artifact_images(side), others = artifact_images(other);
    if (!images.count) /* only PTX for later GPUs, which it loads by itself */
        return true;
    enum library_kind kind = library_kind_of(&images);
    bool is_later = images.items[0].number > capability;
    if (!is_later && (kind != LIBRARY_SPECIAL_KERNELS || !others.count ||
                      library_kind_of(&others) != LIBRARY_BROAD))
        return false;
    if (kind == LIBRARY_ONE_GENERATION && artifact_fatbins(other) <= artifact_fatbins(side))
        kind = LIBRARY_BROAD;
    uint64_t weight = artifact_weight(other);
    return artifact_weight(side) * 4 <= weight * most_quarters[kind] ||
           (is_later && kind == LIBRARY_SPECIAL_KERNELS && weight > LARGEST_HELPER);
}
