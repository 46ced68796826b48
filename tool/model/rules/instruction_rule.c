/* The rule required-feature, for the instructions in the sources' inline PTX. */
#include "model/list/gpu_path.h"
#include "model/rules/repair.h"

struct use_check {
    struct arena *arena;
    const struct code_guards *guards;
    const struct list *list;
    const struct criteria *criteria;
};

/* `proposal` with other images in place of those that do not compile; NULL unless that is a fix for
 * `goal`. With no toolkit named, it uses the oldest one that covers the most GPUs. */
static const char *fix_that_compiles(const struct use_check *job, const struct list *proposal,
                                     enum certainty least, enum rule goal) {
    const char *best = NULL;
    size_t most_served = 0;
    struct fleet fleet = criteria_fleet(job->criteria);
    struct toolkit toolkit;
    for (size_t i = 0; criteria_toolkit_at(job->criteria, i, &toolkit); i++) {
        struct criteria criteria = *job->criteria;
        struct list list = *proposal;
        criteria.toolkit = &toolkit;
        if (!uses_fix_list(job->guards, least, &criteria, &list))
            continue;
        size_t served = 0;
        for (size_t j = 0; j < fleet.count; j++)
            served += coverage_of(&list.images, fleet.items[j].capability, true).status;
        if (served > most_served && repair_is_valid(job->list, &list, job->criteria, false, goal)) {
            most_served = served;
            best = list_spell(job->arena, &list.images, list.dialect, &list.bare);
        }
    }
    return best;
}

static bool fix_adds_refused_image(const struct use_check *job, const char *fix,
                                   struct list *proposal) {
    list_parse(job->arena, span_of(fix), job->list->dialect, proposal);
    struct image_set added = image_set_without(&proposal->images, &job->list->images);
    for (size_t i = 0; i < added.count; i++)
        if (uses_refusing(job->guards, image_as(added.items[i], IMAGE_CUBIN), CERTAINTY_LIKELY))
            return true;
    return false;
}

/* The other rules know nothing of the sources, and may have proposed such an image. */
static void keep_fix_compiling(const struct use_check *job, struct finding *finding) {
    struct list proposal;
    if (finding->other_fix && fix_adds_refused_image(job, finding->other_fix, &proposal))
        finding->other_fix = finding->advice = NULL;
    if (!finding->fix || !fix_adds_refused_image(job, finding->fix, &proposal))
        return;
    finding->fix = fix_that_compiles(job, &proposal, CERTAINTY_LIKELY, finding->rule);
    finding->other_fix = NULL;
    finding->advice =
        finding->fix ? NULL : "the sources do not compile for the image that this needs";
}

/* The uses of one feature that do not compile for some of the list, all with one certainty. */
struct refusal {
    const struct instruction_use *first;
    size_t places;
    struct image_set images;
};

static struct refusal find_refusal(const struct use_check *job, const struct feature *feature,
                                   enum certainty certainty) {
    struct refusal refusal = {0};
    const struct image_set *images = &job->list->images;
    for (size_t i = 0; i < job->guards->uses.count; i++) {
        const struct instruction_use *use = &job->guards->uses.items[i];
        bool is_refused = false;
        if (feature && instruction_feature(use->instruction) != feature)
            continue;
        for (size_t j = 0; j < images->count; j++) {
            if (use_refuses(job->guards, use, list_source_of(job->list, images->items[j])) !=
                certainty)
                continue;
            is_refused = true;
            if (!refusal.first || refusal.first == use) {
                refusal.first = use;
                image_set_add(&refusal.images, images->items[j]);
            }
        }
        refusal.places += is_refused;
    }
    return refusal;
}

static const char *say_who_has(struct arena *arena, const struct feature *feature, int toolkit) {
    if (toolkit && toolkit < feature->first_toolkit)
        return text_format(arena, "CUDA %s or later", version_name(feature->first_toolkit).text);
    return feature_describe_targets(arena, feature);
}

static const char *say_more_places(struct arena *arena, const struct refusal *refusal) {
    return refusal->places > 1 ? text_format(arena, "; likewise in %s",
                                             text_counted(arena, refusal->places - 1, "more place"))
                               : "";
}

static void check_feature_uses(const struct use_check *job, const struct feature *feature,
                               struct findings *findings) {
    struct arena *arena = job->arena;
    enum certainty certainty = CERTAINTY_SURE;
    struct refusal refusal = find_refusal(job, feature, certainty);
    if (!refusal.first)
        refusal = find_refusal(job, feature, certainty = CERTAINTY_LIKELY);
    if (!refusal.first)
        return;
    struct finding *finding =
        finding_add(arena, findings, RULE_REQUIRED_FEATURE, SEVERITY_ERROR,
                    "%s needs %s, so it does not compile for %s%s",
                    instruction_describe(arena, refusal.first->instruction),
                    say_who_has(arena, feature, job->guards->toolkit),
                    image_set_names(arena, &refusal.images, " "), say_more_places(arena, &refusal));
    finding->path = refusal.first->path;
    finding->line = refusal.first->line;
    finding->fix = fix_that_compiles(job, job->list, certainty, RULE_COUNT);
    if (!finding->fix)
        finding->advice = "put it under a guard, or build only its source for those targets with "
                          "archpolicy_add_sources";
    if (certainty != CERTAINTY_SURE)
        finding->guess = text_format(
            arena, "the build may leave this code out; if it does not, give --requires %s",
            feature->name);
}

void instruction_uses_check(struct arena *arena, const struct code_guards *guards,
                            const struct list *list, const struct criteria *criteria,
                            struct findings *findings) {
    const struct use_check job = {arena, guards, list, criteria};
    if (!guards->uses.count)
        return;
    for (size_t i = 0; i < findings->count; i++)
        keep_fix_compiling(&job, &findings->items[i]);
    for (const struct feature *feature = feature_table; feature->name; feature++)
        check_feature_uses(&job, feature, findings);
    struct refusal open = find_refusal(&job, NULL, CERTAINTY_OPEN);
    if (!open.first)
        return;
    struct finding *finding = finding_add(
        arena, findings, RULE_UNREAD_GUARD, SEVERITY_NOTE,
        "%s was not judged: it does not compile for %s, but the code around it or its callers may "
        "leave it out there%s",
        instruction_describe(arena, open.first->instruction),
        image_set_names(arena, &open.images, " "), say_more_places(arena, &open));
    finding->path = open.first->path;
    finding->line = open.first->line;
}
