/* Turns a diagnosis into findings. wording.c puts each into words, and repair.c finds its fix. */
#include "model/rules/rules.h"

#include "model/list/intent.h"
#include "model/rules/fix_advice.h"
#include "model/rules/repair.h"
#include "model/rules/repeated_arch.h"
#include "model/rules/wording.h"

#include <string.h>

struct rules_job {
    struct arena *arena;
    const struct subject *subject;
    const struct criteria *criteria;
    struct diagnosis found;
    struct findings *findings;
};

/* If the fatbins have different images, the group that a finding is about; NULL for all. */
static const struct group *group_at_fault(const struct rules_job *job, enum rule rule) {
    const struct artifact *artifact = job->subject->artifact;
    const struct diagnosis *found = &job->found;
    const struct fleet *gpus = rule == RULE_UNCOVERED_GPU ? &found->uncovered
                               : rule == RULE_JIT_ONLY    ? &found->jit_only
                                                          : NULL;
    if (!gpus)
        return rule == RULE_SPECIFIC_PTX_TAIL || rule == RULE_NO_PTX ? found->without_ptx : NULL;
    const struct group *largest = NULL;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        /* The list of a device link is in its inputs as well. */
        if (group->role == ROLE_DEVICE_LINK || group->role == ROLE_LINK_INPUT)
            return NULL;
        enum status status = group_verdict(artifact, group, gpus->items[0].capability, 0).status;
        if (group_counts(artifact, group) && (!largest || group->count > largest->count) &&
            status == (rule == RULE_JIT_ONLY ? STATUS_JIT : STATUS_NONE))
            largest = group;
    }
    return largest;
}

/* The list that a fix starts from. */
static struct list list_at_fault(const struct rules_job *job, enum rule rule) {
    struct list list = *job->subject->list;
    const struct group *group = job->subject->is_built ? group_at_fault(job, rule) : NULL;
    if (group)
        list.images = group_built_images(group);
    return list;
}

/* A built file gets a list that its own toolkit can build, if there is one. */
static bool repair_built(const struct artifact *artifact, const struct list *list,
                         struct criteria criteria, enum rule goal, struct list *fixed) {
    /* The images of tile kernels are not those of any list. */
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].shape->is_tile)
            return false;
    struct toolkit own;
    criteria.driver = 0;
    criteria.toolkit = toolkit_from_table(artifact_toolkit(artifact), &own) ? &own : NULL;
    if (criteria.toolkit && repair(list, &criteria, true, goal, fixed))
        return true;
    criteria.toolkit = NULL;
    return repair(list, &criteria, true, goal, fixed);
}

/* With arch=compute_80,code=sm_90, the sources may not compile for 90. So the fix still builds
 * sm_90 from compute_80, and adds compute_80 where it would have added compute_90. */
static void keep_sources(const struct rules_job *job, const struct list *list, struct list *fixed) {
    fixed->cross_built.count = 0;
    for (size_t i = 0; i < list->cross_built.count && !job->found.clash; i++) {
        struct image source = list->cross_built.items[i].source,
                     ptx = image_as(list->cross_built.items[i].cubin, IMAGE_PTX);
        if (image_set_has(&job->found.unsupported, source))
            continue;
        fixed->cross_built.items[fixed->cross_built.count++] = list->cross_built.items[i];
        if (image_set_has(&fixed->images, ptx) && !image_set_has(&list->images, ptx) &&
            !image_set_has_specific_ptx(&fixed->images)) {
            image_set_remove(&fixed->images, ptx);
            image_set_add(&fixed->images, image_as(source, IMAGE_PTX));
        }
    }
}

static const char *fix_for(const struct rules_job *job, enum rule goal) {
    struct list list = list_at_fault(job, goal), fixed;
    /* A part of a list gets no fix, since that would be a whole list. Nor does a wrong link. */
    if (job->criteria->context.extent != EXTENT_WHOLE ||
        job->found.errors.has[RULE_LINK_MISMATCH] || !list.images.count)
        return NULL;
    bool has_fix = job->subject->is_built ? repair_built(job->subject->artifact, &list,
                                                         *job->criteria, goal, &fixed) &&
                                                !image_set_equals(&fixed.images, &list.images)
                                          : repair(&list, job->criteria, false, goal, &fixed);
    if (!has_fix || !list.cross_built.count || list.dialect != DIALECT_NVCC)
        return has_fix ? list_spell(job->arena, &fixed.images, fixed.dialect, &fixed.bare) : NULL;
    keep_sources(job, &list, &fixed);
    return list_spell_flags(job->arena, &fixed);
}

