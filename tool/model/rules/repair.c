/* Makes fixes. The steps below propose each one, and it is then diagnosed like any list. So a fix
 * that has an error itself is never offered. */
#include "model/rules/repair.h"

#include "model/hardware/feature.h"
#include "model/list/policy.h"

#include <limits.h>
#include <string.h>

struct repair_job {
    const struct list *original;
    const struct criteria *criteria;
    bool built;
    const struct diagnosis *before;
    struct fleet watched; /* every GPU whose coverage must not be lost */
};

/* Replaces what the toolkit lacks by its nearest spelling: 110 for 101, plain for a or f. */
static void translate_targets(const struct toolkit *toolkit, struct list *list) {
    struct list given = *list;
    list->images.count = 0;
    for (size_t i = 0; i < given.images.count; i++) {
        struct image old = given.images.items[i];
        int number = toolkit_number_for(toolkit, capability_of_number(old.number));
        struct image image = image_of(old.kind, number, old.variant);
        if (!toolkit_offers(toolkit, image))
            image.variant = VARIANT_PLAIN;
        if (!toolkit_offers(toolkit, image))
            continue;
        image_set_add(&list->images, image);
        if (image_set_has(&given.bare, image_as(old, IMAGE_CUBIN)))
            image_set_add(&list->bare, image_as(image, IMAGE_CUBIN));
    }
}

/* Of sm_100 and sm_100f, keeps sm_100f: it runs on the same GPUs, with more features. But
 * torch's 10.0+PTX always brings sm_100, so there sm_100a takes the place of sm_100f. */
static void settle_conflicts(const struct diagnosis *found, struct list *list) {
    for (size_t i = 0; i < found->conflicts.count; i++) {
        struct image family = found->conflicts.items[i];
        struct image plain = image_of(IMAGE_CUBIN, family.number, VARIANT_PLAIN);
        image_set_remove(&list->images, plain);
        dialect_complete(list->dialect, &list->images);
        if (image_set_has(&list->images, plain)) {
            image_set_remove(&list->images, family);
            image_set_remove(&list->images, image_as(family, IMAGE_PTX));
            image_set_add(&list->images, image_of(IMAGE_CUBIN, family.number, VARIANT_SPECIFIC));
        }
    }
}

/* Adds compute_90 for compute_90a. That one is removed only if sm_90a makes it useless. */
static void add_plain_ptx(struct image tail, struct image_set *images) {
    if (image_set_has(images, image_as(tail, IMAGE_CUBIN)))
        image_set_remove(images, tail);
    image_set_add(images, image_of(IMAGE_PTX, tail.number, VARIANT_PLAIN));
}

/* Gives a GPU the wanted status, or the next best that the toolkit has. */
static void serve_gpu(const struct toolkit *toolkit, int capability, enum status wanted,
                      struct image_set *images) {
    enum status status = coverage_of(images, capability, true).status;
    struct image image;
    if (status >= wanted)
        return;
    if ((wanted == STATUS_CUBIN && policy_best_plain(toolkit, IMAGE_CUBIN, capability, &image)) ||
        (status == STATUS_NONE && policy_best_plain(toolkit, IMAGE_PTX, capability, &image)))
        image_set_add(images, image);
}

static void serve_fleet(const struct toolkit *toolkit, const struct fleet *fleet,
                        struct image_set *images) {
    for (size_t i = 0; i < fleet->count; i++)
        serve_gpu(toolkit, fleet->items[i].capability, STATUS_CUBIN, images);
}

static bool fleet_within(const struct fleet *part, const struct fleet *whole) {
    for (size_t i = 0; i < part->count; i++)
        if (!fleet_has(whole, part->items[i].capability))
            return false;
    return true;
}

/* The rules that a proposal still breaks: every error, the goal, and each new warning. */
static struct rule_set rules_still_broken(const struct diagnosis *now,
                                          const struct diagnosis *before, enum rule goal) {
    struct rule_set open = now->errors;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        open.has[rule] |= now->warnings.has[rule] && (rule == goal || !before->warnings.has[rule]);
    open.has[RULE_GAP] |= now->warnings.has[RULE_GAP] && !fleet_within(&now->gaps, &before->gaps);
    open.has[RULE_JIT_ONLY] |=
        now->warnings.has[RULE_JIT_ONLY] && !fleet_within(&now->jit_only, &before->jit_only);
    return open;
}

static void take_steps(const struct toolkit *toolkit, const struct diagnosis *now,
                       const struct rule_set *open, struct list *list) {
    struct image_set *images = &list->images;
    if (open->has[RULE_CONFLICT])
        settle_conflicts(now, list);
    if (open->has[RULE_SPECIFIC_PTX_TAIL])
        add_plain_ptx(now->tail, images);
    if (open->has[RULE_UNCOVERED_GPU])
        serve_fleet(toolkit, &now->uncovered, images);
    if (open->has[RULE_JIT_ONLY])
        serve_fleet(toolkit, &now->jit_only, images);
    if (open->has[RULE_GAP])
        serve_fleet(toolkit, &now->gaps, images);
    if (open->has[RULE_NO_PTX] && !image_set_has_kind(images, IMAGE_PTX))
        image_set_add(images,
                      image_of(IMAGE_PTX, images->items[images->count - 1].number, VARIANT_PLAIN));
}

