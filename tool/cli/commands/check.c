#include "cli/commands/check.h"

#include "cli/options/check_flags.h"
#include "cli/options/list_needs.h"
#include "cli/options/options.h"
#include "cli/output/list_format.h"
#include "cli/output/list_report.h"
#include "model/hardware/feature.h"
#include "model/rules/fix_advice.h"
#include "model/rules/rules.h"
#include "model/rules/spare_ptx.h"

static const struct option option_check_format = {
    "--format", "NAME", "text, json, markdown; or the list as torch, nvcc, numbers..."};

static void print_check_text(struct arena *arena, const struct list *list, bool resolved,
                             const struct criteria *criteria, const struct findings *findings) {
    printf("%s list", dialect_name(list->dialect));
    if (criteria->toolkit)
        printf(", CUDA %s", version_name(criteria->toolkit->version).text);
    printf(": %s\n", resolved ? image_set_names(arena, &list->images, " ") : "images unknown");
    if (resolved) {
        struct gpu_rows rows = report_rows_of(arena, &list->images, criteria);
        report_rows_text(arena, &rows);
    }
    report_findings_text(arena, stdout, findings);
}

struct checking {
    struct criteria criteria;
    struct list list;
    bool is_resolved;
    struct given_flags flags;
    struct list_needs needs;
    struct findings findings;
    enum grade grade;
    const char *formatted; /* the list in the dialect that --format names, or NULL */
    struct strings notes;
};

static bool check_add_also(struct invocation *invocation, struct checking *job) {
    struct list *list = &job->list;
    if (!job->needs.also.images.count || list->syntax > SYNTAX_DISPUTED)
        return true;
    rules_expand_keyword(job->criteria.toolkit, list);
    list_needs_add_also(&job->needs, list);
    return list->keyword == KEYWORD_NONE ||
           FAIL(&invocation->error, "--also cannot add to '%s', whose images are not known",
                keyword_name(list->keyword));
}

static void check_needs(const struct invocation *invocation, struct checking *job) {
    struct arena *arena = invocation->arena;
    const struct criteria *criteria = &job->criteria;
    const struct list *list = job->is_resolved ? &job->list : NULL;
    if (list)
        list_needs_read_guards(arena, &job->needs, list, criteria);
    list_needs_check_sources(arena, &job->needs, list, criteria, &job->findings);
    requirement_check_criteria(arena, &job->needs.requirement, criteria, &job->findings);
    if (list)
        requirement_check_list(arena, &job->needs.requirement, list, criteria, &job->findings);
    grade_findings(arena, criteria, &job->findings);
    /* A build that checks itself is no place for advice on size, nor is a list with an error. */
    if (list && !option_given(invocation, &option_flags) && !criteria->context.is_builders &&
        !findings_count(&job->findings, SEVERITY_ERROR))
        spare_ptx_check(arena, list, criteria, &job->findings);
}

static bool check_judge(struct invocation *invocation, struct checking *job) {
    struct arena *arena = invocation->arena;
    if (!list_needs_read(invocation, &job->criteria, &job->needs) ||
        !check_add_also(invocation, job))
        return false;
    if (option_given(invocation, &option_flags))
        given_flags_apply(invocation, &job->criteria, &job->list, &job->flags, &job->findings);
    job->is_resolved = rules_check_list(arena, &job->list, &job->criteria, &job->findings);
    for (size_t i = 0; i < job->findings.count; i++)
        fix_advice_add(arena, &job->list, &job->criteria, false, &job->findings.items[i]);
    struct strings features = option_values(invocation, &option_feature);
    for (size_t i = 0; i < features.count; i++) {
        const struct feature *feature;
        if (!feature_find(arena, span_of(features.items[i]), &feature, &invocation->error))
            return false;
        if (job->is_resolved)
            feature_check(arena, feature, &job->list, &job->criteria, &job->findings);
    }
    check_needs(invocation, job);
    job->grade = grade_findings(arena, &job->criteria, &job->findings);
    return true;
}

static bool check_reformat(struct invocation *invocation, struct list_format format,
                           struct checking *job) {
    struct image_set images = job->list.images;
    if (!job->is_resolved)
        return findings_count(&job->findings, SEVERITY_ERROR) ||
               FAIL(&invocation->error, "the list's images are unknown, so it cannot be rewritten");
    list_format_adapt(invocation->arena, format, job->criteria.toolkit, &images, &job->notes);
    return list_format_print(invocation->arena, format, job->criteria.toolkit, &images,
                             &job->formatted, &invocation->error);
}

