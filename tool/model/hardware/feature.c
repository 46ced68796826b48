#include "model/hardware/feature.h"

#define ROOT(number, variant) \
    { number, IMAGE_CUBIN, VARIANT_##variant }

/* tests/cli/test_features.py checks these rows, by assembling each instruction for every target. */
const struct feature feature_table[] = {
    {"cp-async", "cp.async.ca", 1100, {ROOT(80, PLAIN)}},
    {"bf16-mma", "mma.sync with .bf16", 1100, {ROOT(80, PLAIN)}},
    {"fp8-mma", "mma.sync with .e4m3", 1204, {ROOT(89, PLAIN)}},
    {"clusters", "barrier.cluster", 1108, {ROOT(90, PLAIN)}},
    {"tma", "cp.async.bulk.tensor", 1200, {ROOT(90, PLAIN)}},
    {"wgmma", "wgmma.mma_async", 1200, {ROOT(90, SPECIFIC)}},
    {"tcgen05", "tcgen05.mma", 1208, {ROOT(100, FAMILY), ROOT(110, FAMILY)}},
    {"block-scaled-mma", "mma.sync with .block_scale", 1208, {ROOT(120, FAMILY)}},
    {0},
};

bool feature_find(struct arena *arena, struct span name, const struct feature **feature,
                  struct error *error) {
    struct strings known = {0};
    for (*feature = feature_table; (*feature)->name; ++*feature) {
        if (span_equals_any_case(name, (*feature)->name))
            return true;
        *PUSH(arena, &known) = (*feature)->name;
    }
    return FAIL(error, "unknown feature '%s'; the features are %s", text_excerpt(arena, name),
                text_enumerate(arena, &known, "and"));
}

bool feature_is_plain(const struct feature *feature) {
    return feature->roots[0].variant == VARIANT_PLAIN;
}

const char *feature_describe_targets(struct arena *arena, const struct feature *feature) {
    struct strings roots = {0};
    for (const struct image *root = feature->roots; root->number; root++)
        *PUSH(arena, &roots) = text_format(arena, "%d", root->number);
    const char *numbers = text_enumerate(arena, &roots, "or");
    if (feature->roots->variant == VARIANT_FAMILY)
        return text_format(arena, "an a or f target of the %s family", numbers);
    return text_format(arena, "the target %s%s", numbers,
                       feature_is_plain(feature) ? " or later" : "a");
}

bool feature_in_gpu(const struct feature *feature, int capability) {
    for (const struct image *root = feature->roots; root->number; root++)
        if (image_runs_on(image_as(*root, IMAGE_PTX), capability))
            return true;
    return false;
}

bool feature_in_target(const struct feature *feature, struct image image) {
    return (feature_is_plain(feature) || image.variant != VARIANT_PLAIN) &&
           feature_in_gpu(feature, capability_of_number(image.number));
}

static struct image_set images_with_feature(const struct feature *feature,
                                            const struct image_set *images) {
    struct image_set kept = {0};
    for (size_t i = 0; i < images->count; i++)
        if (feature_in_target(feature, images->items[i]))
            image_set_add(&kept, images->items[i]);
    return kept;
}

struct image_set feature_targets(const struct feature *feature, const struct toolkit *toolkit) {
    if (toolkit->version < feature->first_toolkit)
        return (struct image_set){0};
    return images_with_feature(feature, &toolkit->targets);
}

/* The fleet's GPUs that a list is for. PTX reaches every later GPU, so of the default fleet only
 * those count that have a cubin or are no newer than the list's highest target. */
static struct fleet served_gpus(const struct image_set *list, const struct criteria *criteria) {
    struct fleet fleet = criteria_fleet(criteria), served = {0};
    int highest = list->count ? capability_of_number(list->items[list->count - 1].number) : 0;
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        enum status status = coverage_of(list, capability, true).status;
        if (status == STATUS_CUBIN ||
            (status == STATUS_JIT && (criteria->named.count || capability <= highest)))
            fleet_add(&served, fleet.items[i]);
    }
    return served;
}

