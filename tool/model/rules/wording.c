/* The words for what is wrong with a list, or with a file as a whole. */
#include "model/rules/wording.h"

#include "model/hardware/drivers.h"

struct phrasing {
    struct arena *arena;
    const struct subject *subject;
    const struct criteria *criteria;
    const struct diagnosis *found;
};

/* An image as the list's dialect calls it. */
static const char *as_written(const struct phrasing *job, struct image image) {
    const struct list *list = job->subject->list;
    if (job->subject->is_built ||
        (list->dialect != DIALECT_CMAKE && list->dialect != DIALECT_TORCH))
        return text_format(job->arena, "%s", image_name(image).text);
    if (image_set_has(&list->bare, image_as(image, IMAGE_CUBIN)))
        return text_format(job->arena, "%s", target_name(image).text);
    return list_spell(job->arena, &(struct image_set){1, {image}}, list->dialect, NULL);
}

static bool is_thor(struct image target) {
    return capability_of_number(target.number) == CAPABILITY_THOR;
}

static const char *say_unsupported(const struct phrasing *job) {
    enum { MOST_NAMED = 12 };
    struct arena *arena = job->arena;
    const struct diagnosis *found = job->found;
    const struct toolkit *toolkit = job->criteria->toolkit;
    struct buffer text = {.arena = arena};
    bool thor = false;
    for (size_t i = 0; i < found->unsupported.count && i < MOST_NAMED; i++) {
        struct image target = found->unsupported.items[i];
        struct lifetime lifetime;
        if (!toolkit || !target_lifetime(target, &lifetime)) {
            buffer_join(&text, "; ", "no known toolkit has a target ");
            buffer_add(&text, target_name(target).text);
            continue;
        }
        buffer_join(&text, "; ", target_name(target).text);
        buffer_format(&text, " %s", wording_compiler_needed(arena, lifetime, toolkit));
        thor |= is_thor(target);
    }
    if (found->unsupported.count > MOST_NAMED)
        buffer_format(&text, "; and %zu more", found->unsupported.count - MOST_NAMED);
    struct lifetime dropped, added;
    if (found->clash && target_lifetime(found->dropped, &dropped) &&
        target_lifetime(found->added, &added)) {
        buffer_join(&text, "; ", target_name(found->dropped).text);
        buffer_format(&text, " %s, and %s %s", wording_toolkit_needed(arena, dropped, added.first),
                      target_name(found->added).text,
                      wording_toolkit_needed(arena, added, dropped.last));
        thor |= is_thor(found->dropped) || is_thor(found->added);
    }
    if (thor)
        buffer_add(&text, " (Thor is 101 before CUDA 13, and 110 from it)");
    if (job->criteria->context.toolkit_source)
        buffer_format(&text, "; %s", job->criteria->context.toolkit_source);
    if (!toolkit)
        return text_format(arena, "no toolkit can build this list: %s", buffer_text(&text));
    return text_format(arena, "%sCUDA %s cannot build this list: %s",
                       toolkit->is_clang ? "clang with " : "", version_name(toolkit->version).text,
                       buffer_text(&text));
}

static const char *say_conflict(const struct phrasing *job) {
    struct buffer text = {.arena = job->arena};
    for (size_t i = 0; i < job->found->conflicts.count; i++) {
        struct image family = job->found->conflicts.items[i];
        buffer_join(&text, "; ", "nvcc refuses ");
        buffer_format(
            &text, "%s together with %s: both are the cubin for %s",
            as_written(job, image_of(IMAGE_CUBIN, family.number, VARIANT_PLAIN)),
            as_written(job, family),
            gpu_describe(job->arena, (struct gpu){capability_of_number(family.number), NULL}));
    }
    return buffer_text(&text);
}

/* The GPUs above `number`, the future included, that have no cubin. */
static const char *later_gpus(const struct phrasing *job, const struct image_set *images,
                              int number) {
    struct fleet later = {0};
    struct fleet known = fleet_of_platform(job->criteria->platform, number + 1);
    for (size_t i = 0; i < known.count; i++) {
        struct coverage coverage = coverage_of(images, known.items[i].capability, true);
        if (coverage.status == STATUS_NONE ||
            (coverage.status == STATUS_JIT && coverage.image.variant == VARIANT_PLAIN))
            fleet_add(&later, known.items[i]);
    }
    if (later.count == 0)
        return "later GPUs";
    fleet_add(&later, (struct gpu){CAPABILITY_FUTURE, NULL});
    return fleet_describe(job->arena, &later);
}

static const char *gpus_past(const struct phrasing *job, const struct image_set *images) {
    return later_gpus(job, images, images->count ? images->items[images->count - 1].number : 0);
}

static const char *say_group_without_ptx(const struct phrasing *job) {
    const struct group *group = job->found->without_ptx;
    return text_format(job->arena, "%s have no image in %s with only %s; that needs plain PTX",
                       gpus_past(job, &group->shape->images),
                       group_describe(job->arena, group, WORDING_NAMES_SHOWN),
                       image_set_names(job->arena, &group->shape->images, " "));
}

static const char *say_tail(const struct phrasing *job) {
    const struct list *list = job->subject->list;
    struct image tail = job->found->tail;
    struct coverage rest = coverage_of(&list->images, CAPABILITY_FUTURE, true);
    const char *fate =
        rest.status == STATUS_NONE ||
                artifact_verdict(job->subject->artifact, CAPABILITY_FUTURE, 0).cause ==
                    CAUSE_MISLABELLED
            ? "get no code"
            : text_format(job->arena, "fall back to the older PTX %s", image_name(rest.image).text);
    bool bare = image_set_has(&list->bare, image_as(tail, IMAGE_CUBIN));
    return text_format(job->arena, "%s%s runs only on %s%s, so %s %s", bare ? "the PTX of " : "",
                       as_written(job, tail),
                       capability_name(capability_of_number(tail.number)).text,
                       tail.variant == VARIANT_FAMILY ? " and its family" : "",
                       later_gpus(job, &list->images, tail.number), fate);
}

