#include "binary/judge/comparison.h"

#include "base/path.h"
#include "binary/judge/alternatives.h"
#include "binary/judge/losses.h"

#include <string.h>

struct comparison_job {
    struct arena *arena;
    const struct criteria *criteria;
    bool with_kernels;
    struct comparison *result;
    struct findings findings;
    uint64_t reported[LOSS_COUNT]; /* a bit for each GPU */
};

struct artifacts artifacts_of_images(struct arena *arena, const struct image_set *images,
                                     int toolkit) {
    struct shape *shape = arena_allocate(arena, 1, sizeof *shape);
    *shape = (struct shape){.images = *images, .toolkit = toolkit};
    struct artifacts artifacts = {0};
    artifact_add_group(arena, PUSH(arena, &artifacts),
                       &(struct group){.shape = shape, .content = CONTENT_KERNELS, .count = 1});
    return artifacts;
}

struct fleet comparison_fleet(const struct criteria *criteria) {
    struct fleet fleet = criteria_fleet(criteria);
    if (!criteria->named.count && !criteria->closed)
        fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    return fleet;
}

void comparison_settle_platform(struct artifacts files[SIDE_COUNT],
                                const bool is_aarch64[SIDE_COUNT]) {
    bool is_known = true;
    for (int side = 0; side < SIDE_COUNT; side++) {
        bool has_x86_64 = false;
        artifacts_settle_platform(&files[side]);
        for (size_t i = 0; i < files[side].count; i++)
            has_x86_64 |= files[side].items[i].is_x86_64;
        is_known &= has_x86_64 || is_aarch64[side];
    }
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < files[side].count; i++)
            files[side].items[i].is_x86_64 &= is_known;
}

/* Adds the findings for one kind of loss. GPUs whose messages would be the same share a finding. */
static void report_losses(struct comparison_job *job, struct arena *scratch, enum loss_kind kind,
                          struct loss (*losses)[LOSS_COUNT], const char *path) {
    static const enum rule rules[LOSS_COUNT] = {[LOSS_ALL] = RULE_LOST_GPU,
                                                [LOSS_PART] = RULE_LOST_GPU,
                                                [LOSS_KERNELS] = RULE_LOST_KERNEL,
                                                [LOSS_BLOCKS] = RULE_SMALLER_BLOCK,
                                                [LOSS_CUBIN] = RULE_LOST_CUBIN,
                                                [LOSS_FEATURES] = RULE_LOST_FEATURES,
                                                [LOSS_DRIVER] = RULE_NEWER_DRIVER,
                                                [LOSS_NEW_GAP] = RULE_PARTIAL_COVERAGE,
                                                [LOSS_PERHAPS] = RULE_UNKNOWN_COVERAGE};
    const struct fleet *fleet = &job->result->fleet;
    bool all_names = job->criteria->wants_details;
    const char *words[FLEET_LIMIT] = {0};
    for (size_t i = 0; i < fleet->count; i++)
        if (losses[i][kind].count)
            words[i] = loss_in_words(scratch, kind, &losses[i][kind], false, all_names);
    for (size_t i = 0; i < fleet->count; i++) {
        const char *own = words[i];
        struct fleet *gpus = own ? arena_allocate(job->arena, 1, sizeof *gpus) : NULL;
        for (size_t j = i; own && j < fleet->count; j++) {
            if (words[j] && !strcmp(words[j], own)) {
                fleet_add(gpus, fleet->items[j]);
                job->reported[kind] |= (uint64_t)1 << j;
                words[j] = NULL;
            }
        }
        if (!own)
            continue;
        struct finding *finding =
            finding_add(job->arena, &job->findings, rules[kind],
                        kind <= LOSS_KERNELS ? SEVERITY_ERROR : SEVERITY_WARNING, "%s %s",
                        fleet_describe(scratch, gpus),
                        loss_in_words(scratch, kind, &losses[i][kind], gpus->count > 1, all_names));
        finding->path = path;
        finding->gpus = gpus;
        finding->driver = losses[i][kind].new_driver;
    }
}

/* `skipped` has a bit for each GPU to leave out. */
static void compare_with_file(struct comparison_job *job, const struct inventory *before,
                              const struct artifact *file, uint64_t skipped) {
    const struct fleet *fleet = &job->result->fleet;
    struct arena scratch = {0};
    struct artifact copy = *file;
    struct inventory after =
        inventory_of(&scratch, &(struct artifacts){&copy, 1, 1}, fleet, job->criteria->driver);
    struct loss(*losses)[LOSS_COUNT] = arena_allocate(&scratch, fleet->count + 1, sizeof *losses);
    for (size_t i = 0; i < fleet->count; i++) {
        if (skipped >> i & 1)
            continue;
        losses_between(&scratch, before, &after, i, losses[i]);
        if (job->with_kernels) {
            losses_of_kernels(&scratch, before, &after, i, losses[i]);
            losses[i][LOSS_FEATURES].count = 0;
        }
        losses[i][LOSS_DRIVER].count = 0; /* a package needs one driver for all its files */
        struct gpu_change *change = &job->result->gpus[i];
        change->lost += losses[i][LOSS_PART].count + losses[i][LOSS_ALL].count;
        change->lost_kernels += losses[i][LOSS_KERNELS].count;
    }
    for (int kind = 0; kind < LOSS_COUNT; kind++)
        report_losses(job, &scratch, (enum loss_kind)kind, losses, file->path);
    arena_free(&scratch);
}

