#include "model/verdict/verdict.h"

#include "base/view.h"
#include "model/verdict/device_link.h"
#include "model/verdict/generations.h"

/* The verdicts of several groups, counted by status. */
struct votes {
    uint64_t fatbins[STATUS_UNKNOWN + 1];
    struct verdict leading[STATUS_UNKNOWN + 1]; /* of the largest group with each status */
    uint64_t largest[STATUS_UNKNOWN + 1];
    uint64_t total;
    bool serves_kernels;
    int driver, lost_jit;
};

bool cause_is_broken_build(enum cause cause) {
    return cause == CAUSE_DROPPED || cause == CAUSE_BAD_PTX;
}

static void votes_add(struct votes *votes, const struct group *group, struct verdict verdict) {
    votes->total += group->count;
    votes->fatbins[verdict.status] += group->count;
    uint64_t weight = cause_is_broken_build(verdict.cause) ? UINT64_MAX : group->count;
    if (weight > votes->largest[verdict.status]) {
        votes->largest[verdict.status] = weight;
        votes->leading[verdict.status] = verdict;
    }
    if (verdict.status != STATUS_NONE && verdict.driver > votes->driver)
        votes->driver = verdict.driver;
    if (verdict.lost_jit > votes->lost_jit)
        votes->lost_jit = verdict.lost_jit;
    votes->serves_kernels |= group->content >= CONTENT_UNREAD &&
                             (verdict.status == STATUS_JIT || verdict.status == STATUS_CUBIN);
}

static uint64_t votes_with_code(const struct votes *votes) {
    return votes->fatbins[STATUS_CUBIN] + votes->fatbins[STATUS_JIT];
}

/* The verdict of the worst status that any fatbin has, looking no lower than `from`. */
static struct verdict votes_worst(const struct votes *votes, enum status from) {
    static const enum status order[] = {STATUS_NONE, STATUS_UNKNOWN, STATUS_JIT, STATUS_CUBIN};
    size_t at = 0;
    while (order[at] != from)
        at++;
    while (at + 1 < COUNT_OF(order) && !votes->fatbins[order[at]])
        at++;
    struct verdict verdict = votes->leading[order[at]];
    verdict.driver = votes->driver > verdict.driver ? votes->driver : verdict.driver;
    verdict.lost_jit = votes->lost_jit;
    verdict.fatbins = votes->total;
    verdict.missing = from == STATUS_NONE ? votes->fatbins[STATUS_NONE] : 0;
    verdict.by_jit = votes->fatbins[STATUS_JIT];
    return verdict;
}

static uint64_t count_for_others(const struct artifact *artifact, int capability, int driver) {
    struct code_balance balance = code_balance_of(artifact, capability);
    uint64_t count = 0;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (group_counts(artifact, group) && group_is_for_others(artifact, group, &balance, driver))
            count += group->count;
    }
    return count;
}

enum status verdict_in_practice(struct verdict verdict) {
    if (verdict.status != STATUS_PARTIAL || !verdict.for_others ||
        verdict.for_others < verdict.missing)
        return verdict.status;
    return verdict.by_jit ? STATUS_JIT : STATUS_CUBIN;
}

static bool has_only_later_ptx(const struct artifact *artifact, int capability) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        const struct image_set *images = &group->shape->images;
        if (group->content != CONTENT_EMPTY &&
            (image_set_without_kind(images, IMAGE_PTX).count || !images->count ||
             images->items[0].number <= capability))
            return false;
    }
    return true;
}

struct verdict artifact_verdict(const struct artifact *artifact, int capability, int driver) {
    struct votes general = {0}, restricted = {0}, embedded = {0};
    bool has_kernels = false;
    if (artifact->is_x86_64 && capability_needs_arm(capability))
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_PLATFORM};
    if (artifact->lacks_link)
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_NO_LINK};
    for (size_t i = 0; i < artifact->groups.count; i++)
        has_kernels |= group_counts(artifact, &artifact->groups.items[i]) &&
                       artifact->groups.items[i].content >= CONTENT_UNREAD;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        bool is_loaded =
            group_is_loaded(artifact, group) || link_dropped_group(artifact, group, capability);
        bool is_embedded = group->role == ROLE_EMBEDDED && group->content != CONTENT_EMPTY &&
                           !group->restricted && !is_loaded;
        if ((!is_embedded && !is_loaded) ||
            group_is_passed_over(artifact, group, capability, driver))
            continue;
        struct verdict verdict = group_verdict(artifact, group, capability, driver);
        /* A fatbin with only variables must load, but its PTX does not make the GPU `jit`. */
        if (verdict.status == STATUS_JIT && group->content == CONTENT_DATA &&
            group->role == ROLE_ORDINARY && has_kernels)
            continue;
        votes_add(is_embedded         ? &embedded
                  : group->restricted ? &restricted
                                      : &general,
                  group, verdict);
    }
    bool embedded_fits = embedded.total > embedded.fatbins[STATUS_NONE];
    if (!general.total && votes_with_code(&restricted))
        return votes_worst(&restricted, STATUS_JIT);
    if (!general.total && !restricted.total && embedded.total && !embedded_fits &&
        has_only_later_ptx(artifact, capability))
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_EMBEDDED_ONLY};
    if (!general.total && (restricted.total || embedded.total))
        return (struct verdict){.status = STATUS_UNKNOWN,
                                .cause = restricted.total ? CAUSE_RESTRICTED_ONLY
                                         : embedded_fits  ? CAUSE_EMBEDDED_FITS
                                                          : CAUSE_EMBEDDED_ONLY};

    struct verdict verdict = votes_worst(&general, STATUS_NONE);
    if (verdict.status != STATUS_NONE)
        return verdict;
    /* Variables alone do not make a GPU served while every kernel is missing. */
    if (has_kernels ? general.serves_kernels : votes_with_code(&general) > 0) {
        verdict.status = STATUS_PARTIAL;
        verdict.driver = general.driver;
        verdict.for_others = count_for_others(artifact, capability, driver);
        if (verdict.for_others == verdict.missing)
            verdict.cause = CAUSE_FOR_OTHERS;
    } else if (general.fatbins[STATUS_UNKNOWN]) {
        verdict.status = STATUS_UNKNOWN;
        verdict.cause = general.leading[STATUS_UNKNOWN].cause;
    } else if (embedded_fits) {
        verdict.status = STATUS_PARTIAL;
        verdict.cause = CAUSE_EMBEDDED_FITS;
    }
    return verdict;
}

uint64_t artifact_ptx_bytes(const struct artifact *artifact, int capability, int driver) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (group->shape->is_tile || group->content == CONTENT_EMPTY ||
            (group->role != ROLE_LINK_INPUT && !group_is_loaded(artifact, group)))
            continue;
        size_t used = group_image_for(artifact, group, capability, driver);
        if (used != SIZE_MAX && group->shape->images.items[used].kind == IMAGE_PTX)
            bytes = offset_add(
                bytes,
                tallies_find(&group->tallies, group->shape->images.items[used]).unpacked_bytes);
    }
    return bytes;
}
