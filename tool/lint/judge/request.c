#include "lint/judge/request.h"

#include "lint/judge/match.h"
#include "model/rules/rules.h"
#include "model/rules/suggestion.h"

/* One value. Keywords that do not bear on the list's GPUs are passed over. */
static bool read_value(struct arena *arena, struct span keyword, struct span value,
                       struct suggestion *request, struct error *error) {
    struct criteria *criteria = &request->criteria;
    struct fleet gpus = {0};
    if (span_equals(keyword, "POLICY"))
        return policy_parse(value, &request->policy) ||
               FAIL(error, "unknown policy '%s'; choose portable, max-perf or native",
                    text_excerpt(arena, value));
    if (span_equals(keyword, "REQUIRES"))
        return requirement_add(arena, &request->needs.requirement, value, error);
    if (span_equals(keyword, "DRIVER"))
        return driver_parse(value, &criteria->driver) ||
               FAIL(error, "'%s' is not a driver's version", text_excerpt(arena, value));
    if (span_equals(keyword, "ALLOW")) {
        enum rule rule;
        return rule_parse(value, &rule)
                   ? criteria->allowed.has[rule] = true
                   : FAIL(error, "'%s' is not the name of a rule", text_excerpt(arena, value));
    }
    if (span_equals(keyword, "MIN") && capability_parse(value, &criteria->minimum))
        return true;
    if (!span_is_among(keyword, "GPUS OPTIONAL_GPUS MIN") || span_is_among(value, "local"))
        return true;
    if (!fleet_add_named(arena, &gpus, value, criteria->platform, error))
        return false;
    for (size_t i = 0; i < gpus.count; i++) {
        if (span_equals(keyword, "MIN"))
            criteria->minimum = gpus.items[0].capability;
        else if (span_equals(keyword, "GPUS"))
            fleet_add(&criteria->named, gpus.items[i]);
        else
            criteria_add_optional(criteria, gpus.items[i]);
    }
    return true;
}

static bool read_request(struct arena *arena, const struct candidate *list,
                         const struct declaration *declaration, struct suggestion *request,
                         struct error *error) {
    struct span rest = traced_span(list->text), keyword = list->name, word;
    if (!span_take_prefix(&keyword, "ARCHPOLICY_"))
        keyword = span_of("POLICY");
    while (span_take_word(&rest, ";," BREAK BARE_SEMICOLON, &word)) {
        word = span_trim(word, WHITESPACE);
        if (span_equals(word, "CONFIG") && declaration) {
            request->policy = declaration->policy;
            request->criteria = declaration->criteria[request->criteria.platform];
            request->needs =
                (struct needs){declaration->needs.requirement, .also = declaration->needs.also};
        }
        request->criteria.closed |= span_equals(word, "CLOSED");
        if (is_request_keyword(word))
            keyword = word;
        else if (word.length && !span_holds_any(word, "\1 $ @ <") && !span_is_among(word, "OFF") &&
                 !read_value(arena, keyword, word, request, error))
            return false;
    }
    /* By itself, this variable does not tell the fleet. */
    if (span_equals(list->name, "ARCHPOLICY_OPTIONAL_GPUS"))
        request->criteria.named.count = 0;
    return true;
}

/* A toolkit that lacks a newer GPU gives it PTX. Only one that has dropped the oldest must fail. */
static struct list targets_needed(const struct criteria *criteria) {
    struct list list = {.dialect = DIALECT_CMAKE};
    for (size_t i = 0; i < criteria->named.count && !list.images.count; i++) {
        struct lifetime lifetime;
        int capability = criteria->named.items[i].capability;
        if (!fleet_has(&criteria->optional, capability) && gpu_lifetime(capability, &lifetime) &&
            lifetime.last)
            image_set_add(&list.images, image_of(IMAGE_CUBIN, capability, VARIANT_PLAIN));
    }
    return list;
}

