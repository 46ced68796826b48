#include "cli/commands/check.h"

#include "cli/options/list_needs.h"
#include "cli/options/options.h"
#include "cli/output/list_report.h"
#include "commands/given_flags.h"
#include "model/list/list_format.h"
#include "model/rules/list_check.h"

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
    struct list_check check;
    struct given_flags flags;
    const char *formatted; /* the list in the dialect that --format names, or NULL */
    struct strings notes;
};

static bool check_read(struct invocation *invocation, struct checking *job) {
    struct arena *arena = invocation->arena;
    struct list_check *check = &job->check;
    if (!options_read_criteria(invocation, &check->criteria) ||
        !options_read_list(invocation, options_joined_operands(invocation), &check->criteria,
                           &check->list) ||
        !list_needs_read(invocation, &check->criteria, &check->needs) ||
        !list_check_add_also(check, &invocation->error))
        return false;
    struct strings features = option_values(invocation, &option_feature);
    for (size_t i = 0; i < features.count; i++)
        if (!feature_find(arena, span_of(features.items[i]), PUSH(arena, &check->features),
                          &invocation->error))
            return false;
    struct strings flags = option_values(invocation, &option_flags);
    for (size_t i = 0; i < flags.count; i++)
        given_flags_add_text(arena, &job->flags, span_of(flags.items[i]));
    if (flags.count) {
        given_flags_read(arena, &job->flags, check->criteria.toolkit);
        given_flags_apply(arena, &job->flags, check->criteria.toolkit, &check->list,
                          &check->findings);
    }
    /* --flags and --builder mean that a build is running, where notes on size would be noise. */
    check->advises_on_size = !flags.count && !check->criteria.context.is_builders;
    return true;
}

static bool check_reformat(struct invocation *invocation, struct list_format format,
                           struct checking *job) {
    struct image_set images = job->check.list.images;
    if (!job->check.is_resolved)
        return findings_count(&job->check.findings, SEVERITY_ERROR) ||
               FAIL(&invocation->error, "the list's images are unknown, so it cannot be rewritten");
    list_format_adapt(invocation->arena, format, job->check.criteria.toolkit, &images, &job->notes);
    return list_format_print(invocation->arena, format, job->check.criteria.toolkit, &images,
                             &job->formatted, &invocation->error);
}

static void print_flags_json(struct emitter *json, const struct given_flags *flags) {
    const struct compilation *compilation = &flags->compilation;
    const struct image_set none = {0};
    emit_object(json, "flags");
    emit_boolean(json, "architectures", compilation->names_targets || flags->target_flags.count);
    report_images_json(json, "images",
                       compilation->names_targets ? &compilation->list.images : &none);
    report_strings_json(json, "words", &flags->target_flags);
    emit_boolean(json, "relocatable", compilation->is_relocatable);
    emit_boolean(json, "lto", compilation->is_lto);
    emit_object_end(json);
}

static void print_check_json(const struct invocation *invocation, const struct checking *job) {
    struct emitter json = report_json_begin(invocation, &job->check.findings);
    emit_string(&json, "dialect", dialect_name(job->check.list.dialect));
    if (job->formatted) {
        emit_string(&json, "formatted", job->formatted);
        report_strings_json(&json, "notes", &job->notes);
    }
    if (option_given(invocation, &option_flags))
        print_flags_json(&json, &job->flags);
    list_report_json(invocation->arena, &json,
                     job->check.is_resolved ? &job->check.list.images : NULL, &job->check.criteria);
    list_report_needs_json(invocation->arena, &json, &job->check.needs,
                           job->check.is_resolved ? &job->check.list : NULL, &job->check.criteria);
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
        !check_read(invocation, &job))
        return EXIT_TROUBLE;
    list_check_run(arena, &job.check);
    if (reformats && !check_reformat(invocation, wanted, &job))
        return EXIT_TROUBLE;
    if (job.check.criteria.driver && !job.check.criteria.toolkit)
        report_note(arena,
                    "--driver is not judged in full without a toolkit; add --cuda or --nvcc");
    if (job.check.criteria.optional.count && !job.check.criteria.toolkit)
        report_note(arena, "every optional GPU counts without a toolkit; add --cuda or --nvcc");

    struct image old_thor = image_of(IMAGE_CUBIN, OLD_THOR_NUMBER, VARIANT_PLAIN);
    if (!reformats && job.check.list.dialect == DIALECT_TORCH &&
        image_set_has(&job.check.list.images, old_thor))
        report_note(arena, "10.1 %s", torch_refusal(old_thor));

    if (format == FORMAT_JSON) {
        print_check_json(invocation, &job);
    } else if (reformats) {
        report_findings_text(arena, stderr, &job.check.findings);
        report_notes(arena, &job.notes);
        if (job.formatted)
            puts(job.formatted);
    } else if (format == FORMAT_MARKDOWN) {
        struct gpu_rows rows = report_rows_of(
            arena, job.check.is_resolved ? &job.check.list.images : NULL, &job.check.criteria);
        report_rows_markdown(arena, &rows);
        report_findings_markdown(arena, &job.check.findings);
    } else {
        print_check_text(arena, &job.check.list, job.check.is_resolved, &job.check.criteria,
                         &job.check.findings);
    }
    return exit_code_of(job.check.grade);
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
    .options =
        (const struct option *const[]){
            &option_cuda, &option_nvcc, &option_clang, &option_gpus, &option_optional_gpus,
            &option_closed, &option_min, &option_platform, &option_driver, &option_dialect,
            &option_flags, &option_builder, &option_feature, LIST_NEEDS_OPTIONS,
            &option_check_format, &option_json, &option_strict, &option_allow, NULL},
    .takes_nvcc_flags = true,
    .run = run_check,
};
