#include "lint/judge/judge.h"

#include "lint/judge/match.h"
#include "lint/judge/own_rules.h"
#include "model/list/intent.h"
#include "model/rules/grade.h"
#include "model/rules/rules.h"

/* Of the literals that a list is put together from, the one that a finding is about. */
static uint32_t culprit_offset(struct arena *arena, const struct sighting *sighting,
                               const struct reading *reading, enum rule rule,
                               const struct toolkit *toolkit) {
    struct traced text = sighting->list.text;
    enum dialect dialect = sighting->list.dialect;
    for (struct span rest = traced_span(text), word;
         span_take_word(&rest, ENTRY_SEPARATORS, &word);) {
        struct list entry;
        size_t code = span_find(word, "code=");
        struct span target =
            code == SIZE_MAX ? word : span_trim(span_slice(word, code + 5, SIZE_MAX), "[]");
        if (!is_entry(target))
            continue;
        list_parse(arena, target, dialect == DIALECT_NVCC ? DIALECT_IMAGES : dialect, &entry);
        if (rule == RULE_UNSUPPORTED_ARCH    ? toolkit && !toolkit_builds(toolkit, &entry.images)
            : rule == RULE_SPECIFIC_PTX_TAIL ? image_set_has_specific_ptx(&entry.images)
                                             : rule == RULE_SYNTAX && entry.syntax != SYNTAX_VALID)
            return literal_offset(
                text, traced_until(text, (size_t)(word.data - text.data), "0123456789"));
    }
    return reading->offset;
}

struct omissions omit_everything(const char *reason) {
    return (struct omissions){{reason, reason, reason}};
}

static enum extent extent_of(const struct sighting *sighting, const struct reading *reading) {
    if (!reading->is_whole || sighting->speculative)
        return EXTENT_PART;
    return sighting->list.trust == TRUST_TARGETS && reading->list.keyword == KEYWORD_NONE
               ? EXTENT_TARGETS
               : EXTENT_WHOLE;
}

/* A Jetson build answers for the Jetsons of the fleet alone. */
static void keep_to_jetsons(const struct sighting *sighting, const struct project_file *file,
                            struct intent intent, struct criteria *criteria) {
    struct fleet jetsons = {0};
    for (size_t i = 0; i < criteria->named.count; i++)
        if (capability_is_island(criteria->named.items[i].capability))
            fleet_add(&jetsons, criteria->named.items[i]);
    if (!sighting->is_jetson &&
        !span_holds_any(span_of(file->rooted), "jetson jetpack l4t tegra") &&
        !(intent.only_jetson && (!intent.one_gpu || jetsons.count)))
        return;
    criteria->named = jetsons;
    criteria->platform = PLATFORM_AARCH64;
    criteria->closed = true;
}

/* `a` or `f` PTX at the end is worth a word even where nothing else is known. */
static bool has_telling_tail(const struct list *list) {
    const struct image_set *images = &list->images;
    struct intent intent = intent_of(list);
    bool ends_in_family = images->count &&
                          images->items[images->count - 1].variant == VARIANT_FAMILY &&
                          list->dialect == DIALECT_CMAKE;
    return intent.writes_tail ||
           (ends_in_family && !intent.all_specific &&
            coverage_of(images, CAPABILITY_FUTURE, true).status == STATUS_NONE);
}

/* Leaves out the rules that the sighting is not sure enough for. */
static void limit_rules(const struct sighting *sighting, const struct reading *reading,
                        struct criteria *criteria) {
    enum trust trust = sighting->list.trust;
    bool *inapplicable = criteria->context.inapplicable.has;
    const char **guesses = criteria->context.guesses;
    criteria->context.extent = extent_of(sighting, reading);
    criteria->context.may_be_job = true;
    criteria->context.is_for_one_target = sighting->site->traits & TRAIT_TARGET;
    inapplicable[RULE_UNRESOLVED] = true;
    inapplicable[RULE_SYNTAX] |= trust < TRUST_NAME;
    inapplicable[RULE_CONFLICT] |= trust < TRUST_SHAPE || sighting->speculative;
    inapplicable[RULE_UNSUPPORTED_ARCH] |=
        trust == TRUST_MENTION ||
        (!criteria->toolkit &&
         (sighting->speculative ||
          (sighting->versions & VERSIONS_OLDER && may_predate_table(&reading->list.images))));
    /* Code that picks targets one by one has its own ways to leave out the wrong ones. */
    if ((sighting->site->traits & TRAIT_CODE && sighting->list.partial &&
         sighting->doubt != DOUBT_NONE) ||
        sighting->is_fragment)
        guesses[RULE_UNSUPPORTED_ARCH] = "code that lint cannot follow may leave the target out";
    if (sighting->is_guess)
        guesses[RULE_SYNTAX] = "lint is not sure of the text";
    if (criteria->context.extent != EXTENT_PART || !has_telling_tail(&reading->list) ||
        sighting->list.partial || trust == TRUST_TARGETS)
        return;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        inapplicable[rule] |=
            rule != RULE_SPECIFIC_PTX_TAIL && rule != RULE_SYNTAX && rule != RULE_UNSUPPORTED_ARCH;
    criteria->context.extent = EXTENT_WHOLE;
    guesses[RULE_SPECIFIC_PTX_TAIL] = "this may be only a part of the list";
}

