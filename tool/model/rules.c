/* Puts a diagnosis into words. */
#include "model/rules.h"

#include "model/diagnosis.h"
#include "model/policy.h"

struct judge {
    struct arena *arena;
    const struct list *list;
    const struct criteria *criteria;
    bool built;
    struct diagnosis found;
    struct findings *findings;
};

/* An image as the list's dialect calls it. */
static const char *as_written(const struct judge *judge, struct image image) {
    const struct list *list = judge->list;
    if (judge->built || (list->dialect != DIALECT_CMAKE && list->dialect != DIALECT_TORCH))
        return text_format(judge->arena, "%s", image_name(image).text);
    if (image_set_has(&list->bare, image_as(image, IMAGE_CUBIN)))
        return text_format(judge->arena, "%s", target_name(image).text);
    return list_spell(judge->arena, &(struct image_set){1, {image}}, list->dialect, NULL);
}

/* "needs CUDA 12.8 or later", for a target that the toolkit `version` lacks. */
static const char *toolkit_needed(struct arena *arena, struct lifetime lifetime, int version) {
    if (lifetime.last && version > lifetime.last)
        return text_format(arena, "needs CUDA %s or earlier", version_name(lifetime.last).text);
    if (lifetime.last)
        return text_format(arena, "needs CUDA %s to %s", version_name(lifetime.first).text,
                           version_name(lifetime.last).text);
    return text_format(arena, "needs CUDA %s or later", version_name(lifetime.first).text);
}

/* The toolkits that have a GPU under any number. */
static bool gpu_lifetime(int capability, struct lifetime *whole) {
    bool known = false;
    for (int number = 0; number <= capability && number <= TARGET_NUMBER_LIMIT; number++) {
        struct lifetime own;
        if (capability_of_number(number) != capability ||
            !target_lifetime(image_of(IMAGE_CUBIN, number, VARIANT_PLAIN), &own))
            continue;
        *whole = (struct lifetime){known ? whole->first : own.first, own.last};
        known = true;
    }
    return known;
}

/* "; a cubin for it needs CUDA 12.8 or later" where the named toolkit lacks the GPU, else "". */
static const char *gpu_toolkit_hint(const struct judge *judge, struct gpu gpu) {
    const struct toolkit *toolkit = judge->built ? NULL : judge->criteria->toolkit;
    struct lifetime lifetime;
    if (!toolkit || toolkit_number_for(toolkit, gpu.capability) ||
        !gpu_lifetime(gpu.capability, &lifetime))
        return "";
    return text_format(judge->arena, "; a cubin for %s %s", capability_name(gpu.capability).text,
                       toolkit_needed(judge->arena, lifetime, toolkit->version));
}

static const char *cautious_hint(const struct judge *judge, struct gpu gpu) {
    if (!coverage_is_cautious(&judge->list->images, gpu.capability))
        return "";
    return text_format(judge->arena,
                       " (the cautious reading: sm_80 has been reported to fail on Orin, so no "
                       "other 8.x cubin counts for %s)",
                       capability_name(gpu.capability).text);
}

static const char *jit_driver_needed(const struct judge *judge) {
    const struct toolkit *toolkit = judge->criteria->toolkit;
    if (toolkit)
        return text_format(judge->arena, "driver %d or later", driver_for_jit(toolkit->version));
    struct lifetime oldest = {0, 0};
    target_lifetime(judge->found.added, &oldest);
    int version = oldest.first > 1200 ? oldest.first : 1200;
    return text_format(judge->arena, "a driver as new as the toolkit (%d for CUDA %s)",
                       driver_for_jit(version), version_name(version).text);
}

static bool is_thor(struct image target) {
    return capability_of_number(target.number) == 110;
}