static void restore_coverage(const struct repair_job *job, const struct toolkit *toolkit,
                             struct image_set *images) {
    for (size_t i = 0; i < job->watched.count; i++) {
        int capability = job->watched.items[i].capability;
        serve_gpu(toolkit, capability, coverage_of(&job->original->images, capability, true).status,
                  images);
    }
}

static bool repair_for_toolkit(const struct repair_job *job, const struct toolkit *toolkit,
                               enum rule goal, struct list *list) {
    enum { ROUNDS = 8 }; /* one step may break a rule that the next round fixes */
    *list = *job->original;
    list->sources.count = list->cross_built.count = 0;
    if (job->before->errors.has[RULE_UNSUPPORTED_ARCH])
        translate_targets(toolkit, list);
    struct toolkit usable = toolkit_for_dialect(toolkit, list->dialect);
    for (int round = 0; round < ROUNDS; round++) {
        dialect_complete(list->dialect, &list->images);
        struct image_set previous = list->images;
        struct diagnosis now = diagnose(list, job->criteria, job->built);
        struct rule_set open = rules_still_broken(&now, job->before, goal);
        if (list->images.count)
            take_steps(&usable, &now, &open, list);
        restore_coverage(job, &usable, &list->images);
        if (image_set_equals(&previous, &list->images))
            return list->images.count && !memcmp(&open, &(struct rule_set){0}, sizeof open);
    }
    return false;
}

/* Lower is better: first GPUs lost, then cubins lost, then images removed. */
static int repair_cost(const struct repair_job *job, const struct image_set *images) {
    const struct image_set *original = &job->original->images;
    int cost = 0;
    for (size_t i = 0; i < job->watched.count; i++) {
        int capability = job->watched.items[i].capability;
        enum status now = coverage_of(images, capability, true).status;
        if (now < coverage_of(original, capability, true).status)
            cost += now == STATUS_NONE ? 1000000 : 1000;
    }
    for (size_t i = 0; i < original->count; i++)
        cost += !image_set_has(images, original->items[i]);
    return cost;
}

static bool offers_all(const struct toolkit *toolkit, const struct image_set *images) {
    struct lifetime known;
    for (size_t i = 0; i < images->count; i++)
        if (!toolkit_offers(toolkit, images->items[i]) && target_lifetime(images->items[i], &known))
            return false;
    return true;
}

bool repair(const struct list *list, const struct criteria *criteria, bool built, enum rule goal,
            struct list *repaired) {
    struct diagnosis before = diagnose(list, criteria, built);
    struct repair_job job = {list, criteria, built, &before, fleet_of_all()};
    fleet_add(&job.watched, (struct gpu){CAPABILITY_FUTURE, NULL});
    for (size_t i = 0; i < criteria->named.count; i++)
        fleet_add(&job.watched, criteria->named.items[i]);
    if (criteria->toolkit)
        return repair_for_toolkit(&job, criteria->toolkit, goal, repaired);

    /* With no toolkit named, a list that builds gets the fix that asks for the oldest toolkit. One
     * that builds nowhere gets the cheapest, and of equals the newest. */
    bool builds = !before.errors.has[RULE_UNSUPPORTED_ARCH];
    int best = INT_MAX;
    for (size_t i = 0; i < toolkit_count(); i++) {
        struct toolkit toolkit;
        struct list proposal;
        if (!toolkit_from_table(toolkit_version_at(i), &toolkit) ||
            (builds && !offers_all(&toolkit, &list->images)) ||
            !repair_for_toolkit(&job, &toolkit, goal, &proposal))
            continue;
        int cost = repair_cost(&job, &proposal.images);
        if (cost <= best) {
            best = cost;
            *repaired = proposal;
        }
        if (builds)
            break;
    }
    return best != INT_MAX;
}

bool repair_is_valid(const struct list *original, const struct list *proposal,
                     const struct criteria *criteria, bool built, enum rule goal) {
    struct diagnosis before = diagnose(original, criteria, built);
    struct diagnosis after = diagnose(proposal, criteria, built);
    struct rule_set open = rules_still_broken(&after, &before, goal);
    return proposal->images.count && !memcmp(&open, &(struct rule_set){0}, sizeof open);
}

bool repair_changed(const struct list *original, const struct list *changed,
                    const struct criteria *criteria, struct list *fixed) {
    /* No toolkit builds both 70 and 110, so the change must not bring such a pair together. */
    return diagnose(changed, criteria, false).clash <= diagnose(original, criteria, false).clash &&
           repair(changed, criteria, false, RULE_COUNT, fixed) &&
           repair_is_valid(original, fixed, criteria, false, RULE_COUNT);
}