/* Compares the totals of both sides, and reports what no pair of files has shown. For example, a
 * new library may lack a GPU. */
static void compare_totals(struct comparison_job *job, const struct inventory *before,
                           const struct inventory *after, const char *path) {
    const struct fleet *fleet = &job->result->fleet;
    struct arena scratch = {0};
    struct loss(*losses)[LOSS_COUNT] = arena_allocate(&scratch, fleet->count + 1, sizeof *losses);
    for (size_t i = 0; i < fleet->count; i++) {
        losses_between(&scratch, before, after, i, losses[i]);
        uint64_t said = job->reported[LOSS_ALL] | job->reported[LOSS_PART];
        losses[i][LOSS_FEATURES].count *= !job->with_kernels;
        for (int kind = 0; kind < LOSS_COUNT; kind++)
            if (((kind == LOSS_DRIVER ? 0 : said) | job->reported[kind]) >> i & 1)
                losses[i][kind].count = 0;
        job->result->gpus[i].lost += losses[i][LOSS_PART].count + losses[i][LOSS_ALL].count;
    }
    for (int kind = 0; kind < LOSS_COUNT; kind++)
        report_losses(job, &scratch, (enum loss_kind)kind, losses, path);
    arena_free(&scratch);
}

static const char *artifact_key(const struct artifact *artifact) {
    if (artifact->member || !artifact->path)
        return artifact->member ? artifact->member : "(list)";
    return path_base_name(span_of(artifact->path)).data;
}

/* For each new file, a bit for each GPU that does not need it, because other files serve that
 * GPU. */
static uint64_t *gpus_served_elsewhere(struct arena *arena, const struct comparison_job *job,
                                       const struct artifacts *files) {
    const struct fleet *fleet = &job->result->fleet;
    uint64_t *masks = arena_allocate(arena, files->count + 1, sizeof *masks);
    struct package package = {.artifacts = *files,
                              .next_alternative = alternatives_link(arena, files)};
    for (size_t i = 0; i < fleet->count; i++) {
        const struct file_use *uses =
            package_file_uses(arena, &package, fleet->items[i].capability, job->criteria->driver);
        for (size_t j = 0; j < files->count; j++)
            masks[j] |=
                (uint64_t)(uses[j].kind == USE_PASSED_OVER || uses[j].kind == USE_FOR_OTHERS) << i;
    }
    return masks;
}

static void report_gone_files(struct comparison_job *job, const struct artifacts *gone) {
    for (size_t i = 0; i < gone->count; i++)
        finding_add(job->arena, &job->findings, RULE_LOST_GPU, SEVERITY_WARNING,
                    "the new side lacks this file, or its device code")
            ->path = gone->items[i].path;
}

/* Handles the files that were not paired by name. Any new one may be a file of `gone` that was
 * renamed, so it is compared with all of those together. */
static void compare_unpaired_files(struct comparison_job *job, struct arena *scratch,
                                   const struct artifacts *gone, const struct artifacts *after,
                                   const size_t *partners) {
    size_t added = 0;
    for (size_t i = 0; i < after->count; i++)
        added += partners[i] == SIZE_MAX;
    if (after->count && !added)
        report_gone_files(job, gone);
    if (!added || !gone->count)
        return;
    struct inventory before =
        inventory_of(scratch, gone, &job->result->fleet, job->criteria->driver);
    const uint64_t *elsewhere = gpus_served_elsewhere(scratch, job, after);
    for (size_t i = 0; i < after->count; i++)
        if (partners[i] == SIZE_MAX && (added == 1 || artifact_has_general_code(&after->items[i])))
            compare_with_file(job, &before, &after->items[i], elsewhere[i]);
}

