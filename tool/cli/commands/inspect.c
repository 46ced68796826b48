#include "cli/commands/inspect.h"

#include "binary/judge/package_rules.h"
#include "cli/options/artifact_options.h"
#include "cli/options/inspect_commands.h"
#include "cli/output/inspect_report.h"
#include "model/rules/expect.h"
#include "model/rules/rules.h"

static const struct option option_expect = {"--expect", "LIST",
                                            "every fatbin must have the images of this list"};
static const struct option option_at_least = {"--at-least", "LIST",
                                              "each image of this list must be in some fatbin"};
static const struct option option_kernels = {
    "--kernels", NULL, "look into every image for kernels that are compiled out"};
static const struct option option_details = {
    "--details", NULL, "a table for each file, with every fatbin and every finding"};

/* `ends` gets, for each operand, the number of files found up to and including it. */
static bool inspect_read(struct invocation *invocation, struct inspection *inspection,
                         size_t *ends) {
    struct reader reader = {
        .scanner = {.arena = invocation->arena, .options = inspection->options}};
    bool ok = options_read_all_artifacts(invocation, &reader, &invocation->operands,
                                         &inspection->files, ends);
    for (size_t i = invocation->operands.count; ok && i < inspection->inputs.count; i++) {
        ok = commands_read(invocation, inspection->inputs.items[i], inspection->criteria.toolkit,
                           &inspection->files, &inspection->findings);
        ends[i] = inspection->files.count;
    }
    inspection->decompressed = reader.scanner.loader.images;
    findings_append(invocation->arena, &inspection->findings, &reader.unread);
    reader_close(&reader);
    return ok;
}

static void inspect_sort_into_packages(struct arena *arena, struct inspection *inspection,
                                       const size_t *ends) {
    struct packages *packages = &inspection->packages;
    for (size_t i = 0, start = 0; i < inspection->inputs.count; start = ends[i++]) {
        const char *path = inspection->inputs.items[i];
        struct artifacts files = {start < ends[i] ? &inspection->files.items[start] : NULL,
                                  ends[i] - start, 0};
        size_t before = packages->count;
        bool is_unread = false;
        packages_add(arena, path, &files, packages);
        for (size_t j = 0; packages->count == before && j < inspection->findings.count; j++) {
            const struct finding *finding = &inspection->findings.items[j];
            struct span rest = span_of(finding->path ? finding->path : "");
            is_unread |= finding->rule == RULE_UNREAD_FILE && span_take_prefix(&rest, path);
        }
        if (packages->count == before && !is_unread)
            *PUSH(arena, &inspection->codeless) = path;
    }
    for (size_t i = 0; i < packages->count; i++)
        artifacts_append(arena, &inspection->judged, &packages->items[i].artifacts);
}

static enum exit_code inspect_refuse_codeless(struct invocation *invocation,
                                              const struct inspection *inspection) {
    const struct finding *unread = findings_first_unread(&inspection->findings);
    if (unread && inspection->findings.count == 1)
        return TROUBLE(invocation, "%s", report_unread_text(invocation->arena, unread));
    report_findings_text(invocation->arena, stderr, &inspection->findings);
    bool has_empty = false;
    for (size_t i = 0; i < inspection->files.count; i++)
        has_empty |= inspection->files.items[i].groups.count > 0;
    const char *empty = has_empty ? ", only fatbins without kernels" : "";
    if (inspection->inputs.count == 1)
        return TROUBLE(invocation, "%s: no device code%s", inspection->inputs.items[0], empty);
    return TROUBLE(invocation, "no device code in any of the %zu inputs%s",
                   inspection->inputs.count, empty);
}

static void inspect_expect(struct arena *arena, struct inspection *inspection,
                           const struct image_set *expected, bool has_restricted) {
    bool has_general = false;
    for (size_t i = 0; i < inspection->judged.count; i++) {
        artifact_expect(arena, &inspection->judged.items[i], expected, &inspection->findings);
        has_general |= artifact_has_general_code(&inspection->judged.items[i]);
    }
    if (!has_general && !has_restricted)
        finding_add(arena, &inspection->findings, RULE_MISSING_IMAGE, SEVERITY_ERROR,
                    "no fatbin has %s: the only device code is what a library loads by itself",
                    image_set_names(arena, expected, " "));
}

static struct inspection inspection_of_options(const struct invocation *invocation) {
    bool details = option_given(invocation, &option_details);
    bool searches = option_given(invocation, &option_kernel);
    bool kernels = searches || option_given(invocation, &option_kernels);
    return (struct inspection){.criteria.wants_details = details,
                               .options = {.thorough = details || kernels,
                                           .kernels = kernels,
                                           .all_kernel_names = searches},

                               .is_own_build = option_given(invocation, &option_expect) ||
                                               option_given(invocation, &option_restricted)};
}