static void say_unsupported(struct judge *judge, enum severity severity) {
    enum { MOST_NAMED = 12 };
    struct arena *arena = judge->arena;
    const struct diagnosis *found = &judge->found;
    const struct toolkit *toolkit = judge->criteria->toolkit;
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
        buffer_format(&text, " %s", toolkit_needed(arena, lifetime, toolkit->version));
        thor |= is_thor(target);
    }
    if (found->unsupported.count > MOST_NAMED)
        buffer_format(&text, "; and %zu more", found->unsupported.count - MOST_NAMED);
    struct lifetime dropped, added;
    if (found->clash && target_lifetime(found->dropped, &dropped) &&
        target_lifetime(found->added, &added)) {
        buffer_join(&text, "; ", target_name(found->dropped).text);
        buffer_format(&text, " %s, and %s %s", toolkit_needed(arena, dropped, added.first),
                      target_name(found->added).text, toolkit_needed(arena, added, dropped.last));
        thor |= is_thor(found->dropped) || is_thor(found->added);
    }
    if (thor)
        buffer_add(&text, " (Thor is 101 before CUDA 13, and 110 from it)");
    finding_add(arena, judge->findings, RULE_UNSUPPORTED_ARCH, severity, "%s build this list: %s",
                toolkit ? text_format(arena, "CUDA %s cannot", version_name(toolkit->version).text)
                        : "no toolkit can",
                buffer_text(&text));
}

static void say_conflict(struct judge *judge, enum severity severity) {
    for (size_t i = 0; i < judge->found.conflicts.count; i++) {
        struct image family = judge->found.conflicts.items[i];
        finding_add(
            judge->arena, judge->findings, RULE_CONFLICT, severity,
            "nvcc refuses %s together with %s: both are the cubin for %s",
            as_written(judge, image_of(IMAGE_CUBIN, family.number, VARIANT_PLAIN)),
            as_written(judge, family),
            gpu_describe(judge->arena, (struct gpu){capability_of_number(family.number), NULL}));
    }
}

/* The GPUs above `number`, the future included, that have no cubin. */
static const char *later_gpus(const struct judge *judge, int number) {
    struct fleet later = {0};
    struct fleet known = fleet_of_platform(judge->criteria->platform, number + 1);
    for (size_t i = 0; i < known.count; i++) {
        struct coverage coverage =
            coverage_of(&judge->list->images, known.items[i].capability, true);
        if (coverage.status == STATUS_NONE ||
            (coverage.status == STATUS_JIT && coverage.image.variant == VARIANT_PLAIN))
            fleet_add(&later, known.items[i]);
    }
    if (later.count == 0)
        return "later GPUs";
    fleet_add(&later, (struct gpu){CAPABILITY_FUTURE, NULL});
    return fleet_describe(judge->arena, &later);
}

static void say_tail(struct judge *judge, enum severity severity) {
    struct image tail = judge->found.tail;
    struct coverage rest = coverage_of(&judge->list->images, CAPABILITY_FUTURE, true);
    const char *fate = rest.status == STATUS_NONE
                           ? "get no code"
                           : text_format(judge->arena, "fall back to the older PTX %s",
                                         image_name(rest.image).text);
    bool bare = image_set_has(&judge->list->bare, image_as(tail, IMAGE_CUBIN));
    finding_add(judge->arena, judge->findings, RULE_SPECIFIC_PTX_TAIL, severity,
                "%s%s runs only on %s%s, so %s %s", bare ? "the PTX of " : "",
                as_written(judge, tail), capability_name(capability_of_number(tail.number)).text,
                tail.variant == VARIANT_FAMILY ? " and its family" : "",
                later_gpus(judge, tail.number), fate);
}

static void say_uncovered(struct judge *judge, enum severity severity) {
    for (size_t i = 0; i < judge->found.uncovered.count; i++) {
        struct gpu gpu = judge->found.uncovered.items[i];
        bool lost_jit =
            coverage_of(&judge->list->images, gpu.capability, true).status == STATUS_JIT;
        finding_add(
            judge->arena, judge->findings, RULE_UNCOVERED_GPU, severity, "%s gets no code%s%s%s",
            gpu_describe(judge->arena, gpu), cautious_hint(judge, gpu),
            lost_jit ? text_format(judge->arena, ": its PTX needs %s", jit_driver_needed(judge))
                     : "",
            gpu_toolkit_hint(judge, gpu));
    }
}

