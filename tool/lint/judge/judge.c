#include "lint/judge/judge.h"

#include "lint/judge/match.h"
#include "model/list/intent.h"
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

/* Whether its newest PTX is for an `a` or `f` target. That is reported even for a part. */
static bool has_specific_tail(const struct list *list) {
    const struct image_set *images = &list->images;
    struct intent intent = intent_of(list);
    bool ends_in_family = images->count &&
                          images->items[images->count - 1].variant == VARIANT_FAMILY &&
                          list->dialect == DIALECT_CMAKE;
    return intent.asks_for_specific_ptx ||
           (ends_in_family && !intent.all_specific &&
            coverage_of(images, CAPABILITY_FUTURE, true).status == STATUS_NONE);
}

/* A name that suggests a Jetson build counts only if the list has a Jetson's target. */
static doubt_set doubts_about_list(const struct sighting *sighting, const struct reading *reading,
                                   doubt_set suggested) {
    const struct list *list = &reading->list;
    bool has_jetson = false;
    for (size_t i = 0; i < list->images.count; i++)
        has_jetson |= capability_is_isolated(capability_of_number(list->images.items[i].number));
    doubt_set answered = ANY_NAME_DOUBT | (list->keyword == KEYWORD_NONE ? 0 : DOUBT_PTX);
    return (sighting->list.doubts & ~answered) | (reading->is_whole ? 0 : DOUBT_PART) |
           (has_jetson ? suggested : suggested & ~(doubt_set)DOUBT_JETSON);
}

static void describe_context(const struct sighting *sighting, const struct list *list,
                             doubt_set doubts, const struct match *match,
                             struct list_context *context) {
    bool *inapplicable = context->inapplicable.has;
    const char **guesses = context->guesses;
    doubts_apply(doubts, context);
    context->is_for_one_target = sighting->site->traits & TRAIT_TARGET;
    context->toolkit_source = match->source;
    inapplicable[RULE_UNRESOLVED] = true;
    inapplicable[RULE_UNSUPPORTED_ARCH] |=
        !match->toolkit && (doubts & DOUBT_PIECES || (sighting->versions & VERSIONS_OLDER &&
                                                      may_predate_table(&list->images)));
    inapplicable[RULE_NO_PTX] = inapplicable[RULE_GAP] = versions_are_historic(sighting->versions);
    /* Code that picks targets one by one has its own ways to leave out the wrong ones. */
    if (sighting->site->traits & TRAIT_CODE && has_doubt(sighting, DOUBT_PART) &&
        doubts & ANY_CONDITION_DOUBT)
        guesses[RULE_UNSUPPORTED_ARCH] = doubts_guess(DOUBT_FRAGMENT, RULE_UNSUPPORTED_ARCH);
    if (match->guess)
        guesses[RULE_UNSUPPORTED_ARCH] = match->guess;
    /* No guess from a name lowers the error of a list that asks for `90a-virtual`. */
    if (intent_of(list).asks_for_specific_ptx)
        guesses[RULE_SPECIFIC_PTX_TAIL] = NULL;
    if (context->extent != EXTENT_PART || !has_specific_tail(list) ||
        has_doubt(sighting, DOUBT_PART | DOUBT_PTX))
        return;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        inapplicable[rule] |=
            rule != RULE_SPECIFIC_PTX_TAIL && rule != RULE_SYNTAX && rule != RULE_UNSUPPORTED_ARCH;
    context->extent = EXTENT_WHOLE;
    guesses[RULE_SPECIFIC_PTX_TAIL] = doubts_omit(doubts).why_not[CHECK_COVERAGE];
}

static struct omissions omissions_of(const struct list *list, doubt_set doubts,
                                     const struct match *match) {
    struct omissions omissions = doubts_omit(doubts);
    const char **toolkit = &omissions.why_not[CHECK_TOOLKIT],
               **coverage = &omissions.why_not[CHECK_COVERAGE];
    if (*toolkit)
        return omissions;
    *toolkit = match->why_not;
    if (list->keyword == KEYWORD_NATIVE || list->keyword == KEYWORD_OFF) {
        const char *reason = "only the build can tell what the keyword stands for";
        omissions = (struct omissions){{NULL, reason, reason}};
    } else if (list->syntax > SYNTAX_DISPUTED) {
        *coverage = *toolkit = "it is no valid list of its dialect";
    } else if (list->keyword != KEYWORD_NONE && !match->toolkit) {
        *coverage = "what the keyword stands for depends on the toolkit";
    }
    return omissions;
}

