#include "cli/commands/suggest.h"

#include "cli/options/list_needs.h"
#include "cli/options/options.h"
#include "cli/output/list_format.h"
#include "cli/output/list_report.h"
#include "model/hardware/feature.h"
#include "model/list/policy.h"
#include "model/rules/rules.h"

#if defined(__aarch64__) || defined(_M_ARM64)
#define OWN_PLATFORM PLATFORM_AARCH64
#else
#define OWN_PLATFORM PLATFORM_X86_64
#endif

static const struct option option_list_format = {
    "--format", "DIALECT", "cmake (the default), torch, nvcc, images or numbers"};
static const struct option option_fallback = {"--fallback", "POLICY",
                                              "what native becomes where there is no GPU"};
static const struct option option_matrix = {"--matrix", NULL,
                                            "print a CI job matrix for --cuda A,B"};

struct suggestion {
    enum policy policy;
    struct list_format format;
    const struct feature *feature; /* or NULL */
    struct criteria criteria;
    struct list_needs needs;
    struct image_set images;
    const char *text; /* NULL if a finding is an error, or there is nothing to build */
    struct findings findings;
    struct strings notes;
};

static bool read_policy(struct invocation *invocation, struct suggestion *suggestion) {
    const struct strings *operands = &invocation->operands;
    struct span name = span_of(operands->count ? operands->items[0] : "portable");
    if (operands->count > 1)
        return FAIL(&invocation->error, "suggest takes one POLICY, but '%s' follows it",
                    text_excerpt(invocation->arena, span_of(operands->items[1])));
    if (!policy_parse(name, &suggestion->policy))
        return FAIL(&invocation->error, "unknown policy '%s'; choose portable, max-perf or native",
                    text_excerpt(invocation->arena, name));
    const char *fallback = option_value(invocation, &option_fallback);
    enum policy instead = POLICY_NATIVE;
    if (fallback && (!policy_parse(span_of(fallback), &instead) || instead == POLICY_NATIVE))
        return options_refuse(invocation, &option_fallback, span_of(fallback),
                              "portable or max-perf");
    if (suggestion->policy != POLICY_NATIVE)
        return true;

    struct criteria *criteria = &suggestion->criteria;
    if (criteria->platform != OWN_PLATFORM) {
        error_set(&invocation->error, "the native policy cannot see the GPUs of another platform");
    } else if (options_add_local(invocation, "the native policy", &criteria->named)) {
        criteria->closed = true;
        return true;
    }
    if (!fallback)
        return FAIL(&invocation->error,
                    "%s. Name the GPUs under max-perf, or give a fallback policy",
                    invocation->error.message);
    report_note(invocation->arena, "%s; using %s", invocation->error.message, policy_name(instead));
    invocation->error.message[0] = '\0';
    suggestion->policy = instead;
    return true;
}

static bool read_list_format(struct invocation *invocation, struct list_format *format) {
    const char *name = option_value(invocation, &option_list_format);
    return !name || list_format_parse(span_of(name), format) ||
           options_refuse(invocation, &option_list_format, span_of(name), LIST_FORMAT_NAMES);
}

static bool read_feature(struct invocation *invocation, const struct feature **feature) {
    struct strings names = option_values(invocation, &option_feature);
    if (names.count > 1)
        return FAIL(&invocation->error, "suggest prints one list, so it takes one --feature");
    return names.count == 0 ||
           feature_find(invocation->arena, span_of(names.items[0]), feature, &invocation->error);
}

/* False if that leaves nothing to build. */
static bool narrow_to_feature(struct arena *arena, struct suggestion *suggestion) {
    struct criteria criteria = suggestion->criteria;
    struct toolkit usable = toolkit_for_dialect(criteria.toolkit, suggestion->format.dialect);
    criteria.toolkit = &usable;
    struct selection selection =
        feature_select(arena, suggestion->feature, &suggestion->images, &criteria);
    suggestion->images = selection.images;
    if (selection.reason)
        finding_add(arena, &suggestion->findings, RULE_MISSING_FEATURE, SEVERITY_WARNING,
                    "the list is empty: %s", selection.reason);
    return !selection.reason;
}