static void say_old_driver(struct judge *judge, enum severity severity) {
    int version = judge->criteria->toolkit->version;
    bool fatal = severity == SEVERITY_ERROR;
    finding_add(judge->arena, judge->findings, RULE_OLD_DRIVER, severity,
                "driver %d cannot %s of CUDA %s, so %s; that needs driver %d or later",
                judge->criteria->driver, fatal ? "run the code" : "compile the PTX",
                version_name(version).text, fatal ? "no GPU works" : "only GPUs with a cubin work",
                fatal ? driver_for_cubins(version) : driver_for_jit(version));
}

static void say_no_ptx(struct judge *judge, enum severity severity) {
    const struct image_set *images = &judge->list->images;
    finding_add(judge->arena, judge->findings, RULE_NO_PTX, severity,
                "there is no PTX, so %s get no code",
                later_gpus(judge, images->count ? images->items[images->count - 1].number : 0));
}

static void say_gap(struct judge *judge, enum severity severity) {
    const struct fleet *gaps = &judge->found.gaps;
    const char *cautious = "";
    for (size_t i = 0; i < gaps->count && !*cautious; i++)
        cautious = cautious_hint(judge, gaps->items[i]);
    finding_add(judge->arena, judge->findings, RULE_GAP, severity,
                "%s %s no code, though newer GPUs do%s%s", fleet_describe(judge->arena, gaps),
                gaps->count == 1 ? "gets" : "get", cautious,
                gpu_toolkit_hint(judge, gaps->items[0]));
}

static void say_newer(struct judge *judge, enum severity severity) {
    for (size_t i = 0; i < judge->found.newer.count; i++) {
        struct gpu gpu = judge->found.newer.items[i];
        const struct toolkit *toolkit = judge->criteria->toolkit;
        struct image best = {0};
        bool cubin = policy_best_plain(toolkit, IMAGE_CUBIN, gpu.capability, &best);
        finding_add(
            judge->arena, judge->findings, RULE_NEWER_GPU, severity,
            "%s is newer than CUDA %s, which can give it only %s%s",
            gpu_describe(judge->arena, gpu), version_name(toolkit->version).text,
            cubin ? image_name(best).text
                  : text_format(judge->arena, "PTX, for the JIT of %s", jit_driver_needed(judge)),
            gpu_toolkit_hint(judge, gpu));
    }
}

static void say_jit_only(struct judge *judge, enum severity severity) {
    for (size_t i = 0; i < judge->found.jit_only.count; i++) {
        struct gpu gpu = judge->found.jit_only.items[i];
        struct coverage coverage = coverage_of(&judge->list->images, gpu.capability, true);
        finding_add(judge->arena, judge->findings, RULE_JIT_ONLY, severity,
                    "%s runs only through JIT of %s, which slows the first start and needs %s%s",
                    gpu_describe(judge->arena, gpu), image_name(coverage.image).text,
                    jit_driver_needed(judge), cautious_hint(judge, gpu));
    }
}

static const char *fix_for(const struct judge *judge, enum rule goal) {
    struct list fixed;
    if (!repair(judge->list, judge->criteria, judge->built, goal, &fixed))
        return NULL;
    return list_spell(judge->arena, &fixed.images, fixed.dialect, &fixed.bare);
}

static void say_all(struct judge *judge) {
    static const struct {
        void (*say)(struct judge *, enum severity);
        enum rule rule;
        bool fixable;
    } speakers[] = {
        {say_unsupported, RULE_UNSUPPORTED_ARCH, true},
        {say_conflict, RULE_CONFLICT, true},
        {say_tail, RULE_SPECIFIC_PTX_TAIL, true},
        {say_uncovered, RULE_UNCOVERED_GPU, true},
        {say_old_driver, RULE_OLD_DRIVER, false},
        {say_no_ptx, RULE_NO_PTX, true},
        {say_gap, RULE_GAP, true},
        {say_newer, RULE_NEWER_GPU, false},
        {say_jit_only, RULE_JIT_ONLY, true},
    };
    judge->found = diagnose(judge->list, judge->criteria, judge->built);
    for (size_t i = 0; i < COUNT_OF(speakers); i++) {
        enum rule rule = speakers[i].rule;
        bool error = judge->found.errors.has[rule];
        if (!error && !judge->found.warnings.has[rule])
            continue;
        size_t first = judge->findings->count;
        speakers[i].say(judge, error ? SEVERITY_ERROR : SEVERITY_WARNING);
        const char *fix = speakers[i].fixable ? fix_for(judge, rule) : NULL;
        for (size_t j = first; j < judge->findings->count; j++)
            judge->findings->items[j].fix = fix;
    }
}

