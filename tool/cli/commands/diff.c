#include "cli/commands/diff.h"

#include "binary/judge/kernel_rules.h"
#include "cli/options/artifact_options.h"
#include "cli/output/diff_report.h"

#include <string.h>

static const struct option option_diff_kernels = {
    "--kernels", NULL, "also fail when a GPU's kernel turns from real into a stub"};
static const struct option option_all_names = {"--details", NULL,
                                               "show every GPU, and name all that is lost"};

static bool diff_read_side(struct invocation *invocation, struct difference *difference, int index,
                           const struct restrictions *restricted) {
    struct side *side = &difference->sides[index];
    const struct side *old = &difference->sides[SIDE_OLD];
    /* The numbers of fatbins compare only if both sides are read to the same depth. */
    struct scan_options options = {.thorough = index == SIDE_OLD ||
                                               strcmp(old->kind, "report") != 0 || old->is_detailed,
                                   .kernels = difference->with_kernels};
    if (!side_read(invocation, invocation->operands.items[index], &difference->criteria, options,
                   side, &difference->findings) ||
        (side->is_aarch64 && !options_assume_aarch64(invocation, &difference->criteria)))
        return false;
    for (size_t i = 0; i < side->files.count; i++) {
        struct artifact *file = &side->files.items[i];
        if (difference->with_kernels && !file->knows_kernels)
            return FAIL(&invocation->error,
                        "--kernels needs an artifact, or a report saved from inspect --kernels "
                        "--json; '%s' is neither",
                        text_excerpt(invocation->arena, span_of(side->operand)));
        for (size_t j = 0; file->path && j < restricted->count; j++)
            artifact_restrict(file, &restricted->items[j].images);
        if (difference->with_kernels)
            kernels_note_unread(invocation->arena, file, &difference->notes);
    }
    return true;
}

static bool diff_read_sides(struct invocation *invocation, struct difference *difference) {
    struct restrictions restricted = {0};
    if (!options_read_restricted(invocation, &restricted) ||
        !diff_read_side(invocation, difference, SIDE_OLD, &restricted) ||
        !diff_read_side(invocation, difference, SIDE_NEW, &restricted))
        return false;
    struct side *sides = difference->sides;
    comparison_settle_platform((struct artifacts[]){sides[SIDE_OLD].files, sides[SIDE_NEW].files},
                               (bool[]){sides[SIDE_OLD].is_aarch64, sides[SIDE_NEW].is_aarch64});
    criteria_fit_optional(&difference->criteria, sides[SIDE_NEW].files.items,
                          sides[SIDE_NEW].files.count);
    for (int i = 0; i < SIDE_COUNT; i++)
        packages_add(invocation->arena, difference->sides[i].operand, &difference->sides[i].files,
                     &difference->packages[i]);
    return true;
}

static enum exit_code run_diff(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    const char **operands = invocation->operands.items;
    struct difference difference = {.with_kernels = option_given(invocation, &option_diff_kernels),
                                    .criteria.wants_details =
                                        option_given(invocation, &option_all_names)};
    enum format format;
    if (invocation->operands.count != SIDE_COUNT)
        return TROUBLE(invocation, "diff needs OLD and NEW, each a quoted list, an artifact or a "
                                   "saved report");
    if (!strcmp(operands[SIDE_OLD], "-") && !strcmp(operands[SIDE_NEW], "-"))
        return TROUBLE(invocation, "only one side can come from standard input");
    if (!options_read_format(invocation, 1u << FORMAT_MARKDOWN, &format) ||
        !options_read_criteria(invocation, &difference.criteria) ||
        !diff_read_sides(invocation, &difference))
        return EXIT_TROUBLE;
    const struct packages *packages = difference.packages;
    grade_findings(arena, &difference.criteria, &difference.findings);
    const struct finding *unread = findings_first_unread(&difference.findings);
    if (unread && !(packages[SIDE_OLD].count && packages[SIDE_NEW].count))
        return TROUBLE(invocation, "%s", report_unread_text(arena, unread));
    bool is_malformed = false;
    for (size_t i = 0; i < difference.findings.count; i++)
        is_malformed |= difference.findings.items[i].rule == RULE_SYNTAX;
    if (!is_malformed && !packages[SIDE_OLD].count)
        return TROUBLE(invocation, "%s: no device code, so there is nothing to compare with",
                       operands[SIDE_OLD]);
    if (!is_malformed)
        packages_compare(arena, packages, &difference.criteria, difference.with_kernels,
                         &difference.comparison, &difference.findings);
    findings_append(arena, &difference.findings, &difference.notes);
    enum grade grade = grade_findings(arena, &difference.criteria, &difference.findings);
    if (format == FORMAT_JSON)
        diff_print_json(invocation, &difference);
    else if (format == FORMAT_MARKDOWN)
        diff_print_markdown(arena, &difference);
    else
        diff_print_text(arena, &difference);
    return exit_code_of(grade);
}

const struct command command_diff = {
    .name = "diff",
    .operands = "OLD NEW",
    .takes_paths = true,
    .summary = "the GPUs that lose or gain between two lists, artifacts or saved JSON reports",
    .details =
        "Shows what each GPU loses or gains from OLD to NEW. Fails when one loses its code,\n"
        "and warns when one drops from a cubin to JIT. Each side is a list, anything that\n"
        "inspect reads, or a report saved from inspect, check or suggest with --json; '-'\n"
        "reads one side from standard input.\n",
    .examples = "  archpolicy diff '80-real;90' '80-real;90a'\n"
                "  archpolicy diff app-1.0.whl app-1.1.whl --gpus h100,rtx5090\n"
                "  archpolicy inspect app-1.0.whl --json > gpus.json\n"
                "  archpolicy diff gpus.json dist/app-1.1.whl\n",
    .options =
        (const struct option *const[]){
            &option_gpus, &option_optional_gpus, &option_closed, &option_min, &option_platform,
            &option_driver, &option_dialect, &option_cuda, &option_nvcc, &option_diff_kernels,
            &option_all_names, &option_restricted, &option_exclude, &option_jobs, &option_format,
            &option_json, &option_strict, &option_allow, NULL},
    .takes_nvcc_flags = true,
    .run = run_diff,
};