static void print_check_json(const struct invocation *invocation, const struct checking *job) {
    struct emitter json = report_json_begin(invocation, &job->findings);
    emit_string(&json, "dialect", dialect_name(job->list.dialect));
    if (job->formatted) {
        emit_string(&json, "formatted", job->formatted);
        report_strings_json(&json, "notes", &job->notes);
    }
    if (option_given(invocation, &option_flags))
        given_flags_json(&json, &job->flags);
    list_report_json(invocation->arena, &json, job->is_resolved ? &job->list.images : NULL,
                     &job->criteria);
    list_needs_json(invocation->arena, &json, &job->needs, job->is_resolved ? &job->list : NULL,
                    &job->criteria);
    emit_object_end(&json);
}

static enum exit_code run_check(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct checking job = {0};
    enum format format = option_given(invocation, &option_json) ? FORMAT_JSON : FORMAT_TEXT;
    const char *format_name = option_value(invocation, &option_format);
    struct list_format wanted;
    bool reformats = format_name && list_format_parse(span_of(format_name), &wanted);
    if (invocation->operands.count == 0)
        return TROUBLE(invocation, "check needs a LIST, such as '80-real;90'; quote it, since a "
                                   "shell ends the command at ';'");
    if ((!reformats && !options_read_format(invocation, 1u << FORMAT_MARKDOWN, &format)) ||
        !options_read_criteria(invocation, &job.criteria) ||
        !options_read_list(invocation, options_joined_operands(invocation), &job.criteria,
                           &job.list) ||
        !check_judge(invocation, &job) || (reformats && !check_reformat(invocation, wanted, &job)))
        return EXIT_TROUBLE;
    if (job.criteria.driver && !job.criteria.toolkit)
        report_note(arena,
                    "--driver is not judged in full without a toolkit; add --cuda or --nvcc");

    struct image old_thor = image_of(IMAGE_CUBIN, OLD_THOR_NUMBER, VARIANT_PLAIN);
    if (!reformats && job.list.dialect == DIALECT_TORCH &&
        image_set_has(&job.list.images, old_thor))
        report_note(arena, "10.1 %s", torch_refusal(old_thor));

    if (format == FORMAT_JSON) {
        print_check_json(invocation, &job);
    } else if (reformats) {
        report_findings_text(arena, stderr, &job.findings);
        report_notes(arena, &job.notes);
        if (job.formatted)
            puts(job.formatted);
    } else if (format == FORMAT_MARKDOWN) {
        struct gpu_rows rows =
            report_rows_of(arena, job.is_resolved ? &job.list.images : NULL, &job.criteria);
        report_rows_markdown(arena, &rows);
        report_findings_markdown(arena, &job.findings);
    } else {
        print_check_text(arena, &job.list, job.is_resolved, &job.criteria, &job.findings);
    }
    return exit_code_of(job.grade);
}

const struct command command_check = {
    .name = "check",
    .operands = "LIST",
    .summary = "which GPUs a list covers, what is wrong with it, and the corrected list",
    .details = "Shows which GPUs LIST covers, what is wrong with it, and the corrected list.\n"
               "LIST is in CMake, torch, nvcc, image, Bazel or Spack syntax; '-' reads it from\n"
               "standard input. No toolkit is assumed unless --cuda or --nvcc names one.\n",
    .examples = "  archpolicy check '75-real;80-real;90a-real;90a-virtual'\n"
                "  archpolicy check '8.0 9.0+PTX' --gpus h100,rtx5090 --cuda 12.8\n"
                "  archpolicy check '80-real;90' --sources src --requires cp-async\n"
                "  archpolicy check -gencode arch=compute_90,code=sm_90 --closed\n",
    .options = (const struct option *const[]){&option_cuda, &option_nvcc, &option_clang,
                                              &option_gpus, &option_closed, &option_min,
                                              &option_platform, &option_driver, &option_dialect,
                                              &option_flags, &option_builder, &option_feature,
                                              LIST_NEEDS_OPTIONS, &option_check_format,
                                              &option_json, &option_strict, &option_allow, NULL},
    .takes_nvcc_flags = true,
    .run = run_check,
};