/* nvcc refuses the plain and the f cubin of one number together, so the policy's gives way. */
static void add_also(struct arena *arena, struct suggestion *suggestion, struct list *list) {
    const struct image_set *also = &suggestion->needs.also.images;
    for (size_t i = 0; i < also->count; i++) {
        struct image image = also->items[i], rival = image;
        rival.variant = image.variant == VARIANT_PLAIN ? VARIANT_FAMILY : VARIANT_PLAIN;
        if (image.kind != IMAGE_CUBIN || image.variant == VARIANT_SPECIFIC ||
            !image_set_has(&list->images, rival))
            continue;
        image_set_remove(&list->images, rival);
        *PUSH(arena, &suggestion->notes) =
            text_format(arena, "%s takes the place of %s, since nvcc refuses the two together",
                        image_name(image).text, image_name(rival).text);
    }
    list_needs_add_also(&suggestion->needs, list);
}

/* Adds the cubins that the sources' guards ask for. */
static void serve_sources(struct arena *arena, struct suggestion *suggestion, struct list *list) {
    struct list spelled = *list;
    if (!suggestion->needs.has_sources)
        return;
    spelled.dialect = suggestion->format.dialect;
    list_needs_read_guards(arena, &suggestion->needs, list, &suggestion->criteria);
    code_path_serve(arena, &suggestion->needs.guards, &suggestion->criteria, &spelled,
                    &suggestion->notes);
    list->images = spelled.images;
}

static struct list choose_list(struct arena *arena, struct suggestion *suggestion) {
    const struct requirement *requirement = &suggestion->needs.requirement;
    const struct criteria *criteria = &suggestion->criteria;
    struct list list = {.images = requirement_policy_images(requirement, suggestion->policy,
                                                            criteria, suggestion->format.dialect)};
    if (requirement_is_special(requirement) && !criteria->named.count)
        *PUSH(arena, &suggestion->notes) =
            "only a and f targets have what the code requires, so other GPUs get no code";
    add_also(arena, suggestion, &list);
    if (suggestion->feature)
        return list;
    list_format_adapt(arena, suggestion->format, criteria->toolkit, &list.images,
                      &suggestion->notes);
    serve_sources(arena, suggestion, &list);
    return list;
}

static bool has_error(struct arena *arena, struct suggestion *suggestion) {
    grade_findings(arena, &suggestion->criteria, &suggestion->findings);
    return findings_count(&suggestion->findings, SEVERITY_ERROR) > 0;
}

static bool make_suggestion(struct invocation *invocation, struct suggestion *suggestion) {
    struct arena *arena = invocation->arena;
    const struct criteria *criteria = &suggestion->criteria;
    const struct toolkit *toolkit = criteria->toolkit;
    struct findings *findings = &suggestion->findings;
    requirement_check_criteria(arena, &suggestion->needs.requirement, criteria, findings);
    if (has_error(arena, suggestion))
        return true;
    struct list list = choose_list(arena, suggestion);
    rules_check_list(arena, &list, criteria, findings);
    requirement_check_list(arena, &suggestion->needs.requirement, &list, criteria, findings);
    suggestion->images = list.images;
    if (has_error(arena, suggestion))
        return true;
    if (list.images.count == 0)
        return FAIL(&invocation->error, "CUDA %s can build for no GPU of the fleet",
                    version_name(toolkit->version).text);
    if (suggestion->feature) {
        if (!narrow_to_feature(arena, suggestion))
            return true;
        list.images = suggestion->images;
        serve_sources(arena, suggestion, &list);
        suggestion->images = list.images;
    }
    list_needs_check_sources(arena, &suggestion->needs, &list, criteria, findings);
    if (has_error(arena, suggestion))
        return true;
    return list_format_print(arena, suggestion->format, toolkit, &suggestion->images,
                             &suggestion->text, &invocation->error) ||
           FAIL(&invocation->error, "%s, which %s needs here; choose another policy or format",
                invocation->error.message, policy_name(suggestion->policy));
}

