#include "model/rules/diagnosis.h"

#include "model/hardware/drivers.h"
#include "model/list/policy.h"

static void diagnose_targets(const struct list *list, const struct toolkit *toolkit,
                             struct diagnosis *found) {
    struct image_set needed = list->images;
    image_set_add_all(&needed, &list->sources);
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

/* Kernels for several major versions come from the project's list, and are meant for every GPU. */
static bool group_is_portable(const struct artifact *artifact, const struct group *group) {
    return group_counts(artifact, group) && group->content >= CONTENT_UNREAD &&
           image_set_generations(&group->shape->images) > 1;
}

/* Whether the `a` or `f` PTX is only in kernels for one generation, beside others that have other
 * images. That is on purpose, as with Hopper kernels that have a fallback. */
static bool tail_is_for_one_generation(const struct artifact *artifact) {
    const struct image_set *first = NULL;
    bool sets_differ = false;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (group_is_portable(artifact, group) && image_set_has_specific_ptx(&group->shape->images))
            return false;
        if (!group_counts(artifact, group) || group->content < CONTENT_UNREAD)
            continue;
        sets_differ |= first && !image_set_equals(first, &group->shape->images);
        first = &group->shape->images;
    }
    return sets_differ;
}

/* Some fatbins have PTX for later GPUs and some do not. Finds the largest group that should. */
static void diagnose_partial_ptx(const struct artifact *artifact, uint64_t fatbins,
                                 struct diagnosis *found) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (group_is_portable(artifact, group) &&
            group_verdict(artifact, group, CAPABILITY_FUTURE, 0).status == STATUS_NONE &&
            (!found->without_ptx || group->count > found->without_ptx->count))
            found->without_ptx = group;
    }
    if (!found->without_ptx)
        return;
    if (!image_set_has_specific_ptx(&found->without_ptx->shape->images))
        found->warnings.has[RULE_NO_PTX] = true;
    else if (found->without_ptx->count * 2 > fatbins)
        found->errors.has[RULE_SPECIFIC_PTX_TAIL] = true;
    else
        found->warnings.has[RULE_SPECIFIC_PTX_TAIL] = true;
}

/* The rule that reports a GPU with no code. */
static enum rule rule_for_none(enum cause cause) {
    switch (cause) {
    case CAUSE_TOOLKIT_DRIVER:
    case CAUSE_ZSTD_DRIVER:
    case CAUSE_GPU_DRIVER:
        return RULE_OLD_DRIVER;
    case CAUSE_RETIRED:
        return RULE_RETIRED_GPU;
    case CAUSE_BAD_PTX:
        return RULE_BAD_PTX;
    case CAUSE_PLATFORM:
        return RULE_WRONG_PLATFORM;
    default:
        return RULE_UNCOVERED_GPU;
    }
}

static void diagnose_none(struct gpu gpu, enum cause cause, struct diagnosis *found) {
    enum rule rule = rule_for_none(cause);
    /* An old toolkit or compression is one finding for all GPUs, which diagnose_driver makes. */
    if (rule == RULE_OLD_DRIVER && cause != CAUSE_GPU_DRIVER && found->floor.oldest)
        return;
    fleet_add(rule == RULE_OLD_DRIVER       ? &found->ahead_of_driver
              : rule == RULE_BAD_PTX        ? &found->refused
              : rule == RULE_RETIRED_GPU    ? &found->retired
              : rule == RULE_WRONG_PLATFORM ? &found->other_platform
                                            : &found->uncovered,
              gpu);
    (cause == CAUSE_JETPACK_UNKNOWN ? &found->warnings : &found->errors)->has[rule] = true;
}

static void diagnose_ptx(const struct subject *subject, const struct criteria *criteria,
                         struct diagnosis *found) {
    const struct list *list = subject->list;
    struct verdict future = artifact_verdict(subject->artifact, CAPABILITY_FUTURE, 0);
    if (future.cause == CAUSE_BAD_PTX) {
        if (!criteria->named.count)
            diagnose_none((struct gpu){CAPABILITY_FUTURE, NULL}, future.cause, found);
        return;
    }
    if (future.status == STATUS_PARTIAL) {
        diagnose_partial_ptx(subject->artifact, future.fatbins, found);
        return;
    }
    int highest_plain = 0;
    for (size_t i = 0; i < list->images.count; i++) {
        if (list->images.items[i].kind != IMAGE_PTX)
            continue;
        found->tail = list->images.items[i];
        if (found->tail.variant == VARIANT_PLAIN)
            highest_plain = found->tail.number;
    }
    bool has_none = future.status == STATUS_NONE;
    found->warnings.has[RULE_NO_PTX] = has_none && !found->tail.number;
    if (found->tail.number == highest_plain)
        return;
    bool is_special = tail_is_for_one_generation(subject->artifact);
    bool written_virtual = !subject->is_built && list->dialect == DIALECT_CMAKE &&
                           !image_set_has(&list->bare, image_as(found->tail, IMAGE_CUBIN));
    if (written_virtual || (has_none && !is_special))
        found->errors.has[RULE_SPECIFIC_PTX_TAIL] = true;
    else
        found->warnings.has[RULE_SPECIFIC_PTX_TAIL] = has_none || !is_special;
}