static enum exit_code run_inspect(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct inspection inspection = inspection_of_options(invocation);
    struct criteria *criteria = &inspection.criteria;
    struct findings *findings = &inspection.findings;
    const char *expect = option_value(invocation, &option_expect);
    const char *at_least = option_value(invocation, &option_at_least);
    struct image_set expected = {0}, somewhere = {0};
    struct restrictions restricted = {0};
    enum format format;
    struct strings logs = option_values(invocation, &option_commands);
    for (size_t i = 0; i < invocation->operands.count; i++)
        *PUSH(arena, &inspection.inputs) = invocation->operands.items[i];
    for (size_t i = 0; i < logs.count; i++)
        *PUSH(arena, &inspection.inputs) = logs.items[i];
    if (inspection.inputs.count == 0)
        return TROUBLE(invocation, "inspect needs a FILE: a binary, a package or a directory");
    size_t *ends = arena_allocate(arena, inspection.inputs.count, sizeof *ends);
    if (!options_read_format(invocation, 1u << FORMAT_MARKDOWN, &format) ||
        !options_read_criteria(invocation, criteria) ||
        !options_read_restricted(invocation, &restricted) ||
        (expect && !options_read_images(invocation, expect, criteria, &expected, findings)) ||
        (at_least && !options_read_images(invocation, at_least, criteria, &somewhere, findings)) ||
        !inspect_read(invocation, &inspection, ends))
        return EXIT_TROUBLE;

    artifacts_restrict(arena, &inspection.files, &restricted, findings);
    artifacts_settle_platform(&inspection.files);
    inspect_sort_into_packages(arena, &inspection, ends);
    if (!inspection.judged.count && (findings->count < 2 || !findings_first_unread(findings)))
        return inspect_refuse_codeless(invocation, &inspection);
    if (artifacts_have_aarch64(&inspection.judged) && !options_assume_aarch64(invocation, criteria))
        return EXIT_TROUBLE;
    if (option_given(invocation, &option_kernel) &&
        !kernels_search(invocation, &inspection.files, &inspection.matches))
        return EXIT_TROUBLE;
    if (expected.count)
        inspect_expect(arena, &inspection, &expected, restricted.count > 0);
    artifacts_expect_somewhere(arena, &inspection.judged, &somewhere, findings);
    /* Whoever asks about one kernel is not asking about all the others. */
    criteria->context.inapplicable.has[RULE_STUB_KERNEL] =
        !option_given(invocation, &option_kernels);
    packages_check(arena, &inspection.packages, criteria, findings);
    enum grade grade = grade_findings(arena, criteria, findings);

    if (format == FORMAT_JSON)
        inspection_print_json(invocation, &inspection);
    else if (format == FORMAT_MARKDOWN)
        inspection_print_markdown(arena, &inspection);
    else
        inspection_print_text(arena, &inspection);
    return exit_code_of(grade);
}

const struct command command_inspect = {
    .name = "inspect",
    .operands = "FILE...",
    .takes_paths = true,
    .summary = "which GPUs a binary or package has images for; needs no GPU and no toolkit",
    .details =
        "Shows which GPUs each FILE has images for, and applies the rules of check to it.\n"
        "A FILE is an ELF or Windows binary, an object, a static library, a cubin, PTX, a\n"
        "fatbin or a directory; in the full build also a wheel, zip, nupkg, tar.*, deb, conda\n"
        "package or saved container image. '-' reads standard input. --cuda and --nvcc serve\n"
        "only to expand 'all' and 'all-major' in --expect.\n",
    .examples = "  archpolicy inspect dist/*.whl --gpus h100,rtx5090\n"
                "  archpolicy inspect libkernels.so --expect '80-real;90'\n"
                "  archpolicy inspect libkernels.so --restricted 90a-real --strict\n"
                "  archpolicy inspect libkernels.so --kernels --gpus b200\n"
                "  archpolicy inspect --commands build/compile_commands.json\n",
    .options = (const struct option *const[]){&option_gpus,       &option_closed,   &option_min,
                                              &option_platform,   &option_driver,   &option_expect,
                                              &option_at_least,   &option_builder,  &option_dialect,
                                              &option_cuda,       &option_nvcc,     &option_clang,
                                              &option_restricted, &option_commands, &option_kernels,
                                              &option_kernel,     &option_exclude,  &option_jobs,
                                              &option_details,    &option_format,   &option_json,
                                              &option_strict,     &option_allow,    NULL},
    .run = run_inspect,
};
