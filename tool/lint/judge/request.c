#include "lint/judge/request.h"

#include "lint/judge/match.h"
#include "model/rules/rules.h"
#include "model/rules/suggestion.h"

#define PLACEHOLDERS "\1 $ @ <"

/* Where a keyword's values may come from. The last one that has any counts, as in the module. */
enum giver { FROM_DECLARATION, FROM_CALL, FROM_VARIABLE, GIVER_COUNT };

struct request_words {
    struct spans values[REQUEST_NONE + 1][GIVER_COUNT];
    bool has_config;
};

static struct request_words sort_words(struct arena *arena, const struct candidate *list) {
    struct request_words words = {0};
    enum request_keyword row = request_keyword_of(list->name);
    enum giver giver = row == REQUEST_NONE ? FROM_CALL : FROM_VARIABLE;
    for (struct span rest = traced_span(list->text), word;
         span_take_word(&rest, ";," BREAK BARE_SEMICOLON, &word);) {
        enum request_keyword named = request_keyword_of(word = span_trim(word, WHITESPACE));
        if (named != REQUEST_NONE) {
            row = named;
            giver = span_equals(word, request_rows[row].keyword) ? FROM_CALL : FROM_VARIABLE;
            word = span_of(row == REQUEST_CLOSED && giver == FROM_CALL ? "ON" : "");
            words.has_config |= row == REQUEST_CONFIG;
        }
        if (word.length)
            *PUSH(arena, &words.values[row][giver]) = word;
    }
    return words;
}

/* Lint reads the declaration at the top of the tree. `ci/.archpolicy.yaml` is another file. */
static bool names_top_declaration(const struct project *project, struct span path) {
    struct span folder = path_base_name(path_folder(path));
    return (!folder.length || span_is_among(folder, ". ..")) &&
           span_equals(path_base_name(path), project->config->name);
}

/* Adds what CONFIG stands for. Returns why that is not known, or NULL. */
static const char *add_declared(struct arena *arena, const struct project *project,
                                const struct project_file *file, struct request_words *words) {
    const struct declaration *declaration = project->config->declaration;
    const struct spans *named = &words->values[REQUEST_CONFIG][FROM_CALL];
    if (!declaration || project_why_undeclared(project, file) ||
        (named->count && !names_top_declaration(project, named->items[0])))
        return "it follows a declaration that lint has not read";
    bool has_own_fleet =
        words->values[REQUEST_GPUS][FROM_CALL].count || words->values[REQUEST_MIN][FROM_CALL].count;
    for (size_t i = 0; i < declaration->words.count; i++) {
        struct declared_word word = declaration->words.items[i];
        for (size_t row = 0; row < REQUEST_CONFIG; row++)
            if (span_equals_any_case(span_of(word.key), request_rows[row].keyword) &&
                !(has_own_fleet && row >= REQUEST_GPUS && row <= REQUEST_MIN))
                *PUSH(arena, &words->values[row][FROM_DECLARATION]) = span_of(word.word);
    }
    return NULL;
}

static bool read_gpu(struct arena *arena, enum request_keyword row, struct span name,
                     struct criteria *criteria, struct error *error) {
    struct fleet gpus = {0};
    if (!fleet_add_named(arena, row == REQUEST_GPUS ? &criteria->named : &gpus, name,
                         criteria->platform, error))
        return false;
    /* Without GPUS the fleet is the default one, which needs no optional GPUs. */
    for (size_t i = 0; i < gpus.count; i++)
        if (row == REQUEST_MIN)
            criteria->minimum = gpus.items[0].capability;
        else if (criteria->named.count)
            criteria_add_optional(criteria, gpus.items[i]);
    return true;
}

static bool read_value(struct arena *arena, enum request_keyword row, struct span value,
                       struct suggestion *request, struct error *error) {
    struct criteria *criteria = &request->criteria;
    const char *shown = text_excerpt(arena, value);
    struct list also;
    enum rule rule;
    switch (row) {
    case REQUEST_POLICY:
        return policy_parse(value, &request->policy) ||
               FAIL(error, "unknown policy '%s'; choose portable, max-perf or native", shown);
    case REQUEST_DRIVER:
        return driver_parse(value, &criteria->driver) ||
               FAIL(error, "'%s' is not a driver's version", shown);
    case REQUEST_REQUIRES:
        return requirement_add(arena, &request->needs.requirement, value, error);
    case REQUEST_ALSO:
        list_parse(arena, value, dialect_detect(value), &also);
        image_set_add_all(&request->needs.also.images, &also.images);
        image_set_add_all(&request->needs.also.bare, &also.bare);
        return also.syntax <= SYNTAX_DISPUTED || FAIL(error, "ALSO: %s", also.problem);
    case REQUEST_CLOSED:
        return criteria->closed = true;
    case REQUEST_ALLOW:
        return rule_parse(value, &rule) ? criteria->allowed.has[rule] = true
                                        : FAIL(error, "'%s' is not the name of a rule", shown);
    default:
        if (span_is_among(value, "local")) {
            request->policy = POLICY_NATIVE;
            return true;
        }
        return (row == REQUEST_MIN && capability_parse(value, &criteria->minimum)) ||
               read_gpu(arena, row, value, criteria, error);
    }
}

static bool read_request(struct arena *arena, const struct request_words *words,
                         struct suggestion *request, struct error *error) {
    const struct spans *stray = &words->values[REQUEST_NONE][FROM_CALL];
    if (stray->count && !span_contains_any(stray->items[0], PLACEHOLDERS))
        return FAIL(error, REQUEST_NAME " has no keyword '%s'",
                    text_excerpt(arena, stray->items[0]));
    for (enum request_keyword row = 0; row < REQUEST_CONFIG; row++) {
        for (size_t giver = GIVER_COUNT; giver-- > 0;) {
            const struct spans *values = &words->values[row][giver];
            for (size_t i = 0; i < values->count; i++)
                if (!span_contains_any(values->items[i], PLACEHOLDERS) &&
                    !span_is_among(values->items[i], "OFF 0 NO FALSE") &&
                    !read_value(arena, row, values->items[i], request, error))
                    return false;
            /* The values of ALLOW add up, and ARCHPOLICY_GPUS replaces the optional GPUs too. */
            if ((values->count && row != REQUEST_ALLOW) ||
                (row == REQUEST_OPTIONAL_GPUS && words->values[REQUEST_GPUS][FROM_VARIABLE].count))
                break;
        }
    }
    return true;
}

/* The oldest required GPU that some toolkit has dropped. A GPU that is too new gets PTX instead. */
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
    struct request_words words = sort_words(arena, &sighting->list);
    const char *why_not = words.has_config
                              ? add_declared(arena, units->project,
                                             units_at(units, sighting->site->offset)->file, &words)
                              : NULL;
    if (why_not)
        return omit_everything(why_not);
    if (!read_request(arena, &words, &request, &error)) {
        finding_add(arena, &request.findings, RULE_SYNTAX, SEVERITY_ERROR, "%s", error.message);
        omissions.why_not[CHECK_TOOLKIT] = omissions.why_not[CHECK_COVERAGE] =
            "it is no valid request";
    } else if (request.policy == POLICY_NATIVE) {
        omissions.why_not[CHECK_TOOLKIT] = omissions.why_not[CHECK_COVERAGE] =
            "only the build can tell which GPUs the machine has";
    } else {
        struct list needed = targets_needed(&request.criteria);
        image_set_add_all(&needed.images, &request.needs.also.images);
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