/* With no toolkit, it cannot be told which of the optional GPUs must work. */
static void drop_optional(struct criteria *criteria) {
    struct fleet needed = {0};
    criteria_drop_optional(criteria);
    for (size_t i = 0; i < criteria->named.count; i++)
        if (criteria->toolkit ||
            !fleet_has(&criteria->optional, criteria->named.items[i].capability))
            fleet_add(&needed, criteria->named.items[i]);
    criteria->named = needed;
}

/* On a named GPU, `native` is that GPU's cubin. `toolkit` may be NULL. */
static struct list native_list(const struct fleet *gpus, const struct toolkit *toolkit) {
    struct list list = {.dialect = DIALECT_CMAKE};
    for (size_t i = 0; i < gpus->count; i++) {
        int capability = gpus->items[i].capability,
            number = toolkit ? toolkit_number_for(toolkit, capability) : 0;
        image_set_add(&list.images,
                      image_of(IMAGE_CUBIN, number ? number : capability, VARIANT_PLAIN));
    }
    return list;
}

struct omissions judge_sighting(struct arena *arena, const struct units *units,
                                const struct resolution *resolution, struct criteria criteria,
                                const struct sighting *sighting, const struct reading *reading,
                                doubt_set suggested, struct placed_findings *found) {
    doubt_set doubts = doubts_about_list(sighting, reading, suggested);
    bool is_native = reading->list.keyword == KEYWORD_NATIVE &&
                     reading->list.syntax == SYNTAX_VALID && criteria.named.count &&
                     sighting->gpu == GPU_POSSIBLE && (sighting->has_toolkit || criteria.toolkit);
    struct list list = is_native ? native_list(&criteria.named, NULL) : reading->list;
    struct match match = doubts & DOUBT_USE ? (struct match){0}
                                            : match_toolkit(arena, units, resolution, sighting,
                                                            &list, criteria.toolkit);
    struct omissions omissions = omissions_of(&reading->list, doubts, &match);
    if ((doubts & DOUBT_USE && !has_specific_tail(&list)) || (is_native && !match.toolkit))
        return omissions;
    criteria.toolkit = match.toolkit;
    drop_optional(&criteria);
    describe_context(sighting, &list, doubts, &match, &criteria.context);
    if (is_native) {
        list = native_list(&criteria.named, match.toolkit);
        criteria.context.extent = EXTENT_PART;
        criteria.context.toolkit_source = text_format(
            arena, "'native' means that on %s%s%s", fleet_describe(arena, &criteria.named),
            match.source ? "; " : "", match.source ? match.source : "");
    }

    struct findings findings = {0};
    const struct declaration *declaration = units->project->config->declaration;
    if (rules_check_list(arena, &list, &criteria, &findings) && declaration &&
        criteria.context.extent == EXTENT_WHOLE && !criteria.context.is_for_one_target &&
        !(doubts & DOUBT_USE))
        requirement_check_list(arena, &declaration->needs.requirement, &list, &criteria, &findings);
    for (size_t i = 0; i < findings.count; i++) {
        struct finding finding = findings.items[i];
        /* A fix is spelled in the list's dialect, and these two are written differently. */
        if (sighting->list.is_respelled || reading->is_for_findcuda)
            finding.fix = finding.other_fix = NULL;
        finding.guess = finding.guess ? finding.guess : criteria.context.guesses[finding.rule];
        *PUSH(arena, found) = (struct placed_finding){
            finding, culprit_offset(arena, sighting, reading, finding.rule, match.toolkit),
            sighting, sighting->site, .toolkit = match.toolkit ? match.toolkit->version : 0};
    }
    return omissions;
}
