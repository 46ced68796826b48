/* The rule missing-feature. */
#include "model/hardware/feature.h"
#include "model/rules/repair.h"

static struct fleet gpus_missing(const struct feature *feature, const struct list *list,
                                 const struct criteria *criteria) {
    struct fleet fleet = criteria_fleet(criteria), missing = {0};
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        struct coverage coverage =
            coverage_of(&list->images, capability, criteria_allow_jit(criteria));
        bool too_old = criteria->toolkit && criteria->toolkit->version < feature->first_toolkit;
        if (feature_in_gpu(feature, capability) && coverage.status != STATUS_NONE &&
            (too_old || !feature_in_target(feature, list_source_of(list, coverage.image))))
            fleet_add(&missing, fleet.items[i]);
    }
    return missing;
}

static bool fix_with_toolkit(const struct feature *feature, const struct toolkit *toolkit,
                             const struct list *list, const struct criteria *criteria,
                             struct list *fixed) {
    struct list wider = *list;
    struct fleet missing = gpus_missing(feature, list, criteria);
    struct image_set added = {0};
    struct toolkit usable = toolkit_for_dialect(toolkit, list->dialect);
    feature_serve(feature, &usable, &missing, false, &added);
    image_set_add_all(&wider.images, &added);
    return repair_changed(list, &wider, criteria, fixed) &&
           !gpus_missing(feature, fixed, criteria).count;
}

/* With no toolkit named, the fix is that of the oldest toolkit that has one. */
static const char *feature_fix(struct arena *arena, const struct feature *feature,
                               const struct list *list, const struct criteria *criteria) {
    struct toolkit toolkit;
    for (size_t i = 0; criteria_toolkit_at(criteria, i, &toolkit); i++) {
        struct list fixed;
        if (fix_with_toolkit(feature, &toolkit, list, criteria, &fixed))
            return list_spell(arena, &fixed.images, fixed.dialect, &fixed.bare);
    }
    return NULL;
}

void feature_check(struct arena *arena, const struct feature *feature, const struct list *list,
                   const struct criteria *criteria, struct findings *findings) {
    struct fleet missing = gpus_missing(feature, list, criteria);
    if (missing.count == 0)
        return;
    const char *fix = feature_fix(arena, feature, list, criteria), *hint = "";
    if (criteria->toolkit && criteria->toolkit->version < feature->first_toolkit)
        hint = text_format(arena, "; it needs CUDA %s or later",
                           version_name(feature->first_toolkit).text);
    else if (!fix)
        hint = "; suggest --feature shows which of them the toolkit can serve";
    finding_add(arena, findings, RULE_MISSING_FEATURE, SEVERITY_WARNING,
                "%s %s %s, but would run code that is built without it%s",
                fleet_describe(arena, &missing), missing.count == 1 ? "has" : "have", feature->name,
                hint)
        ->fix = fix;
}
