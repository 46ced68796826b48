/* Which targets the sources' inline PTX compiles for, and lists that keep to those. */
#include "model/list/gpu_path.h"

enum certainty use_refuses(const struct code_guards *guards, const struct instruction_use *use,
                           struct image target) {
    size_t at = image_set_find(&guards->targets, target);
    const struct feature *feature = instruction_feature(use->instruction);
    if (at == SIZE_MAX || use->reach[at] == REACH_NO)
        return CERTAINTY_NONE;
    bool is_sure = use->certainty == CERTAINTY_SURE && use->reach[at] == REACH_YES;
    /* A toolkit that is too old counts only if that is sure: an unread #if may test its version. */
    if (feature_in_target(feature, target))
        return is_sure && guards->toolkit && guards->toolkit < feature->first_toolkit
                   ? CERTAINTY_SURE
                   : CERTAINTY_NONE;
    return is_sure || use->certainty < CERTAINTY_SURE ? use->certainty : CERTAINTY_LIKELY;
}

const struct instruction_use *uses_refusing(const struct code_guards *guards, struct image target,
                                            enum certainty least) {
    for (size_t i = 0; i < guards->uses.count; i++)
        if (guards->uses.items[i].certainty >= least &&
            use_refuses(guards, &guards->uses.items[i], target) >= least)
            return &guards->uses.items[i];
    return NULL;
}

/* Among the targets of one number, plain code serves the most GPUs and `a` code the fewest. */
static int image_preference(struct image image) {
    return image.number * 3 + (image.variant == VARIANT_PLAIN) * 2 +
           (image.variant == VARIANT_FAMILY);
}

/* The closest image of a kind that runs on the GPU; number 0 if there is none. */
static struct image closest_image(const struct image_set *targets, enum image_kind kind,
                                  int capability) {
    struct image best = {0};
    for (size_t i = 0; i < targets->count; i++) {
        struct image image = image_as(targets->items[i], kind);
        if (image_runs_on(image, capability) && image_preference(image) > image_preference(best))
            best = image;
    }
    return best;
}

static struct image_set targets_that_compile(const struct code_guards *guards, enum certainty least,
                                             const struct toolkit *toolkit, enum dialect dialect) {
    struct image_set able = {0};
    for (size_t i = 0; i < guards->targets.count; i++) {
        struct image target = guards->targets.items[i];
        if (toolkit_offers(toolkit, target) && dialect_has_target(dialect, target) &&
            !uses_refusing(guards, target, least))
            image_set_add(&able, target);
    }
    return able;
}

bool uses_fix_list(const struct code_guards *guards, enum certainty least,
                   const struct criteria *criteria, struct list *list) {
    struct list mended = *list;
    for (size_t i = 0; i < list->images.count; i++)
        if (uses_refusing(guards, list_source_of(list, list->images.items[i]), least))
            image_set_remove(&mended.images, list->images.items[i]);
    if (mended.images.count == list->images.count)
        return true;
    struct image_set able = targets_that_compile(guards, least, criteria->toolkit, list->dialect);
    struct fleet fleet = criteria_fleet(criteria);
    if (!criteria->closed)
        fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        enum status before = coverage_of(&list->images, capability, true).status;
        if (coverage_of(&mended.images, capability, true).status >= before)
            continue;
        struct image cubin = closest_image(&able, IMAGE_CUBIN, capability);
        /* Prefer the PTX of a cubin that is built anyway: it adds no compilation. */
        struct image_set unbuilt = image_set_without(&able, &mended.images);
        struct image_set built = image_set_without(&able, &unbuilt);
        struct image ptx = closest_image(&built, IMAGE_PTX, capability);
        ptx = ptx.number ? ptx : closest_image(&able, IMAGE_PTX, capability);
        if (cubin.number || (ptx.number && (before == STATUS_JIT || least == CERTAINTY_SURE)))
            image_set_add(&mended.images, cubin.number ? cubin : ptx);
        else if (least < CERTAINTY_SURE || fleet_has(&criteria->named, capability))
            return false;
    }
    if (!mended.images.count)
        return false;
    mended.sources.count = mended.cross_built.count = 0;
    dialect_complete(mended.dialect, &mended.images);
    *list = mended;
    return true;
}
