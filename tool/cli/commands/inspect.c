#include "cli/commands/inspect.h"

#include "cli/options/artifact_options.h"
#include "cli/options/inspect_commands.h"
#include "cli/output/inspect_report.h"

static const struct option option_expect = {"--expect", "LIST",
                                            "every fatbin must have these images; may be repeated"};
static const struct option option_at_least = {
    "--at-least", "LIST", "each of these images must be in some fatbin; may be repeated"};
static const struct option option_kernels = {
    "--kernels", NULL, "look into every image for kernels that are compiled out"};
static const struct option option_details = {
    "--details", NULL, "a table for each file, with every fatbin and every finding"};

/* The images of all the option's values. */
static bool inspect_read_lists(struct invocation *invocation, const struct option *option,
                               struct inspection *inspection, struct image_set *all) {
    struct strings lists = option_values(invocation, option);
    for (size_t i = 0; i < lists.count; i++) {
        struct image_set images;
        if (!options_read_images(invocation, lists.items[i], &inspection->criteria, &images,
                                 &inspection->findings))
            return false;
        image_set_add_all(all, &images);
    }
    return true;
}

static bool inspect_read_options(struct invocation *invocation, struct inspection *inspection) {
    bool details = option_given(invocation, &option_details);
    bool searches = option_given(invocation, &option_kernel);
    bool finds_stubs = option_given(invocation, &option_kernels);
    inspection->criteria.wants_details = details;
    /* --kernel reads all kernels too, but only --kernels asks for findings about them. */
    inspection->criteria.context.inapplicable.has[RULE_STUB_KERNEL] = !finds_stubs;
    inspection->options = (struct scan_options){.thorough = details || searches || finds_stubs,
                                                .kernels = searches || finds_stubs,
                                                .all_kernel_names = searches,
                                                .compilers = true};
    struct strings logs = option_values(invocation, &option_commands);
    for (size_t i = 0; i < invocation->operands.count; i++)
        *PUSH(invocation->arena, &inspection->inputs) = invocation->operands.items[i];
    for (size_t i = 0; i < logs.count; i++)
        *PUSH(invocation->arena, &inspection->inputs) = logs.items[i];
    if (inspection->inputs.count == 0)
        return FAIL(&invocation->error, "inspect needs a FILE: a binary, a package or a directory");
    return options_read_criteria(invocation, &inspection->criteria) &&
           options_read_restricted(invocation, &inspection->restricted) &&
           inspect_read_lists(invocation, &option_expect, inspection, &inspection->expected) &&
           inspect_read_lists(invocation, &option_at_least, inspection, &inspection->somewhere);
}

static enum exit_code run_inspect(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct inspection inspection = {0};
    struct kernel_matches matches = {0};
    enum format format;
    if (!inspect_read_options(invocation, &inspection) ||
        !options_read_format(invocation, 1u << FORMAT_MARKDOWN, &format) ||
        !options_read_inspection(invocation, invocation->operands.count, &inspection) ||
        !options_sort_inspection(invocation, &inspection))
        return EXIT_TROUBLE;
    if (option_given(invocation, &option_kernel) &&
        !kernels_search(invocation, &inspection.files, &matches))
        return EXIT_TROUBLE;
    enum grade grade = inspection_judge(arena, &inspection);

    if (format == FORMAT_JSON)
        inspection_print_json(invocation, &inspection, &matches);
    else if (format == FORMAT_MARKDOWN)
        inspection_print_markdown(arena, &inspection);
    else
        inspection_print_text(arena, &inspection, &matches);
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
        "package or saved container image. '-' reads standard input. A file tells its own\n"
        "toolkit, so --cuda and --nvcc are only for --commands, and for 'all' in --expect.\n",
    .examples = "  archpolicy inspect dist/*.whl --gpus h100,rtx5090\n"
                "  archpolicy inspect libkernels.so --expect '80-real;90'\n"
                "  archpolicy inspect libkernels.so --restricted 90a-real --strict\n"
                "  archpolicy inspect libkernels.so --kernels --gpus b200\n"
                "  archpolicy inspect --commands build/compile_commands.json\n",
    .options = (const struct option *const[]){&option_gpus,
                                              &option_optional_gpus,
                                              &option_closed,
                                              &option_min,
                                              &option_platform,
                                              &option_driver,
                                              &option_expect,
                                              &option_at_least,
                                              &option_builder,
                                              &option_dialect,
                                              &option_cuda,
                                              &option_nvcc,
                                              &option_clang,
                                              &option_restricted,
                                              &option_commands,
                                              &option_kernels,
                                              &option_kernel,
                                              &option_exclude,
                                              &option_jobs,
                                              &option_details,
                                              &option_format,
                                              &option_json,
                                              &option_strict,
                                              &option_allow,
                                              NULL},
    .run = run_inspect,
};