/* An explicit --min counts as the lowest target, since the user has said that it must work. */
static void diagnose_default_fleet(const struct subject *subject, const struct criteria *criteria,
                                   struct diagnosis *found) {
    const struct image_set *images = &subject->list->images;
    int lowest = CAPABILITY_FUTURE, highest = 0;
    for (size_t i = 0; i < images->count; i++) {
        int capability = capability_of_number(images->items[i].number);
        lowest = capability < lowest ? capability : lowest;
        highest = capability > highest ? capability : highest;
    }
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        struct verdict verdict = artifact_verdict(subject->artifact, capability, criteria->driver);
        if (criteria_excuse(criteria, capability))
            continue;
        if (cause_is_broken_build(verdict.cause)) {
            if (!criteria->closed || capability <= highest)
                diagnose_none(fleet.items[i], verdict.cause, found);
        } else if (verdict.status == STATUS_PARTIAL)
            fleet_add(&found->partial, fleet.items[i]);
        else if (!criteria->closed && (criteria->minimum || capability >= lowest) &&
                 capability <= highest && verdict.status == STATUS_NONE &&
                 rule_for_none(verdict.cause) == RULE_UNCOVERED_GPU)
            fleet_add(&found->gaps, fleet.items[i]);
    }
    found->warnings.has[RULE_GAP] = found->gaps.count > 0;
}

bool gpu_lacks_main_code(const struct artifact *artifact, struct verdict verdict, int capability,
                         int driver) {
    if (verdict.cause == CAUSE_MISLABELLED || cause_is_broken_build(verdict.cause) ||
        code_balance_of(artifact, capability).is_too_new)
        return true;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_is_portable(artifact, group))
            continue;
        /* A few embedded images do not make up for every kernel. */
        if (verdict.cause == CAUSE_EMBEDDED_FITS)
            return true;
        /* Kernels that begin above the GPU are left out for it on purpose. */
        if (group->role == ROLE_EMBEDDED && group->shape->images.items[0].number <= capability &&
            group_verdict(artifact, group, capability, driver).status == STATUS_NONE)
            return true;
    }
    return false;
}

static void diagnose_named(const struct subject *subject, const struct criteria *criteria,
                           struct diagnosis *found) {
    const struct toolkit *toolkit = subject->is_built ? NULL : criteria->toolkit;
    const struct image_set *images = &subject->list->images;
    for (size_t i = 0; i < criteria->named.count; i++) {
        struct gpu gpu = criteria->named.items[i];
        if (criteria_excuse(criteria, gpu.capability))
            continue;
        if (criteria->context.extent == EXTENT_TARGETS && images->count &&
            gpu.capability >= images->items[0].number)
            continue;
        struct verdict verdict =
            artifact_verdict(subject->artifact, gpu.capability, criteria->driver);
        struct image best;
        bool newer = toolkit && !toolkit_number_for(toolkit, gpu.capability) &&
                     policy_best_plain(toolkit, IMAGE_PTX, gpu.capability, &best);
        if (newer)
            fleet_add(&found->newer, gpu);
        if (verdict.status == STATUS_NONE ||
            (verdict.status == STATUS_PARTIAL &&
             gpu_lacks_main_code(subject->artifact, verdict, gpu.capability, criteria->driver)))
            diagnose_none(gpu, verdict.cause, found);
        else if (verdict.status == STATUS_PARTIAL)
            fleet_add(&found->partial, gpu);
        else if (verdict.status == STATUS_UNKNOWN && verdict.cause != CAUSE_RESTRICTED_ONLY)
            fleet_add(&found->unknown, gpu);
        /* If the toolkit has no cubin for the GPU, newer-gpu is the only finding. */
        else if (verdict.status == STATUS_JIT &&
                 (!newer || policy_best_plain(toolkit, IMAGE_CUBIN, gpu.capability, &best)))
            fleet_add(&found->jit_only, gpu);
    }
    found->warnings.has[RULE_NEWER_GPU] = found->newer.count > 0;
    found->warnings.has[RULE_JIT_ONLY] = found->jit_only.count > 0;
    found->warnings.has[RULE_UNKNOWN_COVERAGE] = found->unknown.count > 0;
}

