#include "model/rules/fix_advice.h"

#include "model/list/intent.h"
#include "model/rules/repair.h"
#include "model/rules/wording.h"

static bool builds_target(const struct image_set *images, struct image target) {
    return image_set_has(images, image_as(target, IMAGE_CUBIN)) ||
           image_set_has(images, image_as(target, IMAGE_PTX));
}

/* A plain image that `fixed` adds, of a number that the list builds only as `a` or `f`. */
static bool fix_adds_untried(const struct list *original, const struct list *fixed,
                             struct image *added) {
    const struct image_set *images = &original->images;
    *added = (struct image){0};
    for (size_t i = 0; i < fixed->images.count; i++) {
        struct image image = fixed->images.items[i];
        if (image.variant == VARIANT_PLAIN && !builds_target(images, image) &&
            (builds_target(images, image_of(IMAGE_CUBIN, image.number, VARIANT_SPECIFIC)) ||
             builds_target(images, image_of(IMAGE_CUBIN, image.number, VARIANT_FAMILY))) &&
            (image.kind == IMAGE_PTX || added->kind != IMAGE_PTX))
            *added = image;
    }
    return added->number != 0;
}

/* `fixed` with the PTX of a lower plain target of the list in place of the PTX `added`. */
static bool fix_with_lower_ptx(const struct list *original, const struct list *fixed,
                               struct image added, const struct criteria *criteria, bool built,
                               enum rule goal, struct list *other) {
    for (size_t i = original->images.count; added.kind == IMAGE_PTX && i-- > 0;) {
        struct image lower = image_as(original->images.items[i], IMAGE_PTX), untried;
        if (lower.variant != VARIANT_PLAIN || lower.number >= added.number ||
            capability_is_isolated(capability_of_number(lower.number)))
            continue;
        *other = *fixed;
        image_set_remove(&other->images, added);
        image_set_remove(&other->images, image_as(added, IMAGE_CUBIN));
        image_set_add(&other->images, lower);
        dialect_complete(other->dialect, &other->images);
        return !fix_adds_untried(original, other, &untried) &&
               repair_is_valid(original, other, criteria, built, goal);
    }
    return false;
}

void fix_advice_add(struct arena *arena, const struct list *list, const struct criteria *given,
                    bool built, struct finding *finding) {
    struct criteria criteria = criteria_for_list(given, list);
    struct list fixed, other;
    struct image added;
    if (built) {
        criteria.toolkit = NULL;
        criteria.driver = 0;
    }
    if (!finding->fix || finding->advice)
        return;
    list_parse(arena, span_of(finding->fix), list->dialect, &fixed);
    if (!fix_adds_untried(list, &fixed, &added))
        return;
    finding->advice = text_format(
        arena, "code that needs an a or f target may not compile for %s, or be an empty stub there",
        image_name(added).text);
    if (!fix_with_lower_ptx(list, &fixed, added, &criteria, built, finding->rule, &other))
        return;
    finding->other_fix = list_spell(arena, &other.images, other.dialect, &other.bare);
    finding->advice = text_format(arena, "%s; if so, use: %s", finding->advice, finding->other_fix);
}

void fix_advice_name_toolkit(struct arena *arena, int toolkit, struct finding *finding) {
    struct list fixed;
    struct lifetime all = {0}, own;
    list_parse(arena, span_of(finding->fix), DIALECT_CMAKE, &fixed);
    for (size_t i = 0; i < fixed.images.count; i++)
        if (target_lifetime(fixed.images.items[i], &own))
            lifetime_narrow(&all, own);
    if (toolkit && !lifetime_has(all, toolkit))
        finding->advice =
            text_format(arena, "that list needs %s, and this file is from CUDA %s%s%s",
                        wording_toolkits(arena, all, toolkit), version_name(toolkit).text,
                        finding->advice ? "; " : "", finding->advice ? finding->advice : "");
}