static void add_finding(const struct rules_job *job, struct finding finding,
                        const struct fleet *gpus) {
    finding.guess = job->criteria->context.guesses[finding.rule];
    if (gpus)
        finding.gpus = memcpy(arena_allocate(job->arena, 1, sizeof *gpus), gpus, sizeof *gpus);
    finding.path = job->subject->artifact->path;
    if (finding.cause == CAUSE_FOR_OTHERS && finding.rule == RULE_PARTIAL_COVERAGE)
        finding.advice =
            "their targets suggest that they are meant for other GPUs; if so, give --restricted";
    const char *advice = wording_build_advice(&finding);
    if (advice) {
        finding.advice = advice;
        finding.fix = NULL;
    }
    finding.message = wording_of(job->arena, job->subject, job->criteria, &job->found, &finding);
    *PUSH(job->arena, job->findings) = finding;
}

/* GPUs of `fleet` that would get the same message share one finding. */
static void add_for_gpus(const struct rules_job *job, struct finding common,
                         const struct fleet *fleet) {
    struct finding each[FLEET_LIMIT];
    const char *details[FLEET_LIMIT] = {0};
    for (size_t i = 0; i < fleet->count; i++) {
        struct verdict verdict = artifact_verdict(
            job->subject->artifact, fleet->items[i].capability, job->criteria->driver);
        each[i] = common;
        each[i].cause = verdict.cause;
        each[i].driver = verdict.driver;
        if (verdict.cause == CAUSE_JETPACK_UNKNOWN && common.rule == RULE_UNCOVERED_GPU)
            each[i].severity = SEVERITY_WARNING;
        details[i] =
            wording_for_gpu(job->arena, job->subject, job->criteria, common.rule, fleet->items[i]);
    }
    for (size_t i = 0; i < fleet->count; i++) {
        const char *detail = details[i];
        struct fleet alike = {0};
        for (size_t j = i; detail && j < fleet->count; j++) {
            if (details[j] && !strcmp(details[j], detail)) {
                fleet_add(&alike, fleet->items[j]);
                details[j] = NULL;
            }
        }
        if (detail)
            add_finding(job, each[i], &alike);
    }
}

static void add_old_driver(const struct rules_job *job, struct finding finding) {
    const struct diagnosis *found = &job->found;
    if (found->floor.oldest) {
        finding.cause = found->floor.unmet;
        finding.driver = found->floor.oldest;
        add_finding(job, finding, NULL);
    }
    add_for_gpus(job, finding, &found->ahead_of_driver);
    if (!found->lost_jit.count)
        return;
    finding = (struct finding){RULE_OLD_DRIVER, SEVERITY_WARNING, .cause = CAUSE_PTX_DRIVER};
    finding.driver = artifact_verdict(job->subject->artifact, found->lost_jit.items[0].capability,
                                      job->criteria->driver)
                         .lost_jit;
    add_finding(job, finding, &found->lost_jit);
}

static void add_for_rule(const struct rules_job *job, struct finding finding) {
    const struct diagnosis *found = &job->found;
    const struct fleet *const one_by_one[RULE_COUNT] = {
        [RULE_UNCOVERED_GPU] = &found->uncovered,
        [RULE_WRONG_PLATFORM] = &found->other_platform,
        [RULE_BAD_PTX] = &found->refused,
        [RULE_RETIRED_GPU] = &found->retired,
        [RULE_NEWER_GPU] = &found->newer,
        [RULE_JIT_ONLY] = &found->jit_only,
        [RULE_UNKNOWN_COVERAGE] = &found->unknown,
        [RULE_PARTIAL_COVERAGE] = job->criteria->named.count ? &found->partial : NULL,
    };
    if (one_by_one[finding.rule])
        add_for_gpus(job, finding, one_by_one[finding.rule]);
    else if (finding.rule == RULE_OLD_DRIVER)
        add_old_driver(job, finding);
    else
        add_finding(job, finding,
                    finding.rule == RULE_GAP                ? &found->gaps
                    : finding.rule == RULE_PARTIAL_COVERAGE ? &found->partial
                                                            : NULL);
}

