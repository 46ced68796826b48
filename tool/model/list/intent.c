#include "model/list/intent.h"

struct intent intent_of(const struct list *list) {
    const struct image_set *images = &list->images;
    struct intent intent = {images->count > 0, images->count > 0, images->count > 0, false};
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        int capability = capability_of_number(image.number);
        intent.one_gpu &= capability == capability_of_number(images->items[0].number);
        intent.only_jetson &= capability_is_isolated(capability);
        intent.all_specific &= image.variant != VARIANT_PLAIN;
        intent.asks_for_specific_ptx |= image.kind == IMAGE_PTX && image.variant != VARIANT_PLAIN &&
                                        !image_set_has(&list->bare, image_as(image, IMAGE_CUBIN));
    }
    return intent;
}

struct criteria criteria_for_list(const struct criteria *given, const struct list *list) {
    struct criteria criteria = *given;
    struct list_context *context = &criteria.context;
    struct intent intent = intent_of(list);
    bool is_job = context->may_be_job && (intent.one_gpu || intent.only_jetson);
    bool is_for_some = is_job || context->is_for_one_target;
    criteria.closed |= is_job;
    const char *for_some = is_job ? "the list may be for a job with its own GPUs; give those under "
                                    "'lists' in .archpolicy.yaml"
                                  : "the build's other targets may serve the other GPUs";
    if (is_for_some)
        context->guesses[RULE_UNCOVERED_GPU] = for_some;
    if (context->is_builders && intent.one_gpu)
        context->guesses[RULE_SPECIFIC_PTX_TAIL] = "it is the builder's own list for one GPU";
    if (context->may_be_job && intent.all_specific &&
        (!intent.asks_for_specific_ptx || is_for_some))
        context->guesses[RULE_SPECIFIC_PTX_TAIL] =
            "a list of only a and f targets may be for kernels that have a fallback";

    bool *inapplicable = context->inapplicable.has;
    /* One target's kernels may be for some GPUs only, with a fallback elsewhere. */
    if (context->is_for_one_target || context->extent != EXTENT_WHOLE)
        inapplicable[RULE_NO_PTX] = inapplicable[RULE_GAP] = true;
    if (context->extent != EXTENT_WHOLE || (context->may_be_job && intent.only_jetson))
        inapplicable[RULE_JIT_ONLY] = true;
    if (context->extent != EXTENT_WHOLE)
        inapplicable[RULE_NEWER_GPU] = inapplicable[RULE_OLD_DRIVER] =
            inapplicable[RULE_UNKNOWN_COVERAGE] = inapplicable[RULE_SPARE_PTX] = true;
    if (context->extent == EXTENT_PART)
        inapplicable[RULE_UNCOVERED_GPU] = inapplicable[RULE_SPECIFIC_PTX_TAIL] = true;
    /* A project that takes bare numbers decides itself which get PTX, so that is not known. But a
     * last target such as 120f is passed on as it is. */
    if (context->extent == EXTENT_TARGETS && list->images.count)
        inapplicable[RULE_SPECIFIC_PTX_TAIL] |=
            list->images.items[list->images.count - 1].variant != VARIANT_FAMILY;
    return criteria;
}