static void compare_files(struct comparison_job *job, const struct artifacts sides[SIDE_COUNT],
                          const char *name) {
    const struct fleet *fleet = &job->result->fleet;
    struct arena scratch = {0};
    struct strings keys[SIDE_COUNT] = {{0}};
    size_t *partners[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            *PUSH(&scratch, &keys[side]) = artifact_key(&sides[side].items[i]);
    names_pair(&scratch, keys, partners);
    memset(job->reported, 0, sizeof job->reported);
    struct artifacts gone = {0};
    for (size_t i = 0; i < sides[SIDE_OLD].count; i++) {
        struct artifacts one = {&sides[SIDE_OLD].items[i], 1, 1};
        if (partners[SIDE_OLD][i] == SIZE_MAX) {
            *PUSH(&scratch, &gone) = *one.items;
            continue;
        }
        struct arena own = {0};
        struct inventory before = inventory_of(&own, &one, fleet, job->criteria->driver);
        compare_with_file(job, &before, &sides[SIDE_NEW].items[partners[SIDE_OLD][i]], 0);
        arena_free(&own);
    }
    compare_unpaired_files(job, &scratch, &gone, &sides[SIDE_NEW], partners[SIDE_NEW]);
    struct inventory before =
        inventory_of(&scratch, &sides[SIDE_OLD], fleet, job->criteria->driver);
    struct inventory after = inventory_of(&scratch, &sides[SIDE_NEW], fleet, job->criteria->driver);
    compare_totals(job, &before, &after, name);
    arena_free(&scratch);
}

/* Compares each distribution that both sides have. The files of all other packages go to `rest`. */
static void compare_distributions_by_name(struct comparison_job *job,
                                          const struct packages sides[SIDE_COUNT],
                                          struct artifacts rest[SIDE_COUNT]) {
    struct arena *arena = job->arena;
    struct strings names[SIDE_COUNT] = {{0}};
    size_t *partners[SIDE_COUNT];
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            *PUSH(arena, &names[side]) = sides[side].items[i].is_distribution
                                             ? sides[side].items[i].name
                                         : side == SIDE_OLD ? "(old)"
                                                            : "(new)";
    names_pair(arena, names, partners);
    bool has_several = sides[SIDE_OLD].count > 1 || sides[SIDE_NEW].count > 1;
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            if (!has_several || partners[side][i] == SIZE_MAX)
                artifacts_append(arena, &rest[side], &sides[side].items[i].artifacts);
    for (size_t i = 0; has_several && i < sides[SIDE_OLD].count; i++) {
        if (partners[SIDE_OLD][i] == SIZE_MAX)
            continue;
        const struct package *before = &sides[SIDE_OLD].items[i],
                             *after = &sides[SIDE_NEW].items[partners[SIDE_OLD][i]];
        compare_files(job, (struct artifacts[]){before->artifacts, after->artifacts}, after->name);
        *PUSH(arena, &job->result->pairs) = (struct package_pair){before, after};
    }
}

/* Fills in each side's sizes and each GPU's status, over all packages. */
static void sum_up(struct comparison_job *job, const struct packages sides[SIDE_COUNT],
                   struct inventory totals[SIDE_COUNT]) {
    struct comparison *result = job->result;
    for (int side = 0; side < SIDE_COUNT; side++) {
        struct artifacts all = {0};
        for (size_t i = 0; i < sides[side].count; i++)
            artifacts_append(job->arena, &all, &sides[side].items[i].artifacts);
        for (size_t i = 0; i < all.count; i++)
            for (size_t j = 0; j < all.items[i].groups.count; j++)
                tallies_merge(job->arena, &result->sizes[side],
                              &all.items[i].groups.items[j].tallies);
        totals[side] = inventory_of(job->arena, &all, &result->fleet, job->criteria->driver);
        for (size_t i = 0; i < result->fleet.count; i++) {
            struct gpu_inventory total = totals[side].gpus[i];
            result->gpus[i].status[side] = total.status;
            result->gpus[i].driver[side] = total.driver;
            if (side == SIDE_OLD && !totals[side].is_list)
                result->gpus[i].had = (uint64_t)(total.all.by_cubin + total.all.by_jit);
        }
    }
}

void packages_compare(struct arena *arena, const struct packages sides[SIDE_COUNT],
                      const struct criteria *criteria, bool with_kernels, struct comparison *result,
                      struct findings *findings) {
    *result = (struct comparison){.fleet = comparison_fleet(criteria)};
    struct comparison_job job = {
        .arena = arena, .criteria = criteria, .with_kernels = with_kernels, .result = result};
    struct artifacts rest[SIDE_COUNT] = {{0}};
    struct inventory totals[SIDE_COUNT];
    compare_distributions_by_name(&job, sides, rest);
    sum_up(&job, sides, totals);
    /* If some packages were paired, a package that was only removed or only added loses no GPU. */
    if (result->pairs.count && !rest[SIDE_NEW].count)
        report_gone_files(&job, &rest[SIDE_OLD]);
    if (!result->pairs.count || (rest[SIDE_OLD].count && rest[SIDE_NEW].count)) {
        compare_files(&job, rest, NULL);
    } else if (rest[SIDE_NEW].count) {
        for (size_t i = 0; i < result->fleet.count; i++)
            job.reported[LOSS_PART] |= (uint64_t)(result->gpus[i].lost > 0) << i;
        job.reported[LOSS_DRIVER] = job.reported[LOSS_CUBIN] = job.reported[LOSS_FEATURES] =
            UINT64_MAX;
        compare_totals(&job, &totals[SIDE_OLD], &totals[SIDE_NEW], NULL);
    }
    findings_append(arena, findings, &job.findings);
}