static void add_all(struct rules_job *job) {
    static const struct {
        enum rule rule;
        bool fixable;
    } order[] = {
        {RULE_UNSUPPORTED_ARCH, true},
        {RULE_CONFLICT, true},
        {RULE_MISSING_LINK, false},
        {RULE_LINK_MISMATCH, false},
        {RULE_BAD_PTX, false},
        {RULE_WRONG_PLATFORM, false},
        {RULE_UNCOVERED_GPU, true},
        {RULE_SPECIFIC_PTX_TAIL, true},
        {RULE_OLD_DRIVER, false},
        {RULE_RETIRED_GPU, false},
        {RULE_NO_PTX, true},
        {RULE_GAP, true},
        {RULE_PARTIAL_COVERAGE, false},
        {RULE_UNKNOWN_COVERAGE, false},
        {RULE_NEWER_GPU, false},
        {RULE_JIT_ONLY, true},
    };
    job->found = diagnose_subject(job->subject, job->criteria);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        enum rule rule = order[i].rule;
        bool error = job->found.errors.has[rule];
        if (error || job->found.warnings.has[rule])
            add_for_rule(job,
                         (struct finding){rule, error ? SEVERITY_ERROR : SEVERITY_WARNING,
                                          .fix = order[i].fixable ? fix_for(job, rule) : NULL});
    }
}

static void add_syntax(const struct rules_job *job) {
    const struct list *list = job->subject->list;
    struct finding finding = {RULE_SYNTAX,
                              list->syntax == SYNTAX_DISPUTED ? SEVERITY_WARNING : SEVERITY_ERROR,
                              .fix = NULL};
    if (list->syntax != SYNTAX_UNREADABLE && list->keyword == KEYWORD_NONE) {
        struct list again;
        const char *fix = fix_for(job, RULE_COUNT);
        list_parse(job->arena, span_of(fix ? fix : ""), list->dialect, &again);
        finding.fix = again.syntax == SYNTAX_VALID ? fix : NULL;
    } else if (list->syntax != SYNTAX_UNREADABLE && list->images.count == 0) {
        finding.fix = text_format(job->arena, "%s%s", list->dialect == DIALECT_NVCC ? "-arch=" : "",
                                  keyword_name(list->keyword));
    }
    add_finding(job, finding, NULL);
}

/* As nvcc does: every plain cubin, or the oldest and each X.0, and the PTX of the last X.0. */
void rules_expand_keyword(const struct toolkit *toolkit, struct list *list) {
    if (!toolkit || (list->keyword != KEYWORD_ALL && list->keyword != KEYWORD_ALL_MAJOR))
        return;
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

bool rules_check_list(struct arena *arena, struct list *list, const struct criteria *given,
                      struct findings *findings) {
    if (list->syntax <= SYNTAX_DISPUTED)
        rules_expand_keyword(given->toolkit, list);
    struct criteria criteria = criteria_for_list(given, list);
    struct listed_artifact listed;
    struct shape shape = shape_of_list(&list->images, criteria.toolkit);
    struct subject subject = {list, artifact_of_shape(&listed, &shape), false};
    struct rules_job job = {
        .arena = arena, .subject = &subject, .criteria = &criteria, .findings = findings};
    if (list->syntax != SYNTAX_VALID && !criteria.context.inapplicable.has[RULE_SYNTAX])
        add_syntax(&job);
    repeated_arch_check(arena, list, &criteria, findings);
    if (list->syntax > SYNTAX_DISPUTED)
        return false;
    if (list->keyword == KEYWORD_NONE)
        add_all(&job);
    else if (!criteria.context.inapplicable.has[RULE_UNRESOLVED])
        add_finding(&job, (struct finding){RULE_UNRESOLVED, SEVERITY_WARNING, .fix = NULL}, NULL);
    return list->keyword == KEYWORD_NONE;
}

void rules_check_artifact(struct arena *arena, const struct artifact *artifact,
                          const struct criteria *criteria, struct findings *findings) {
    if (!artifact_has_code(artifact))
        return;
    struct list list = {.dialect = DIALECT_CMAKE, .images = artifact_images(artifact)};
    struct criteria for_file = criteria_for_list(criteria, &list);
    for_file.toolkit = NULL;
    criteria_fit_optional(&for_file, artifact, 1);
    struct subject subject = {&list, artifact, true};
    size_t first = findings->count;
    struct rules_job job = {
        .arena = arena, .subject = &subject, .criteria = &for_file, .findings = findings};
    add_all(&job);
    for (size_t i = first; i < findings->count; i++) {
        if (!findings->items[i].fix)
            continue;
        struct list at_fault = list_at_fault(&job, findings->items[i].rule);
        fix_advice_add(arena, &at_fault, &for_file, true, &findings->items[i]);
        fix_advice_name_toolkit(arena, artifact_toolkit(artifact), &findings->items[i]);
    }
}
