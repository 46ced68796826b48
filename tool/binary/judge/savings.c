#include "binary/judge/savings.h"

#include "binary/judge/comparison.h"

/* The cost of each kind of loss to one GPU. Losing code costs more than any number of slower
 * starts. Losing an a or f image comes next, since kernels that need it may be gone. The cost of a
 * GPU that was not asked about is shifted down, so that it only breaks ties. */
enum {
    COST_OF_CODE = 1 << 24,
    COST_OF_FEATURES = 1 << 17,
    COST_OF_JIT = 1 << 16,
    COST_OF_OLDER_CUBIN = 1 << 10,
    COST_OUTSIDE_SHIFT = 20,
};
enum { SEARCH_STEP_LIMIT = 400000 };

/* Whether the project's list builds the group. It does not build embedded images, which the library
 * chooses and loads by itself. */
static bool group_is_of_the_list(const struct artifact *artifact, const struct group *group) {
    return group->role != ROLE_EMBEDDED || group_counts(artifact, group);
}

static void add_distinct_set(struct arena *arena, struct size_analysis *analysis,
                             const struct image_set *images) {
    for (size_t i = 0; i < analysis->sets.count; i++)
        if (image_set_equals(analysis->sets.items[i], images))
            return;
    *PUSH(arena, &analysis->sets) = images;
}

struct size_analysis size_analysis_of(struct arena *arena, const struct packages *packages,
                                      const struct criteria *criteria) {
    struct size_analysis analysis = {
        .packages = packages, .criteria = criteria, .fleet = comparison_fleet(criteria)};
    for (size_t i = 0; i < packages->count; i++) {
        for (size_t j = 0; j < packages->items[i].artifacts.count; j++) {
            const struct artifact *artifact = &packages->items[i].artifacts.items[j];
            for (size_t k = 0; k < artifact->groups.count; k++) {
                const struct group *group = &artifact->groups.items[k];
                bool is_own = group_is_of_the_list(artifact, group);
                tallies_merge(arena, is_own ? &analysis.targets : &analysis.self_loaded,
                              &group->tallies);
                /* The driver can link a device link's inputs again, from their PTX. */
                if (group->role == ROLE_LINK_INPUT && group->content != CONTENT_EMPTY) {
                    struct image_set *images = arena_allocate(arena, 1, sizeof *images);
                    *images = image_set_without_kind(&group->shape->images, IMAGE_LTO);
                    add_distinct_set(arena, &analysis, images);
                } else if (is_own && group->content != CONTENT_EMPTY) {
                    add_distinct_set(arena, &analysis, &group->shape->images);
                }
            }
        }
    }
    return analysis;
}

static struct packages packages_without(struct arena *arena, const struct packages *packages,
                                        const struct image_set *dropped) {
    struct packages rest = {0};
    for (size_t i = 0; i < packages->count; i++) {
        struct package package = packages->items[i];
        package.artifacts = (struct artifacts){0};
        for (size_t j = 0; j < packages->items[i].artifacts.count; j++) {
            const struct artifact *whole = &packages->items[i].artifacts.items[j];
            struct artifact artifact = *whole;
            artifact.groups.items =
                arena_allocate(arena, artifact.groups.count + 1, sizeof(struct group));
            for (size_t k = 0; k < artifact.groups.count; k++) {
                struct group group = whole->groups.items[k];
                struct shape *shape = arena_allocate(arena, 1, sizeof *shape);
                *shape = *group.shape;
                if (group_is_of_the_list(whole, &group))
                    shape->images = image_set_without(&shape->images, dropped);
                if (group.role == ROLE_EMBEDDED && group_counts(whole, &group))
                    group.role = ROLE_ORDINARY; /* so that it still counts without those images */
                group.shape = shape;
                artifact.groups.items[k] = group;
            }
            *PUSH(arena, &package.artifacts) = artifact;
        }
        *PUSH(arena, &rest) = package;
    }
    return rest;
}

struct effects size_analysis_effects(struct arena *arena, const struct size_analysis *analysis,
                                     const struct image_set *dropped) {
    struct effects effects = {0};
    struct arena scratch = {0};
    struct packages rest = packages_without(&scratch, analysis->packages, dropped);
    for (size_t i = 0; i < analysis->fleet.count; i++) {
        struct effect effect = {.gpu = analysis->fleet.items[i], .status = STATUS_CUBIN};
        int capability = effect.gpu.capability;
        bool is_used = false;
        for (size_t j = 0; j < analysis->sets.count; j++) {
            struct image_set left = image_set_without(analysis->sets.items[j], dropped);
            struct coverage before = coverage_of(analysis->sets.items[j], capability, true);
            struct coverage after = coverage_of(&left, capability, true);
            if (before.status == STATUS_NONE || !image_set_has(dropped, before.image))
                continue;
            if (!is_used || after.status < effect.status)
                effect = (struct effect){effect.gpu, after.status, after.image, effect.is_worse};
            effect.is_worse |= after.status < before.status;
            is_used = true;
        }
        if (is_used && effect.status == STATUS_NONE)
            effect.status =
                packages_status(&rest, capability, analysis->criteria->driver) == STATUS_NONE
                    ? STATUS_NONE
                    : STATUS_PARTIAL;
        if (is_used)
            *PUSH(arena, &effects) = effect;
    }
    arena_free(&scratch);
    return effects;
}

/* The images of one image set that one GPU can run, the best first. `targets` has the index of each
 * among the analysis's targets. */
struct ranking {
    struct image images[8];
    uint8_t targets[8];
    size_t count, gpu;
};