/* The newest of those that lack the fewest; NULL if the table has none of `versions`. */
static const struct toolkit *nearest_toolkit(struct arena *arena, version_set versions,
                                             const struct image_set *images) {
    struct toolkit *nearest = NULL, toolkit;
    for (size_t row = 0; row < toolkit_count(); row++) {
        if (!(versions & versions_of_row(row)) ||
            !toolkit_from_table(toolkit_version_at(row), &toolkit) ||
            (nearest && toolkit_lacks(&toolkit, images) > toolkit_lacks(nearest, images)))
            continue;
        nearest = nearest ? nearest : arena_allocate(arena, 1, sizeof *nearest);
        *nearest = toolkit;
    }
    return nearest;
}

/* Adds the GPUs of `criteria` that the request's list leaves without code. */
static void check_declared(struct arena *arena, const struct suggestion *request,
                           struct criteria criteria, struct findings *findings) {
    struct list list = {.images = request->images};
    size_t first = findings->count;
    criteria.toolkit = request->criteria.toolkit;
    criteria_drop_optional(&criteria);
    criteria.context = (struct list_context){0};
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        criteria.context.inapplicable.has[rule] =
            rule != RULE_UNCOVERED_GPU && (rule != RULE_GAP || !criteria.minimum);
    rules_check_list(arena, &list, &criteria, findings);
    for (size_t i = first; i < findings->count; i++)
        findings->items[i].message = text_format(
            arena, "this request leaves out a GPU that must work: %s", findings->items[i].message);
}

struct omissions judge_request(struct arena *arena, const struct units *units,
                               const struct resolution *resolution, const struct criteria *criteria,
                               const struct sighting *sighting, doubt_set suggested,
                               struct placed_findings *found) {
    doubt_set doubts = (sighting->list.doubts & ~(doubt_set)ANY_NAME_DOUBT) | suggested;
    struct omissions omissions = doubts_omit(doubts);
    struct suggestion request = {.criteria.platform = criteria->platform};
    struct match match = {0};
    struct error error;
    if (doubts & DOUBT_USE)
        return omissions;
    if (!read_request(arena, &sighting->list, units->project->config->declaration, &request,
                      &error)) {
        finding_add(arena, &request.findings, RULE_SYNTAX, SEVERITY_ERROR, "%s", error.message);
        omissions.why_not[CHECK_TOOLKIT] = omissions.why_not[CHECK_COVERAGE] =
            "it is no valid request";
    } else if (request.policy == POLICY_NATIVE) {
        omissions.why_not[CHECK_TOOLKIT] = omissions.why_not[CHECK_COVERAGE] =
            "only the build can tell which GPUs the machine has";
    } else {
        struct list needed = targets_needed(&request.criteria);
        match = match_toolkit(arena, units, resolution, sighting, &needed, criteria->toolkit);
        omissions.why_not[CHECK_TOOLKIT] = match.why_not;
        struct list declared = targets_needed(criteria);
        image_set_add_all(&needed.images, &declared.images);
        request.criteria.toolkit = match.toolkit
                                       ? match.toolkit
                                       : nearest_toolkit(arena, sighting->versions, &needed.images);
        if (request.criteria.toolkit && suggestion_make(arena, &request, &error) && request.text &&
            !(doubts & DOUBT_PART))
            check_declared(arena, &request, *criteria, &request.findings);
    }
    for (size_t i = 0; i < request.findings.count; i++) {
        struct finding finding = request.findings.items[i];
        /* The module gives the warnings itself, for the toolkit that it really meets. */
        if (finding.severity != SEVERITY_ERROR && finding.rule != RULE_GAP)
            continue;
        bool is_for_toolkit = !request.text && finding.rule != RULE_SYNTAX;
        if (is_for_toolkit && match.source)
            finding.message = text_format(arena, "%s; %s", finding.message, match.source);
        finding.guess =
            is_for_toolkit && match.guess ? match.guess : doubts_guess(doubts, finding.rule);
        finding.fix = finding.other_fix = NULL;
        *PUSH(arena, found) = (struct placed_finding){finding, list_offset(sighting->list.text),
                                                      sighting, .statement = sighting->site};
    }
    return omissions;
}
