#include "cli/commands/doctor.h"

#include "base/path.h"
#include "base/system.h"
#include "binary/judge/compilers.h"
#include "cli/options/artifact_options.h"
#include "cli/output/inspect_report.h"
#include "probe/driver.h"

/* Where NVIDIA's container images have a forward-compatible driver. */
#define COMPAT_FOLDER "/usr/local/cuda/compat"

static const struct option option_other_gpus = {"--gpus", "A,B",
                                                "judge for these GPUs, and not this machine's"};
static const struct option option_all_packages = {"--details", NULL,
                                                  "a table for each file, and every finding"};

/* python -m archpolicy sets the first variable, to a list of folders. */
static struct strings active_environment(struct arena *arena) {
    static const char *const variables[] = {"VIRTUAL_ENV", "CONDA_PREFIX"};
    struct strings folders = {0};
    const char *list = environment_get(arena, "ARCHPOLICY_ENVIRONMENT");
    for (struct span rest = span_of(list ? list : ""), folder;
         span_take_word(&rest, PATH_LIST_SEPARATOR, &folder);)
        *PUSH(arena, &folders) = span_copy(arena, folder);
    for (size_t i = 0; i < COUNT_OF(variables) && !folders.count; i++) {
        const char *folder = environment_get(arena, variables[i]);
        if (folder)
            *PUSH(arena, &folders) = folder;
    }
    return folders;
}

static void doctor_print_machine(struct arena *arena, const struct driver *driver,
                                 const struct strings *inputs) {
    printf("archpolicy   %s\ndriver       %s\n", ARCHPOLICY_VERSION,
           text_printable(arena, span_of(driver->message)));
    for (size_t first = 0, end; first < driver->devices.count; first = end) {
        const struct device *devices = driver->devices.items;
        for (end = first + 1; end < driver->devices.count &&
                              span_equals(span_of(devices[end].gpu.name), devices[first].gpu.name);)
            end++;
        printf("GPUs         %zu x %s\n", end - first, gpu_describe(arena, devices[first].gpu));
    }
    if (inputs->count)
        printf("environment  %s\n\n",
               text_printable(arena, span_of(text_enumerate(arena, inputs, "and"))));
}

static void doctor_note_compat(struct arena *arena, struct findings *findings) {
    struct directory entries = {0};
    struct error ignored;
    directory_list(arena, COMPAT_FOLDER, &entries, &ignored);
    for (size_t i = 0; i < entries.count; i++)
        compat_driver_note(arena, path_join(arena, COMPAT_FOLDER, entries.items[i].name), findings);
}

static enum exit_code run_doctor(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    bool details = option_given(invocation, &option_all_packages);
    bool is_json = option_given(invocation, &option_json);
    struct inspection inspection = {
        .criteria = {.closed = true, .wants_details = details},
        .options = {.thorough = details, .compilers = true},
        .inputs = invocation->operands.count ? invocation->operands : active_environment(arena)};
    struct criteria *criteria = &inspection.criteria;
    if (!options_read_fleet(invocation, criteria))
        return EXIT_TROUBLE;
    struct driver driver = driver_open(arena);
    if (!is_json)
        doctor_print_machine(arena, &driver, &inspection.inputs);
    if (!criteria->named.count && driver.state != DRIVER_READY)
        return TROUBLE(invocation, "found no GPU: %s. Name one, as in --gpus h100", driver.message);
    if (!inspection.inputs.count)
        return TROUBLE(invocation, "no virtual or conda environment is active; name a PATH, or run "
                                   "python -m archpolicy doctor");
    if (!criteria->named.count) {
        for (size_t i = 0; i < driver.devices.count; i++)
            fleet_add(&criteria->named, driver.devices.items[i].gpu);
        criteria->driver = criteria->driver ? criteria->driver : driver_branch(&driver);
    }
    if (!options_read_inspection(invocation, inspection.inputs.count, &inspection) ||
        !options_sort_inspection(invocation, &inspection))
        return EXIT_TROUBLE;
    if (!option_given(invocation, &option_other_gpus))
        doctor_note_compat(arena, &inspection.findings);
    enum grade grade = inspection_judge(arena, &inspection);
    if (is_json)
        inspection_print_json(invocation, &inspection, &(struct kernel_matches){0});
    else
        inspection_print_summary(arena, &inspection);
    return exit_code_of(grade);
}

const struct command command_doctor = {
    .name = "doctor",
    .operands = "[PATH...]",
    .takes_paths = true,
    .summary = "whether the installed packages run on this machine's GPUs and driver",
    .details =
        "Inspects each PATH, or else the active virtual or conda environment, for this machine's\n"
        "GPUs and driver. It runs none of their code. Paste the report into a bug report.\n",
    .examples = "  archpolicy doctor\n"
                "  python -m archpolicy doctor --gpus rtx5090 --driver 570\n",
    .options = (const struct option *const[]){&option_other_gpus, &option_driver, &option_exclude,
                                              &option_jobs, &option_all_packages, &option_json,
                                              &option_strict, &option_allow, NULL},
    .run = run_doctor,
};