/* One line, so that a workflow can store it as a step's output. */
static enum exit_code suggest_matrix(struct invocation *invocation, struct suggestion *common) {
    struct strings values = option_values(invocation, &option_cuda);
    struct buffer jobs = {.arena = invocation->arena};
    struct findings findings = {0};
    if (option_given(invocation, &option_nvcc) || option_given(invocation, &option_clang))
        return TROUBLE(invocation,
                       "--matrix takes its toolkits from --cuda, not from --nvcc or --clang");
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), version;
        while (span_take_word(&rest, ",; ", &version)) {
            struct suggestion job = *common;
            if (!options_table_toolkit(invocation, version, &job.criteria.toolkit) ||
                !make_suggestion(invocation, &job))
                return EXIT_TROUBLE;
            findings_append(invocation->arena, &findings, &job.findings);
            report_notes(invocation->arena, &job.notes);
            /* A version and a list that have passed their parsers need no escaping. */
            buffer_join(&jobs, ",", "{");
            buffer_format(&jobs, "\"cuda\":\"%s\",\"architectures\":\"%s\"}",
                          span_copy(invocation->arena, version), job.text ? job.text : "");
        }
    }
    if (jobs.length == 0)
        return TROUBLE(invocation, "--matrix needs its toolkits, such as --cuda 12.8,13.0");
    enum exit_code code =
        exit_code_of(grade_findings(invocation->arena, &common->criteria, &findings));
    report_findings_text(invocation->arena, stderr, &findings);
    if (code == EXIT_FINE)
        printf("{\"include\":[%s]}\n", buffer_text(&jobs));
    return code;
}

static enum exit_code run_suggest(struct invocation *invocation) {
    struct suggestion suggestion = {.criteria.platform = OWN_PLATFORM};
    struct criteria *criteria = &suggestion.criteria;
    bool matrix = option_given(invocation, &option_matrix);
    if (!(matrix ? options_read_fleet : options_read_criteria)(invocation, criteria) ||
        !read_list_format(invocation, &suggestion.format) ||
        !read_feature(invocation, &suggestion.feature) || !read_policy(invocation, &suggestion) ||
        !list_needs_read(invocation, criteria, &suggestion.needs))
        return EXIT_TROUBLE;
    if (matrix)
        return suggest_matrix(invocation, &suggestion);
    /* The default fleet starts at the toolkit's oldest target, so no finding can name a version. */
    bool plain = invocation->given.count == 0 && suggestion.policy != POLICY_NATIVE;
    if (!options_default_toolkit(invocation, plain ? NVCC_TARGETS : NVCC_TARGETS_AND_VERSION,
                                 &criteria->toolkit) ||
        !make_suggestion(invocation, &suggestion))
        return EXIT_TROUBLE;

    enum exit_code code =
        exit_code_of(grade_findings(invocation->arena, criteria, &suggestion.findings));
    if (option_given(invocation, &option_json)) {
        struct emitter json = report_json_begin(invocation, &suggestion.findings);
        emit_string(&json, "policy", policy_name(suggestion.policy));
        emit_string(&json, "formatted", suggestion.text);
        report_strings_json(&json, "notes", &suggestion.notes);
        list_report_json(invocation->arena, &json, &suggestion.images, criteria);
        list_needs_json(invocation->arena, &json, &suggestion.needs,
                        &(struct list){.images = suggestion.images}, criteria);
        emit_object_end(&json);
        return code;
    }
    report_findings_text(invocation->arena, stderr, &suggestion.findings);
    if (suggestion.text) {
        report_notes(invocation->arena, &suggestion.notes);
        list_format_note_old_cmake(invocation->arena, suggestion.format, &suggestion.images);
        puts(suggestion.text);
    }
    return code;
}

const struct command command_suggest = {
    .name = "suggest",
    .operands = "[POLICY]",
    .summary = "print the list for a policy (also: archpolicy --suggest)",
    .details = "Prints the architecture list for POLICY, and nothing else on standard output.\n"
               "  portable   the fewest cubins that spare the fleet any JIT, and PTX (default)\n"
               "  max-perf   each GPU's own cubin, with its special instructions, and PTX\n"
               "  native     max-perf for this machine's GPUs alone\n"
               "The toolkit is the nvcc that CMake would find, unless an option names one.\n",
    .examples = "  cmake -B build -DCMAKE_CUDA_ARCHITECTURES=\"$(archpolicy --suggest)\"\n"
                "  archpolicy --suggest max-perf --gpus h100,rtx5090 --cuda 13.0\n"
                "  archpolicy --suggest --cuda 12.8 --min 7.5 --format torch\n"
                "  archpolicy --suggest --sources src --also 90a-real\n"
                "  archpolicy --suggest --feature wgmma --format nvcc\n"
                "  archpolicy --suggest --matrix --cuda 12.8,13.0\n",
    .options =
        (const struct option *const[]){
            &option_cuda, &option_nvcc, &option_clang, &option_gpus, &option_closed, &option_min,
            &option_platform, &option_driver, &option_fallback, &option_feature, LIST_NEEDS_OPTIONS,
            &option_list_format, &option_matrix, &option_json, &option_strict, &option_allow, NULL},
    .run = run_suggest,
};
