#include "model/list/gpu_path.h"

#include "model/list/intent.h"
#include "model/verdict/verdict.h"

static void add_variants(struct image_set *targets, int number) {
    image_set_add(targets, image_of(IMAGE_CUBIN, number, VARIANT_PLAIN));
    if (number >= FIRST_SPECIFIC_NUMBER)
        image_set_add(targets, image_of(IMAGE_CUBIN, number, VARIANT_SPECIFIC));
    if (number >= FIRST_FAMILY_NUMBER)
        image_set_add(targets, image_of(IMAGE_CUBIN, number, VARIANT_FAMILY));
}

struct image_set code_path_targets(const struct list *list, const struct criteria *criteria) {
    struct image_set targets = {0}, written = list->images;
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        add_variants(&targets, capability);
        if (capability >= FIRST_FAMILY_NUMBER)
            add_variants(&targets, capability / 10 * 10);
    }
    if (fleet_has(&fleet, CAPABILITY_THOR))
        add_variants(&targets, OLD_THOR_NUMBER);
    image_set_add_all(&written, &list->sources);
    for (size_t i = 0; i < written.count; i++)
        add_variants(&targets, written.items[i].number);
    return targets;
}

/* A named GPU always counts. Any other counts if the toolkit knows it, unless the list is clearly
 * not for it: a closed list that ends below it, or a builder's list for one other GPU. */
static bool gpu_is_judged(const struct list *list, const struct criteria *criteria, int capability,
                          enum status status) {
    if (criteria->named.count)
        return true;
    int highest = capability_of_number(list->images.items[list->images.count - 1].number);
    if (criteria->context.is_builders && intent_of(list).one_gpu)
        return capability == highest;
    return (!criteria->toolkit || toolkit_number_for(criteria->toolkit, capability)) &&
           (!criteria->closed || status == STATUS_CUBIN || capability <= highest);
}

static bool gpu_path_of(const struct list *list, const struct criteria *criteria, struct gpu gpu,
                        struct gpu_path *path) {
    const struct toolkit *toolkit = criteria->toolkit;
    struct listed_artifact listed;
    struct shape shape = shape_of_list(&list->images, toolkit);
    struct verdict verdict =
        artifact_verdict(artifact_of_shape(&listed, &shape), gpu.capability, criteria->driver);
    /* With LTO IR the link decides the image, but the sources were compiled before it. */
    for (size_t i = 0; verdict.status == STATUS_UNKNOWN && i < list->images.count; i++)
        if (image_runs_on(image_as(list->images.items[i], IMAGE_PTX), gpu.capability))
            verdict.image = list->images.items[i];
    if (verdict.status == STATUS_NONE || !verdict.image.number ||
        !gpu_is_judged(list, criteria, gpu.capability, verdict.status))
        return false;
    int number = toolkit ? toolkit_number_for(toolkit, gpu.capability) : 0;
    if (capability_of_number(verdict.image.number) == gpu.capability)
        number = verdict.image.number;
    struct image compiled = list_source_of(list, verdict.image);
    struct image own = image_of(IMAGE_CUBIN, number ? number : gpu.capability, compiled.variant);
    struct image best = image_of(IMAGE_CUBIN, own.number, VARIANT_SPECIFIC);
    *path = (struct gpu_path){gpu, verdict.image, compiled, own,
                              own.number >= FIRST_SPECIFIC_NUMBER ? best : own};
    return true;
}

struct gpu_paths gpu_paths_of(const struct list *list, const struct criteria *criteria) {
    struct gpu_paths paths = {0};
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++)
        paths.count += gpu_path_of(list, criteria, fleet.items[i], &paths.items[paths.count]);
    return paths;
}

struct guard_positions guards_between(struct arena *arena, const struct code_guards *guards,
                                      struct image a, struct image b) {
    struct guard_positions differing = {0};
    size_t left = image_set_find(&guards->targets, a), right = image_set_find(&guards->targets, b);
    for (size_t i = 0; left != SIZE_MAX && right != SIZE_MAX && i < guards->count; i++) {
        const struct code_guard *guard = &guards->items[i];
        bool is_family_code = guard->tests_family && a.variant == VARIANT_FAMILY &&
                              b.variant == VARIANT_FAMILY && guard->sides[right] == 0;
        if (!is_family_code && guard->reached[left] && guard->reached[right] &&
            guard->sides[left] != guard->sides[right])
            *PUSH(arena, &differing) = i;
    }
    return differing;
}

const char *guard_place(struct arena *arena, const struct code_guard *guard) {
    return text_format(arena, "%s:%zu", guard->path, guard->line);
}

/* Replaces the images that surely do not compile, and if it can, those that likely do not. Returns
 * the lowest certainty that it has dealt with. */
