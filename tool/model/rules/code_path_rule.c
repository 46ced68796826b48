/* The rules missed-code-path and unread-guard. */
#include "model/list/gpu_path.h"
#include "model/rules/repair.h"
#include "model/rules/wording.h"

#include <string.h>

enum { PLACES_SHOWN = 3 };

struct path_check {
    struct arena *arena;
    const struct code_guards *guards;
    const struct list *list;
    const struct criteria *criteria;
    struct findings *findings;
};

/* Sets `fixed` to the list with its missing cubins, and `mended` to the GPUs that then miss no
 * guard. With no toolkit named, it uses the oldest one that helps the most GPUs. */
static bool serve_for_fix(const struct path_check *job, struct list *fixed, struct fleet *mended) {
    const struct criteria *given = job->criteria;
    struct gpu_paths before = gpu_paths_of(job->list, given);
    struct toolkit toolkit;
    for (size_t i = 0; criteria_toolkit_at(given, i, &toolkit); i++) {
        struct criteria criteria = *given;
        criteria.toolkit = &toolkit;
        struct list wider = *job->list, proposal;
        wider.cross_built.count = 0;
        /* The original list decides which GPUs are judged. */
        for (size_t j = 0; j < before.count; j++)
            fleet_add(&criteria.named, before.items[j].gpu);
        code_path_serve(job->arena, job->guards, &criteria, &wider, &(struct strings){0});
        if (!repair_changed(job->list, &wider, given, &proposal))
            continue;
        criteria.toolkit = given->toolkit;
        struct gpu_paths after = gpu_paths_of(&proposal, &criteria);
        struct fleet fine = {0};
        for (size_t j = 0; j < after.count; j++)
            if (!guards_between(job->arena, job->guards, after.items[j].compiled,
                                after.items[j].own)
                     .count)
                fleet_add(&fine, after.items[j].gpu);
        if (fine.count > mended->count) {
            *mended = fine;
            *fixed = proposal;
        }
    }
    return mended->count > 0;
}

/* GPUs that run one image, and first miss the same guard. */
struct path_miss {
    struct fleet gpus;
    struct gpu_path path; /* of the first */
    struct guard_positions guards;
    struct image_set needed_targets;
};

static const char *say_further_places(const struct path_check *job, const struct path_miss *miss) {
    struct strings places = {0};
    size_t count = miss->guards.count, shown = count > PLACES_SHOWN ? PLACES_SHOWN - 1 : count;
    for (size_t i = 1; i < shown; i++)
        *PUSH(job->arena, &places) =
            guard_place(job->arena, &job->guards->items[miss->guards.items[i]]);
    if (shown < count)
        *PUSH(job->arena, &places) = text_format(job->arena, "%zu more guards", count - shown);
    return places.count ? text_format(job->arena, "; likewise at %s",
                                      text_enumerate(job->arena, &places, "and"))
                        : "";
}

static struct finding *add_path_miss(const struct path_check *job, const struct path_miss *miss) {
    struct arena *arena = job->arena;
    const struct code_guard *guard = &job->guards->items[miss->guards.items[0]];
    const struct gpu_path *path = &miss->path;
    bool one = miss->gpus.count == 1;
    const char *origin =
        image_compare(image_as(path->image, IMAGE_CUBIN), path->compiled)
            ? text_format(arena, " built from compute_%s", target_name(path->compiled).text)
            : "";
    struct finding *finding =
        finding_add(arena, job->findings, RULE_MISSED_CODE_PATH, SEVERITY_WARNING,
                    "%s %s %s%s, and so %s branch of '%s'%s", fleet_describe(arena, &miss->gpus),
                    one ? "runs" : "run", image_name(path->image).text, origin,
                    one ? "misses its own" : "miss their own",
                    text_excerpt(arena, span_of(guard->text)), say_further_places(job, miss));
    finding->path = guard->path;
    finding->line = guard->line;
    finding->gpus =
        memcpy(arena_allocate(arena, 1, sizeof miss->gpus), &miss->gpus, sizeof miss->gpus);
    return finding;
}

struct path_misses {
    struct path_miss *items;
    size_t count, capacity;
};

