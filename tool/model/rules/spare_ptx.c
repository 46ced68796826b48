#include "model/rules/spare_ptx.h"

#include "model/rules/repair.h"

/* One or two come with every short list of bare numbers, and cost little. */
enum { FEWEST_WORTH_A_NOTE = 3 };

void spare_ptx_check(struct arena *arena, const struct list *list, const struct criteria *criteria,
                     struct findings *findings) {
    /* The fix could not express arch=compute_80,code=sm_90 or LTO, and would change the build. */
    if (list->cross_built.count || image_set_has_kind(&list->images, IMAGE_LTO))
        return;
    struct fleet fleet = fleet_of_platform(criteria->platform, 0);
    for (size_t i = 0; i < criteria->named.count; i++)
        fleet_add(&fleet, criteria->named.items[i]);
    fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    struct list lean = *list;
    lean.images = image_set_without_kind(&list->images, IMAGE_PTX);
    lean.sources.count = 0;
    for (size_t i = 0; i < fleet.count; i++) {
        struct coverage coverage = coverage_of(&list->images, fleet.items[i].capability, true);
        if (coverage.status == STATUS_JIT)
            image_set_add(&lean.images, coverage.image);
    }
    /* PTX for a GPU of another platform is there on purpose, unless its cubin is there too. */
    for (size_t i = 0; i < list->images.count; i++) {
        struct image image = list->images.items[i];
        int capability = capability_of_number(image.number);
        if (coverage_of(&list->images, capability, false).status == STATUS_NONE)
            image_set_add(&lean.images, image);
    }
    dialect_complete(list->dialect, &lean.images);
    struct image_set spare = image_set_without(&list->images, &lean.images);
    if (spare.count < FEWEST_WORTH_A_NOTE ||
        !repair_is_valid(list, &lean, criteria, false, RULE_COUNT))
        return;
    finding_add(arena, findings, RULE_SPARE_PTX, SEVERITY_NOTE,
                "no GPU on %s would use %zu of the PTX images, from %s to %s; they only make the "
                "file larger",
                platform_name(criteria->platform), spare.count, image_name(spare.items[0]).text,
                image_name(spare.items[spare.count - 1]).text)
        ->fix = list_spell(arena, &lean.images, lean.dialect, &lean.bare);
}
