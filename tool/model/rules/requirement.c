#include "model/rules/requirement.h"

#include "model/rules/repair.h"

bool requirement_add(struct arena *arena, struct requirement *requirement, struct span name,
                     struct error *error) {
    int capability;
    if (!name.length || !is_digit(name.data[0]))
        return feature_find(arena, name, PUSH(arena, requirement), error);
    struct fleet known = fleet_of_all();
    if (!capability_parse(name, &capability) || !fleet_has(&known, capability))
        return FAIL(error, "no known GPU has the capability '%s'; write one such as 8.0",
                    text_excerpt(arena, name));
    /* A capability is a feature that its own plain target and every later one have. */
    struct feature *floor = arena_allocate(arena, 1, sizeof *floor);
    floor->name = text_format(arena, "capability %s", capability_name(capability).text);
    floor->roots[0] = image_of(IMAGE_CUBIN, capability, VARIANT_PLAIN);
    *PUSH(arena, requirement) = floor;
    return true;
}

/* The feature that decides which targets to add: one that needs `a` or `f`, if there is one. */
static const struct feature *leading_feature(const struct requirement *requirement) {
    for (size_t i = 0; i < requirement->count; i++)
        if (!feature_is_plain(requirement->items[i]))
            return requirement->items[i];
    return requirement->count ? requirement->items[0] : NULL;
}

bool requirement_is_special(const struct requirement *requirement) {
    return requirement->count && !feature_is_plain(leading_feature(requirement));
}

static bool image_meets(const struct requirement *requirement, struct image image) {
    for (size_t i = 0; i < requirement->count; i++)
        if (!feature_in_target(requirement->items[i], image))
            return false;
    return true;
}

static struct toolkit toolkit_meeting(const struct requirement *requirement,
                                      const struct toolkit *toolkit, enum dialect dialect) {
    struct toolkit able = toolkit_for_dialect(toolkit, dialect);
    for (size_t i = 0; i < requirement->count; i++)
        able.targets = feature_targets(requirement->items[i], &able);
    return able;
}

struct image_set requirement_policy_images(const struct requirement *requirement,
                                           enum policy policy, const struct criteria *criteria,
                                           enum dialect dialect) {
    if (!requirement->count)
        return policy_images(policy, criteria);
    struct toolkit able = toolkit_meeting(requirement, criteria->toolkit, dialect);
    struct criteria narrowed = *criteria;
    narrowed.toolkit = &able;
    struct image_set images = policy_images(policy, &narrowed);
    struct fleet fleet = criteria_fleet(&narrowed);
    feature_serve(leading_feature(requirement), &able, &fleet, true, &images);
    return images;
}

static const char *required_names(struct arena *arena, const struct requirement *requirement) {
    struct strings names = {0};
    for (size_t i = 0; i < requirement->count; i++)
        *PUSH(arena, &names) = requirement->items[i]->name;
    return text_enumerate(arena, &names, "and");
}

static void check_required_feature(struct arena *arena, const struct feature *feature,
                                   const struct criteria *criteria, struct findings *findings) {
    const struct toolkit *toolkit = criteria->toolkit;
    struct fleet *without = arena_allocate(arena, 1, sizeof *without);
    for (size_t i = 0; i < criteria->named.count; i++)
        if (!feature_in_gpu(feature, criteria->named.items[i].capability))
            fleet_add(without, criteria->named.items[i]);
    if (without->count)
        finding_add(arena, findings, RULE_REQUIRED_FEATURE, SEVERITY_ERROR,
                    "%s %s not have %s, which the code requires", fleet_describe(arena, without),
                    without->count == 1 ? "does" : "do", feature->name)
            ->gpus = without;
    if (toolkit && toolkit->version < feature->first_toolkit)
        finding_add(arena, findings, RULE_REQUIRED_FEATURE, SEVERITY_ERROR,
                    "the code requires %s, which needs CUDA %s or later, not %s", feature->name,
                    version_name(feature->first_toolkit).text, version_name(toolkit->version).text);
}

void requirement_check_criteria(struct arena *arena, const struct requirement *requirement,
                                const struct criteria *criteria, struct findings *findings) {
    size_t before = findings->count;
    if (!requirement->count)
        return;
    for (size_t i = 0; i < requirement->count; i++)
        check_required_feature(arena, requirement->items[i], criteria, findings);
    if (findings->count == before && criteria->toolkit &&
        !toolkit_meeting(requirement, criteria->toolkit, DIALECT_CMAKE).targets.count)
        finding_add(arena, findings, RULE_REQUIRED_FEATURE, SEVERITY_ERROR,
                    "the compiler has no target with %s", required_names(arena, requirement));
}