/* The lowest plain cubin that serves the GPU, or else the lowest PTX. */
static void add_lowest_plain(const struct image_set *targets, int capability,
                             struct image_set *images) {
    for (enum image_kind kind = IMAGE_CUBIN; kind <= IMAGE_PTX; kind++) {
        for (size_t i = 0; i < targets->count; i++) {
            struct image image = image_as(targets->items[i], kind);
            if (image.variant == VARIANT_PLAIN && image_runs_on(image, capability)) {
                image_set_add(images, image);
                return;
            }
        }
    }
}

/* The highest f cubin that serves the GPU, or else its a cubin. */
static void add_special(const struct image_set *targets, int capability, struct image_set *images) {
    struct image best = {0};
    for (size_t i = 0; i < targets->count; i++) {
        struct image image = targets->items[i];
        if (image_runs_on(image, capability) &&
            (image.variant == VARIANT_FAMILY || best.variant != VARIANT_FAMILY))
            best = image;
    }
    if (best.number)
        image_set_add(images, best);
}

void feature_serve(const struct feature *feature, const struct toolkit *toolkit,
                   const struct fleet *fleet, bool jit, struct image_set *images) {
    struct image_set targets = feature_targets(feature, toolkit);
    for (size_t i = 0; i < fleet->count; i++) {
        int capability = fleet->items[i].capability;
        if (coverage_of(images, capability, jit).status == STATUS_NONE)
            (feature_is_plain(feature) ? add_lowest_plain : add_special)(&targets, capability,
                                                                         images);
    }
}

struct toolkit toolkit_for_dialect(const struct toolkit *toolkit, enum dialect dialect) {
    struct toolkit usable = *toolkit;
    for (size_t i = 0; i < toolkit->targets.count; i++)
        if (!dialect_has_target(dialect, toolkit->targets.items[i]))
            image_set_remove(&usable.targets, toolkit->targets.items[i]);
    return usable;
}

struct selection feature_select(struct arena *arena, const struct feature *feature,
                                const struct image_set *list, const struct criteria *criteria) {
    const struct toolkit *toolkit = criteria->toolkit;
    struct selection selection = {0};
    if (feature_targets(feature, toolkit).count == 0) {
        selection.reason =
            text_format(arena, "CUDA %s has no target with %s, which needs CUDA %s or later",
                        version_name(toolkit->version).text, feature->name,
                        version_name(feature->first_toolkit).text);
        return selection;
    }
    if (feature_is_plain(feature))
        selection.images = images_with_feature(feature, list);
    struct fleet served = served_gpus(list, criteria);
    feature_serve(feature, toolkit, &served, true, &selection.images);
    if (selection.images.count == 0)
        selection.reason = text_format(arena, "no target with %s serves a GPU that the list is for",
                                       feature->name);
    return selection;
}

struct selection feature_select_among(struct arena *arena, const struct image_set *wanted,
                                      const struct image_set *list,
                                      const struct criteria *criteria) {
    struct fleet served = served_gpus(list, criteria);
    struct selection selection = {0};
    bool any_offered = false;
    for (size_t i = 0; i < wanted->count; i++) {
        struct image image = wanted->items[i];
        if (!toolkit_offers(criteria->toolkit, image))
            continue;
        any_offered = true;
        for (size_t j = 0; j < served.count; j++)
            if (image_runs_on(image, served.items[j].capability))
                image_set_add(&selection.images, image);
    }
    const char *names = image_set_names(arena, wanted, ", ");
    if (!any_offered)
        selection.reason = text_format(arena, "CUDA %s has none of %s",
                                       version_name(criteria->toolkit->version).text, names);
    else if (selection.images.count == 0)
        selection.reason =
            text_format(arena, "none of %s serves a GPU that the list is for", names);
    return selection;
}