static const char *say_old_driver(const struct phrasing *job, const struct finding *finding) {
    int driver = job->criteria->driver;
    if (finding->cause == CAUSE_PTX_DRIVER)
        return text_format(job->arena,
                           "driver %d cannot compile the PTX that would serve %s; that needs "
                           "driver %d or later",
                           driver, fleet_describe(job->arena, finding->gpus), finding->driver);
    const char *what =
        finding->cause == CAUSE_ZSTD_DRIVER
            ? "images that are compressed with zstd (error 200)"
            : text_format(job->arena, "code built by CUDA %d", job->found->floor_toolkit / 100);
    return text_format(job->arena,
                       "driver %d cannot load %s, on any GPU; that needs driver %d or later",
                       driver, what, finding->driver);
}

const char *wording_link(struct arena *arena, const struct link_targets *link) {
    return text_format(arena,
                       "the objects were compiled for %s, but the device link ran for %s; give "
                       "the link the same architecture flags as the objects",
                       image_set_names(arena, &link->of_objects, " "),
                       image_set_names(arena, &link->of_link, " "));
}

static const char *say_gap(const struct phrasing *job, const struct fleet *gaps) {
    return text_format(job->arena, "%s %s no code, though newer GPUs do%s",
                       fleet_describe(job->arena, gaps), gaps->count == 1 ? "gets" : "get",
                       wording_hints(job->arena, job->subject, job->criteria, gaps));
}

/* Without named GPUs, partial-coverage is one finding, about the newest such GPU. */
static const char *say_partial(const struct phrasing *job, const struct fleet *partial) {
    struct gpu newest = partial->items[partial->count - 1];
    const char *older =
        partial->count == 1
            ? ""
            : text_format(job->arena,
                          "; %zu older GPU%s also partly covered (name one with "
                          "--gpus to see what it lacks)",
                          partial->count - 1, partial->count == 2 ? " is" : "s are");
    return text_format(
        job->arena, "%s has %s%s", gpu_describe(job->arena, newest),
        wording_for_gpu(job->arena, job->subject, job->criteria, RULE_PARTIAL_COVERAGE, newest),
        older);
}

static const char *say_unresolved(enum keyword keyword) {
    if (keyword == KEYWORD_OFF)
        return "the list leaves the choice to the build, so only the built file can tell: use "
               "archpolicy inspect";
    if (keyword == KEYWORD_NATIVE)
        return "'native' depends on the GPUs of the machine that builds";
    return "what 'all' and 'all-major' build depends on the toolkit: name it with --cuda or --nvcc";
}

static const char *say_of_gpus(const struct phrasing *job, const struct finding *finding) {
    static const char *const verbs[RULE_COUNT][2] = {
        [RULE_UNCOVERED_GPU] = {"gets", "get"},    [RULE_WRONG_PLATFORM] = {"exists", "exist"},
        [RULE_OLD_DRIVER] = {"needs", "need"},     [RULE_RETIRED_GPU] = {"needs", "need"},
        [RULE_PARTIAL_COVERAGE] = {"has", "have"}, [RULE_UNKNOWN_COVERAGE] = {"may", "may"},
        [RULE_BAD_PTX] = {"gets", "get"},          [RULE_NEWER_GPU] = {"is", "are"},
        [RULE_JIT_ONLY] = {"runs", "run"},
    };
    return text_format(job->arena, "%s %s %s", fleet_describe(job->arena, finding->gpus),
                       verbs[finding->rule][finding->gpus->count > 1],
                       wording_for_gpu(job->arena, job->subject, job->criteria, finding->rule,
                                       finding->gpus->items[0]));
}

const char *wording_of(struct arena *arena, const struct subject *subject,
                       const struct criteria *criteria, const struct diagnosis *found,
                       const struct finding *finding) {
    const struct phrasing job = {arena, subject, criteria, found};
    switch (finding->rule) {
    case RULE_SYNTAX:
        return subject->list->problem;
    case RULE_UNRESOLVED:
        return say_unresolved(subject->list->keyword);
    case RULE_UNSUPPORTED_ARCH:
        return say_unsupported(&job);
    case RULE_CONFLICT:
        return say_conflict(&job);
    case RULE_MISSING_LINK:
        return "it has -rdc code that no device link took, so loading it fails on the undefined "
               "symbol __cudaRegisterLinkedBinary";
    case RULE_LINK_MISMATCH:
        return wording_link(arena, &found->link);
    case RULE_SPECIFIC_PTX_TAIL:
        return found->without_ptx ? say_group_without_ptx(&job) : say_tail(&job);
    case RULE_NO_PTX:
        return found->without_ptx ? say_group_without_ptx(&job)
                                  : text_format(arena, "there is no PTX, so %s get no code",
                                                gpus_past(&job, &subject->list->images));
    case RULE_GAP:
        return say_gap(&job, finding->gpus);
    case RULE_OLD_DRIVER:
        return finding->gpus && finding->cause != CAUSE_PTX_DRIVER ? say_of_gpus(&job, finding)
                                                                   : say_old_driver(&job, finding);
    case RULE_PARTIAL_COVERAGE:
        return criteria->named.count ? say_of_gpus(&job, finding)
                                     : say_partial(&job, finding->gpus);
    default:
        return say_of_gpus(&job, finding);
    }
}
