#include "model/diagnosis.h"

#include "model/policy.h"

static void diagnose_targets(const struct list *list, const struct toolkit *toolkit,
                             struct diagnosis *found) {
    struct image_set needed = list->images;
    for (size_t i = 0; i < list->sources.count; i++)
        image_set_add(&needed, list->sources.items[i]);
    struct lifetime shared = {0, 0};
    for (size_t i = 0; i < needed.count; i++) {
        struct image target = image_as(needed.items[i], IMAGE_CUBIN);
        struct lifetime own = {0, 0};
        if (toolkit ? !toolkit_offers(toolkit, target) : !target_lifetime(target, &own))
            image_set_add(&found->unsupported, target);
        if (own.first > shared.first) {
            shared.first = own.first;
            found->added = target;
        }
        if (own.last && (!shared.last || own.last < shared.last)) {
            shared.last = own.last;
            found->dropped = target;
        }
    }
    found->clash = shared.last && shared.last < shared.first;
    found->errors.has[RULE_UNSUPPORTED_ARCH] = found->clash || found->unsupported.count;
}

static void diagnose_conflicts(const struct image_set *images, struct diagnosis *found) {
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (image.kind == IMAGE_CUBIN && image.variant == VARIANT_FAMILY &&
            image_set_has(images, image_of(IMAGE_CUBIN, image.number, VARIANT_PLAIN)))
            image_set_add(&found->conflicts, image);
    }
    found->errors.has[RULE_CONFLICT] = found->conflicts.count > 0;
}

static void diagnose_ptx(const struct list *list, bool built, struct diagnosis *found) {
    const struct image_set *images = &list->images;
    int highest_plain = 0;
    for (size_t i = 0; i < images->count; i++) {
        if (images->items[i].kind != IMAGE_PTX)
            continue;
        found->tail = images->items[i];
        if (found->tail.variant == VARIANT_PLAIN)
            highest_plain = found->tail.number;
    }
    found->warnings.has[RULE_NO_PTX] = !image_set_has_kind(images, IMAGE_PTX);
    if (found->tail.number == highest_plain)
        return;
    bool written_virtual = !built && list->dialect == DIALECT_CMAKE &&
                           !image_set_has(&list->bare, image_as(found->tail, IMAGE_CUBIN));
    struct rule_set *level = highest_plain && !written_virtual ? &found->warnings : &found->errors;
    level->has[RULE_SPECIFIC_PTX_TAIL] = true;
}

/* An explicit --min counts as the lowest target, since the user has said that it must work. */
static void diagnose_gaps(const struct image_set *images, const struct criteria *criteria,
                          struct diagnosis *found) {
    int lowest = CAPABILITY_FUTURE, highest = 0;
    for (size_t i = 0; i < images->count; i++) {
        int capability = capability_of_number(images->items[i].number);
        lowest = capability < lowest ? capability : lowest;
        highest = capability > highest ? capability : highest;
    }
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        if ((criteria->minimum || capability >= lowest) && capability <= highest &&
            coverage_of(images, capability, criteria_allow_jit(criteria)).status == STATUS_NONE)
            fleet_add(&found->gaps, fleet.items[i]);
    }
    found->warnings.has[RULE_GAP] = found->gaps.count > 0;
}

static void diagnose_named(const struct image_set *images, const struct criteria *criteria,
                           bool built, struct diagnosis *found) {
    const struct toolkit *toolkit = built ? NULL : criteria->toolkit;
    for (size_t i = 0; i < criteria->named.count; i++) {
        struct gpu gpu = criteria->named.items[i];
        enum status status =
            coverage_of(images, gpu.capability, criteria_allow_jit(criteria)).status;
        struct image best;
        bool newer = toolkit && !toolkit_number_for(toolkit, gpu.capability) &&
                     policy_best_plain(toolkit, IMAGE_PTX, gpu.capability, &best);
        if (newer)
            fleet_add(&found->newer, gpu);
        if (status == STATUS_NONE)
            fleet_add(&found->uncovered, gpu);
        /* Where the toolkit has no cubin to give, newer-gpu has said it all. */
        else if (status == STATUS_JIT &&
                 (!newer || policy_best_plain(toolkit, IMAGE_CUBIN, gpu.capability, &best)))
            fleet_add(&found->jit_only, gpu);
    }
    found->errors.has[RULE_UNCOVERED_GPU] = found->uncovered.count > 0;
    found->warnings.has[RULE_NEWER_GPU] = found->newer.count > 0;
    found->warnings.has[RULE_JIT_ONLY] = found->jit_only.count > 0;
}

struct diagnosis diagnose(const struct list *list, const struct criteria *criteria, bool built) {
    struct diagnosis found = {0};
    const struct image_set *images = &list->images;
    if (!built) {
        diagnose_targets(list, criteria->toolkit, &found);
        diagnose_conflicts(images, &found);
    }
    if (!criteria->closed)
        diagnose_ptx(list, built, &found);
    if (!criteria->closed && criteria->named.count == 0)
        diagnose_gaps(images, criteria, &found);
    diagnose_named(images, criteria, built, &found);
    if (criteria->driver && criteria->toolkit) {
        if (criteria->driver < driver_for_cubins(criteria->toolkit->version))
            found.errors.has[RULE_OLD_DRIVER] = true;
        else if (!criteria_allow_jit(criteria) && image_set_has_kind(images, IMAGE_PTX))
            found.warnings.has[RULE_OLD_DRIVER] = true;
    }
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        if (criteria->allowed.has[rule])
            found.errors.has[rule] = found.warnings.has[rule] = false;
    return found;
}