struct budget_search {
    const struct size_analysis *analysis;
    struct fleet gpus; /* those asked about, and all others of the platform */
    struct {
        struct ranking *items;
        size_t count, capacity;
    } rankings;
    uint64_t savings[IMAGE_SET_LIMIT], needed;
    size_t order[IMAGE_SET_LIMIT], steps;
    bool dropped[IMAGE_SET_LIMIT], best[IMAGE_SET_LIMIT];
    uint64_t best_cost;
};

static void add_ranking(struct arena *arena, struct budget_search *search, struct image_set images,
                        size_t gpu) {
    const struct tallies *targets = &search->analysis->targets;
    struct ranking ranking = {.gpu = gpu};
    for (struct coverage best;
         ranking.count < COUNT_OF(ranking.images) &&
         (best = coverage_of(&images, search->gpus.items[gpu].capability, true)).status !=
             STATUS_NONE;) {
        size_t at = 0;
        while (at + 1 < targets->count && image_compare(targets->items[at].image, best.image) != 0)
            at++;
        ranking.targets[ranking.count] = (uint8_t)at;
        ranking.images[ranking.count++] = best.image;
        image_set_remove(&images, best.image);
    }
    if (ranking.count)
        *PUSH(arena, &search->rankings) = ranking;
}

static uint64_t ranking_cost(const struct ranking *ranking, const bool *dropped) {
    size_t at = 0;
    while (at < ranking->count && dropped[ranking->targets[at]])
        at++;
    if (at == 0 || at == ranking->count)
        return at ? COST_OF_CODE : 0;
    struct image before = ranking->images[0], after = ranking->images[at];
    return (uint64_t)COST_OF_OLDER_CUBIN + (before.kind != after.kind ? COST_OF_JIT : 0u) +
           (before.variant != VARIANT_PLAIN && after.variant == VARIANT_PLAIN ? COST_OF_FEATURES
                                                                              : 0u);
}

/* UINT64_MAX if a named GPU, or every GPU, would lose code. */
static uint64_t search_cost(const struct budget_search *search) {
    const struct criteria *criteria = search->analysis->criteria;
    uint64_t costs[FLEET_LIMIT] = {0}, sum = 0;
    bool is_served[FLEET_LIMIT] = {false}, keeps_one = false;
    for (size_t i = 0; i < search->rankings.count; i++) {
        const struct ranking *ranking = &search->rankings.items[i];
        uint64_t cost = ranking_cost(ranking, search->dropped);
        costs[ranking->gpu] = cost > costs[ranking->gpu] ? cost : costs[ranking->gpu];
        is_served[ranking->gpu] = true;
    }
    for (size_t i = 0; i < search->gpus.count; i++) {
        int capability = search->gpus.items[i].capability;
        bool counts = fleet_has(&search->analysis->fleet, capability);
        if (costs[i] == COST_OF_CODE && fleet_has(&criteria->named, capability))
            return UINT64_MAX;
        keeps_one |= counts && is_served[i] && costs[i] < COST_OF_CODE;
        sum += counts ? costs[i] : costs[i] >> COST_OUTSIDE_SHIFT;
    }
    return keeps_one ? sum : UINT64_MAX;
}

/* Dropping more never costs less, so a branch ends where it saves enough or costs too much. */
static void search_from(struct budget_search *search, size_t next, uint64_t saved,
                        uint64_t within_reach) {
    uint64_t cost = search_cost(search);
    if (cost >= search->best_cost || ++search->steps > SEARCH_STEP_LIMIT)
        return;
    if (saved >= search->needed) {
        search->best_cost = cost;
        for (size_t i = 0; i < IMAGE_SET_LIMIT; i++)
            search->best[i] = search->dropped[i];
        return;
    }
    for (; next < search->analysis->targets.count && saved + within_reach >= search->needed;
         next++) {
        size_t target = search->order[next];
        within_reach -= search->savings[target];
        search->dropped[target] = true;
        search_from(search, next + 1, saved + search->savings[target], within_reach);
        search->dropped[target] = false;
    }
}

bool size_analysis_fit(const struct size_analysis *analysis, uint64_t excess, bool as_packed,
                       struct image_set *dropped) {
    const struct tallies *targets = &analysis->targets;
    struct arena scratch = {0};
    struct budget_search search = {
        .analysis = analysis, .gpus = analysis->fleet, .needed = excess, .best_cost = UINT64_MAX};
    struct fleet others = fleet_of_platform(analysis->criteria->platform, 0);
    fleet_add(&others, (struct gpu){CAPABILITY_FUTURE, NULL});
    for (size_t i = 0; i < others.count && !analysis->criteria->closed; i++)
        fleet_add(&search.gpus, others.items[i]);
    for (size_t i = 0; i < analysis->sets.count; i++)
        for (size_t j = 0; j < search.gpus.count; j++)
            add_ranking(&scratch, &search, *analysis->sets.items[i], j);
    if (targets->count > IMAGE_SET_LIMIT)
        search.steps = SEARCH_STEP_LIMIT;
    uint64_t all = 0;
    for (size_t i = 0; i < targets->count && i < IMAGE_SET_LIMIT; i++) {
        all += search.savings[i] =
            as_packed ? targets->items[i].packed_bytes : targets->items[i].bytes;
        size_t at = i; /* the largest first, which finds a fitting list soonest */
        for (; at > 0 && search.savings[search.order[at - 1]] < search.savings[i]; at--)
            search.order[at] = search.order[at - 1];
        search.order[at] = i;
    }
    search_from(&search, 0, 0, all);
    arena_free(&scratch);
    *dropped = (struct image_set){0};
    for (size_t i = 0; i < targets->count && i < IMAGE_SET_LIMIT; i++)
        if (search.best[i])
            image_set_add(dropped, targets->items[i].image);
    return search.best_cost != UINT64_MAX;
}
