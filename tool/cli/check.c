#include "cli/check.h"

#include "cli/list_report.h"
#include "cli/options.h"
#include "model/feature.h"
#include "model/rules.h"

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

static enum exit_code run_check(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct criteria criteria = {0};
    struct list list;
    enum format format;
    if (invocation->operands.count == 0)
        return TROUBLE(invocation, "check needs a LIST, such as '80-real;90'; quote it, since a "
                                   "shell ends the command at ';'");
    if (!options_read_format(invocation, 1u << FORMAT_MARKDOWN, &format) ||
        !options_read_criteria(invocation, &criteria) ||
        !options_read_list(invocation, options_joined_operands(invocation), &criteria, &list))
        return EXIT_TROUBLE;
    if (criteria.driver && !criteria.toolkit)
        report_note(arena, "--driver is not judged without a toolkit; add --cuda or --nvcc");

    struct findings findings = {0};
    bool resolved = rules_check_list(arena, &list, &criteria, &findings);
    struct strings features = option_values(invocation, &option_feature);
    for (size_t i = 0; i < features.count; i++) {
        const struct feature *feature;
        if (!feature_find(arena, span_of(features.items[i]), &feature, &invocation->error))
            return EXIT_TROUBLE;
        if (resolved)
            feature_check(arena, feature, &list, &criteria, &findings);
    }
    const struct image_set *images = resolved ? &list.images : NULL;
    if (format == FORMAT_JSON) {
        struct emitter json = report_json_begin(invocation, &findings);
        emit_string(&json, "dialect", dialect_name(list.dialect));
        list_report_json(arena, &json, images, &criteria);
        emit_object_end(&json);
    } else if (format == FORMAT_MARKDOWN) {
        struct gpu_rows rows = report_rows_of(arena, images, &criteria);
        report_rows_markdown(arena, &rows);
        report_findings_markdown(arena, &findings);
    } else {
        print_check_text(arena, &list, resolved, &criteria, &findings);
    }
    return report_exit_code(invocation, &findings);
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
                "  archpolicy check -gencode arch=compute_90,code=sm_90 --closed\n",
    .options =
        (const struct option *const[]){&option_cuda, &option_nvcc, &option_gpus, &option_closed,
                                       &option_min, &option_platform, &option_driver,
                                       &option_dialect, &option_feature, &option_format,
                                       &option_json, &option_strict, &option_allow, NULL},
    .takes_nvcc_flags = true,
    .run = run_check,
};