/* Whether the group has an image for one of `gpus` that the driver supports. */
static bool group_serves_any(const struct group *group, const struct fleet *gpus, int driver) {
    for (size_t i = 0; i < gpus->count; i++) {
        int capability = gpus->items[i].capability;
        if (capability != CAPABILITY_FUTURE && driver_first_for_gpu(capability) <= driver &&
            coverage_of(&group->shape->images, capability, true).status != STATUS_NONE)
            return true;
    }
    return false;
}

static void diagnose_driver(const struct artifact *artifact, const struct criteria *criteria,
                            struct diagnosis *found) {
    struct fleet all = criteria_rows(criteria), rows = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!criteria_excuse(criteria, all.items[i].capability))
            fleet_add(&rows, all.items[i]);
    /* Of lib_cu12.so and lib_cu13.so, one that runs on none of its GPUs needs no driver. */
    bool is_needed = !criteria->excused;
    for (size_t i = 0; i < rows.count; i++)
        is_needed |= artifact_verdict(artifact, rows.items[i].capability, 0).status != STATUS_NONE;
    bool has_general = artifact_has_general_code(artifact);
    for (size_t i = 0; i < artifact->groups.count && is_needed; i++) {
        const struct group *group = &artifact->groups.items[i];
        struct driver_need need = driver_need_to_load(group->shape, criteria->driver);
        if (need.unmet == CAUSE_ZSTD_DRIVER && !group_serves_any(group, &rows, criteria->driver))
            continue;
        if (artifact->is_loose && !group_serves_any(group, &rows, criteria->driver))
            continue;
        if (group->content != CONTENT_EMPTY && (!has_general || group_counts(artifact, group)) &&
            need.unmet && need.oldest > found->floor.oldest) {
            found->floor = need;
            found->floor_toolkit = group->shape->toolkit;
        }
    }
    found->errors.has[RULE_OLD_DRIVER] |= found->floor.oldest > 0;
    for (size_t i = 0; i < rows.count && !found->floor.oldest; i++)
        if (artifact_verdict(artifact, rows.items[i].capability, criteria->driver).lost_jit)
            fleet_add(&found->lost_jit, rows.items[i]);
    found->warnings.has[RULE_OLD_DRIVER] = found->lost_jit.count > 0;
}

struct diagnosis diagnose_subject(const struct subject *subject, const struct criteria *criteria) {
    struct diagnosis found = {.errors.has[RULE_MISSING_LINK] = subject->artifact->lacks_link};
    if (subject->artifact->lacks_link)
        return found;
    if (!subject->is_built) {
        diagnose_targets(subject->list, criteria->toolkit, &found);
        diagnose_conflicts(&subject->list->images, &found);
    }
    found.errors.has[RULE_LINK_MISMATCH] = artifact_link_differs(subject->artifact, &found.link);
    if (!criteria->closed && !criteria_excuse(criteria, CAPABILITY_FUTURE))
        diagnose_ptx(subject, criteria, &found);
    if (criteria->named.count == 0)
        diagnose_default_fleet(subject, criteria, &found);
    if (criteria->driver)
        diagnose_driver(subject->artifact, criteria, &found);
    diagnose_named(subject, criteria, &found);
    found.warnings.has[RULE_PARTIAL_COVERAGE] = found.partial.count > 0;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        if (criteria->context.inapplicable.has[rule])
            found.errors.has[rule] = found.warnings.has[rule] = false;
    return found;
}

struct diagnosis diagnose(const struct list *list, const struct criteria *criteria, bool built) {
    struct listed_artifact listed;
    struct shape shape = shape_of_list(&list->images, criteria->toolkit);
    struct subject subject = {list, artifact_of_shape(&listed, &shape), built};
    struct criteria demanded = *criteria;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        demanded.context.inapplicable.has[rule] |= criteria->allowed.has[rule];
    return diagnose_subject(&subject, &demanded);
}