/* Drops the images that lack a required feature. A GPU that used one gets another, if it can. */
static struct list list_meeting(const struct requirement *requirement, const struct list *given,
                                const struct toolkit *toolkit, const struct criteria *criteria) {
    struct list list = *given;
    struct toolkit able = toolkit_meeting(requirement, toolkit, list.dialect);
    list.sources.count = list.cross_built.count = 0;
    for (size_t i = 0; i < given->images.count; i++)
        if (!image_meets(requirement, given->images.items[i]))
            image_set_remove(&list.images, given->images.items[i]);
    struct fleet fleet = criteria_fleet(criteria);
    if (!criteria->closed)
        fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        enum status before = coverage_of(&given->images, capability, true).status;
        if (coverage_of(&list.images, capability, true).status >= before)
            continue;
        struct image lowest = able.targets.items[0];
        if (before == STATUS_JIT && able.targets.count && !requirement_is_special(requirement) &&
            lowest.number <= capability) {
            image_set_add(&list.images, lowest);
            image_set_add(&list.images, image_as(lowest, IMAGE_PTX));
            image_set_add(&list.bare, lowest);
        } else {
            feature_serve(leading_feature(requirement), &able, &(struct fleet){1, {fleet.items[i]}},
                          false, &list.images);
        }
    }
    dialect_complete(list.dialect, &list.images);
    return list;
}

/* `proposal` changed so as to meet the requirement, if it then still is a fix for `goal`. */
static const char *fix_meeting(struct arena *arena, const struct requirement *requirement,
                               const struct list *original, const struct list *proposal,
                               const struct criteria *criteria, enum rule goal) {
    const char *best = NULL;
    size_t most_served = 0;
    struct fleet fleet = criteria_fleet(criteria);
    struct toolkit toolkit;
    for (size_t i = 0; criteria_toolkit_at(criteria, i, &toolkit); i++) {
        struct list list = list_meeting(requirement, proposal, &toolkit, criteria);
        size_t served = 0;
        for (size_t j = 0; j < fleet.count; j++)
            served +=
                coverage_of(&list.images, fleet.items[j].capability, true).status != STATUS_NONE;
        if (served > most_served && repair_is_valid(original, &list, criteria, false, goal)) {
            most_served = served;
            best = list_spell(arena, &list.images, list.dialect, &list.bare);
        }
    }
    return best;
}

static void conform_fix(struct arena *arena, const struct requirement *requirement,
                        const struct list *list, const struct criteria *criteria,
                        struct finding *finding) {
    struct list proposal;
    list_parse(arena, span_of(finding->fix), list->dialect, &proposal);
    size_t at = 0;
    while (at < proposal.images.count && image_meets(requirement, proposal.images.items[at]))
        at++;
    if (at == proposal.images.count)
        return;
    finding->fix = fix_meeting(arena, requirement, list, &proposal, criteria, finding->rule);
    finding->other_fix = finding->advice = NULL;
}

void requirement_check_list(struct arena *arena, const struct requirement *requirement,
                            const struct list *list, const struct criteria *criteria,
                            struct findings *findings) {
    if (!requirement->count || criteria->allowed.has[RULE_REQUIRED_FEATURE])
        return;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        /* other_fix uses a lower target, which may lack the feature. */
        if (finding->other_fix)
            finding->other_fix = finding->advice = NULL;
        if (finding->fix)
            conform_fix(arena, requirement, list, criteria, finding);
    }
    struct buffer lacking = {.arena = arena};
    size_t count = 0;
    for (size_t i = 0; i < list->images.count; i++) {
        struct image image = list->images.items[i], source = list_source_of(list, image);
        if (image_meets(requirement, source))
            continue;
        count++;
        buffer_join(&lacking, " ", image_name(image).text);
        if (image_meets(requirement, image))
            buffer_format(&lacking, " (built from compute_%s)", target_name(source).text);
    }
    if (count == 0)
        return;
    struct list sound;
    if (!repair(list, criteria, false, RULE_COUNT, &sound))
        sound = *list;
    finding_add(arena, findings, RULE_REQUIRED_FEATURE, SEVERITY_ERROR,
                "the code requires %s, so it does not compile for %s",
                required_names(arena, requirement), buffer_text(&lacking))
        ->fix = fix_meeting(arena, requirement, list, &sound, criteria, RULE_COUNT);
}