/* With `special`, the guards that test for an `a` or `f` target; else those on the number. */
static struct path_misses collect_misses(const struct path_check *job, bool special) {
    struct path_misses misses = {0};
    struct gpu_paths paths = gpu_paths_of(job->list, job->criteria);
    for (size_t i = 0; i < paths.count; i++) {
        struct gpu_path path = paths.items[i];
        struct image needed = path.own;
        struct guard_positions missed =
            special ? special_guards_missed(job->arena, job->guards, &path, &needed)
                    : guards_between(job->arena, job->guards, path.compiled, path.own);
        if (!missed.count)
            continue;
        struct path_miss *miss = misses.count ? &misses.items[misses.count - 1] : NULL;
        if (!miss || image_compare(miss->path.image, path.image) ||
            miss->guards.items[0] != missed.items[0]) {
            miss = PUSH(job->arena, &misses);
            *miss = (struct path_miss){.path = path, .guards = missed};
        }
        fleet_add(&miss->gpus, path.gpu);
        image_set_add(&miss->needed_targets, needed);
    }
    return misses;
}

static void check_numbers(const struct path_check *job) {
    struct path_misses misses = collect_misses(job, false);
    struct list fixed;
    struct fleet mended = {0};
    const char *fix = misses.count && serve_for_fix(job, &fixed, &mended)
                          ? list_spell(job->arena, &fixed.images, fixed.dialect, &fixed.bare)
                          : NULL;
    for (size_t i = 0; i < misses.count; i++) {
        const struct fleet *gpus = &misses.items[i].gpus;
        struct finding *finding = add_path_miss(job, &misses.items[i]);
        size_t at = 0;
        while (at < gpus->count && fleet_has(&mended, gpus->items[at].capability))
            at++;
        struct lifetime lifetime;
        const struct toolkit *toolkit = job->criteria->toolkit;
        if (at == gpus->count)
            finding->fix = fix;
        else if (toolkit && !toolkit_number_for(toolkit, gpus->items[at].capability) &&
                 gpu_lifetime(gpus->items[at].capability, &lifetime) &&
                 lifetime.first > toolkit->version)
            finding->advice = text_format(
                job->arena, "a cubin for %s %s", capability_name(gpus->items[at].capability).text,
                wording_toolkit_needed(job->arena, lifetime, toolkit->version));
    }
}

static void check_special_code(const struct path_check *job) {
    struct path_misses misses = collect_misses(job, true);
    for (size_t i = 0; i < misses.count; i++) {
        const struct image_set *needed_targets = &misses.items[i].needed_targets;
        const struct toolkit *toolkit = job->criteria->toolkit;
        struct strings names = {0};
        struct lifetime lifetime;
        for (size_t j = 0; j < needed_targets->count; j++)
            *PUSH(job->arena, &names) =
                text_format(job->arena, "%s", target_name(needed_targets->items[j]).text);
        const char *remedy =
            ": add it to the list, or build only its sources for it with archpolicy_add_sources";
        if (toolkit && target_lifetime(needed_targets->items[0], &lifetime) &&
            lifetime.first > toolkit->version)
            remedy = text_format(job->arena, ", which %s",
                                 wording_toolkit_needed(job->arena, lifetime, toolkit->version));
        add_path_miss(job, &misses.items[i])->advice = text_format(
            job->arena, "that code needs %s%s", text_enumerate(job->arena, &names, "and"), remedy);
    }
}

static void note_unread_guards(const struct path_check *job) {
    const struct unread_guards *unread = &job->guards->unread;
    for (size_t i = 0; i < unread->count && i < PLACES_SHOWN; i++) {
        const struct unread_guard *guard = &unread->items[i];
        struct finding *finding = finding_add(
            job->arena, job->findings, RULE_UNREAD_GUARD, SEVERITY_NOTE, "'%s' was not judged: %s",
            text_excerpt(job->arena, span_of(guard->text)), guard->why);
        finding->path = guard->path;
        finding->line = guard->line;
        if (i + 1 == PLACES_SHOWN && unread->count > PLACES_SHOWN)
            finding->advice = text_format(
                job->arena, "%zu in all were not judged; --json lists them", unread->count);
    }
}

void code_path_check(struct arena *arena, const struct code_guards *guards, const struct list *list,
                     const struct criteria *criteria, struct findings *findings) {
    const struct path_check job = {arena, guards, list, criteria, findings};
    check_numbers(&job);
    check_special_code(&job);
    instruction_uses_check(arena, guards, list, criteria, findings);
    note_unread_guards(&job);
}