static struct omissions omissions_of(const struct sighting *sighting, const struct reading *reading,
                                     const struct match *match, enum standing standing,
                                     const struct criteria *criteria) {
    const struct list *list = &reading->list;
    if (sighting->list.trust == TRUST_MENTION)
        return omit_everything("lint cannot follow it to a build");
    if (list->keyword == KEYWORD_NATIVE || list->keyword == KEYWORD_OFF) {
        const char *reason = "only the build can tell what the keyword stands for";
        return (struct omissions){{NULL, reason, reason}};
    }
    struct omissions omissions = {
        {sighting->list.trust == TRUST_NAME ? NULL : "the project's own code reads it",
         match->why_not, NULL}};
    const char **coverage = &omissions.why_not[CHECK_COVERAGE];
    if (list->syntax > SYNTAX_DISPUTED)
        *coverage = omissions.why_not[CHECK_TOOLKIT] = "it is no valid list of its dialect";
    else if (list->keyword != KEYWORD_NONE && !match->toolkit)
        *coverage = "what the keyword stands for depends on the toolkit";
    else if (extent_of(sighting, reading) == EXTENT_PART)
        *coverage = sighting->speculative ? "conditions that lint cannot decide put it together"
                                          : "only a part of it is known";
    else if (extent_of(sighting, reading) == EXTENT_TARGETS)
        *coverage = "only the project knows which entries get PTX";
    else if (standing != STANDING_BUILD && !criteria->named.count)
        *coverage = "its path suggests a test, a demo or another project";
    return omissions;
}

struct omissions judge_sighting(struct arena *arena, const struct units *units,
                                const struct resolution *resolution, struct criteria criteria,
                                const struct sighting *sighting, const struct reading *reading,
                                struct placed_findings *found) {
    const struct project_file *file = units_at(units, reading->offset)->file;
    struct list list = reading->list;
    struct intent intent = intent_of(&list);
    bool is_mention = sighting->list.trust == TRUST_MENTION;
    struct match match =
        is_mention ? (struct match){0}
                   : match_toolkit(arena, units, resolution, sighting, &list, criteria.toolkit);
    struct omissions omissions = omissions_of(sighting, reading, &match, file->standing, &criteria);
    judge_delivery(arena, &units->program, sighting, reading, found);
    if (is_mention && !has_telling_tail(&list))
        return omissions;
    criteria.toolkit = match.toolkit;
    criteria.context.toolkit_source = match.source;
    if (!match.is_sure)
        criteria.context.guesses[RULE_UNSUPPORTED_ARCH] = "another toolkit may build the list";
    limit_rules(sighting, reading, &criteria);
    keep_to_jetsons(sighting, file, intent, &criteria);
    /* Nobody builds for later GPUs with CUDA 10. */
    if (!(sighting->versions & versions_between(1100, INT_MAX)))
        criteria.context.inapplicable.has[RULE_NO_PTX] =
            criteria.context.inapplicable.has[RULE_GAP] = true;
    if (file->standing != STANDING_BUILD) {
        criteria.context.inapplicable.has[RULE_NO_PTX] =
            criteria.context.inapplicable.has[RULE_GAP] = true;
        criteria.context.guesses[RULE_UNCOVERED_GPU] = "its path suggests a demo";
    }
    for (size_t rule = 0; rule < RULE_COUNT && file->standing == STANDING_TEST; rule++)
        criteria.context.guesses[rule] = "its path suggests a test";

    struct findings findings = {0};
    rules_check_list(arena, &list, &criteria, &findings);
    grade_findings(arena, &criteria, &findings);
    /* A fix is spelled in the list's dialect, which these two do not quite speak. */
    for (size_t i = 0;
         i < findings.count && (sighting->list.is_respelled || reading->is_for_findcuda); i++)
        findings.items[i].fix = findings.items[i].other_fix = NULL;
    for (size_t i = 0; i < findings.count; i++)
        *PUSH(arena, found) = (struct placed_finding){
            findings.items[i],
            culprit_offset(arena, sighting, reading, findings.items[i].rule, criteria.toolkit),
            sighting, .statement = sighting->site};
    return omissions;
}