static enum certainty replace_refused_images(struct arena *arena, const struct code_guards *guards,
                                             const struct criteria *criteria, struct list *list,
                                             struct strings *notes) {
    struct image_set before = list->images;
    uses_fix_list(guards, CERTAINTY_SURE, criteria, list);
    enum certainty least =
        uses_fix_list(guards, CERTAINTY_LIKELY, criteria, list) ? CERTAINTY_LIKELY : CERTAINTY_SURE;
    struct image_set gone = image_set_without(&before, &list->images);
    struct image_set added = image_set_without(&list->images, &before);
    const struct instruction_use *use =
        gone.count ? uses_refusing(guards, image_as(gone.items[0], IMAGE_CUBIN), least) : NULL;
    if (use)
        *PUSH(arena, notes) = text_format(
            arena, "%s at %s:%zu does not compile for %s, so the list %s",
            instruction_describe(arena, use->instruction), use->path, use->line,
            image_set_names(arena, &gone, " "),
            added.count ? text_format(arena, "has %s instead", image_set_names(arena, &added, " "))
                        : "leaves that out");
    return least;
}

/* A GPU runs the highest cubin that fits it. So, from the oldest GPU up, only one that takes
 * another branch than its present cubin needs a cubin of its own. */
void code_path_serve(struct arena *arena, const struct code_guards *guards,
                     const struct criteria *criteria, struct list *list, struct strings *notes) {
    enum certainty least = replace_refused_images(arena, guards, criteria, list, notes);
    struct fleet fleet = criteria_fleet(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        struct gpu_path path;
        if (!gpu_path_of(list, criteria, fleet.items[i], &path))
            continue;
        struct guard_positions missed = guards_between(arena, guards, path.compiled, path.own);
        struct image cubin = dialect_has_target(list->dialect, path.own) ? path.own : path.best;
        if (uses_refusing(guards, cubin, least))
            cubin = path.best;
        if (!missed.count || !toolkit_offers(criteria->toolkit, cubin) ||
            uses_refusing(guards, cubin, least) || !dialect_has_target(list->dialect, cubin))
            continue;
        image_set_add(&list->images, cubin);
        *PUSH(arena, notes) = text_format(arena, "%s is added for %s, which has its own code at %s",
                                          image_name(cubin).text, gpu_describe(arena, path.gpu),
                                          guard_place(arena, &guards->items[missed.items[0]]));
    }
}

/* The guards of a GPU's family that its image misses, and the `f` target that has their code. */
static struct guard_positions family_guards_missed(struct arena *arena,
                                                   const struct code_guards *guards,
                                                   const struct gpu_path *path,
                                                   struct image *needed) {
    struct guard_positions missed = {0};
    struct image first = image_of(IMAGE_CUBIN, path->own.number / 10 * 10, VARIANT_FAMILY);
    if (path->own.variant != VARIANT_PLAIN || !image_runs_on(first, path->gpu.capability))
        return missed;
    missed =
        guards_between(arena, guards, image_of(IMAGE_CUBIN, first.number, VARIANT_PLAIN), first);
    size_t kept = 0;
    for (size_t i = 0; i < missed.count; i++)
        if (guards->items[missed.items[i]].tests_family)
            missed.items[kept++] = missed.items[i];
    missed.count = kept;
    *needed = first;
    return missed;
}

struct guard_positions special_guards_missed(struct arena *arena, const struct code_guards *guards,
                                             const struct gpu_path *path, struct image *needed) {
    struct guard_positions missed = guards_between(arena, guards, path->own, path->best);
    struct image family = image_of(IMAGE_CUBIN, path->own.number, VARIANT_FAMILY);
    bool family_will_do = family.number >= FIRST_FAMILY_NUMBER &&
                          !guards_between(arena, guards, family, path->best).count;
    *needed = family_will_do ? family : path->best;
    return missed.count ? missed : family_guards_missed(arena, guards, path, needed);
}

const struct strings *code_path_missed_by(struct arena *arena, const struct code_guards *guards,
                                          const struct list *list,
                                          const struct criteria *criteria) {
    struct strings *missed_by = arena_allocate(arena, guards->count, sizeof *missed_by);
    struct gpu_paths paths = gpu_paths_of(list, criteria);
    for (size_t i = 0; i < paths.count; i++) {
        const struct gpu_path *path = &paths.items[i];
        const char *name = text_format(arena, "%s", capability_name(path->gpu.capability).text);
        struct image needed;
        const struct guard_positions both[] = {
            guards_between(arena, guards, path->compiled, path->own),
            special_guards_missed(arena, guards, path, &needed)};
        for (size_t j = 0; j < COUNT_OF(both); j++) {
            struct guard_positions missed = both[j];
            for (size_t k = 0; k < missed.count; k++) {
                struct strings *gpus = &missed_by[missed.items[k]];
                if (!gpus->count || gpus->items[gpus->count - 1] != name)
                    *PUSH(arena, gpus) = name;
            }
        }
    }
    return missed_by;
}