/* As nvcc does: every plain cubin, or the oldest and each X.0, and the PTX of the last X.0. */
static void expand_all(const struct toolkit *toolkit, struct list *list) {
    struct image ptx = {0};
    for (size_t i = 0; i < toolkit->targets.count; i++) {
        struct image target = toolkit->targets.items[i];
        bool major = i == 0 || target.number % 10 == 0;
        if (target.variant != VARIANT_PLAIN || (list->keyword == KEYWORD_ALL_MAJOR && !major))
            continue;
        image_set_add(&list->images, target);
        if (major)
            ptx = image_as(target, IMAGE_PTX);
    }
    image_set_add(&list->images, ptx);
    list->keyword = KEYWORD_NONE;
}

static void say_syntax(const struct judge *judge) {
    const struct list *list = judge->list;
    struct finding *finding = finding_add(
        judge->arena, judge->findings, RULE_SYNTAX,
        list->syntax == SYNTAX_DISPUTED ? SEVERITY_WARNING : SEVERITY_ERROR, "%s", list->problem);
    if (list->syntax == SYNTAX_UNREADABLE)
        return;
    if (list->keyword != KEYWORD_NONE) {
        if (list->images.count == 0)
            finding->fix =
                text_format(judge->arena, "%s%s", list->dialect == DIALECT_NVCC ? "-arch=" : "",
                            keyword_name(list->keyword));
        return;
    }
    struct list again;
    const char *fix = fix_for(judge, RULE_COUNT);
    list_parse(judge->arena, span_of(fix ? fix : ""), list->dialect, &again);
    finding->fix = again.syntax == SYNTAX_VALID ? fix : NULL;
}

static const char *unresolved_message(enum keyword keyword) {
    if (keyword == KEYWORD_OFF)
        return "the list leaves the choice to the build, so only the built file can tell: use "
               "archpolicy inspect";
    if (keyword == KEYWORD_NATIVE)
        return "'native' depends on the GPUs of the machine that builds";
    return "what 'all' and 'all-major' build depends on the toolkit: name it with --cuda or --nvcc";
}

bool rules_check_list(struct arena *arena, struct list *list, const struct criteria *criteria,
                      struct findings *findings) {
    struct judge judge = {.arena = arena, .list = list, .criteria = criteria, .findings = findings};
    if (list->syntax != SYNTAX_VALID && !criteria->allowed.has[RULE_SYNTAX])
        say_syntax(&judge);
    if (list->syntax > SYNTAX_DISPUTED)
        return false;
    if (criteria->toolkit && (list->keyword == KEYWORD_ALL || list->keyword == KEYWORD_ALL_MAJOR))
        expand_all(criteria->toolkit, list);
    if (list->keyword != KEYWORD_NONE) {
        if (!criteria->allowed.has[RULE_UNRESOLVED])
            finding_add(arena, findings, RULE_UNRESOLVED, SEVERITY_WARNING, "%s",
                        unresolved_message(list->keyword));
        return false;
    }
    say_all(&judge);
    return true;
}

void rules_check_images(struct arena *arena, const struct image_set *images,
                        const struct criteria *criteria, struct findings *findings) {
    struct list list = {.dialect = DIALECT_CMAKE, .images = *images};
    struct judge judge = {
        .arena = arena, .list = &list, .criteria = criteria, .built = true, .findings = findings};
    say_all(&judge);
}
