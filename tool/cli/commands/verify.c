#include "cli/commands/verify.h"

#include "cli/options/artifact_options.h"
#include "cli/output/report.h"
#include "verify/device_check.h"

static const struct option option_require_gpu = {"--require-gpu", NULL,
                                                 "having no GPU is a failure, not exit 77"};

static const char *first_trouble(const struct device_checks *checks) {
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].machine_error)
            return checks->items[i].machine_error;
    return NULL;
}

static void print_checks_json(const struct invocation *invocation, const struct driver *driver,
                              const struct device_checks *checks, const struct findings *findings) {
    struct emitter json = report_json_begin(invocation, findings);
    if (first_trouble(checks))
        emit_string(&json, "error", first_trouble(checks));
    emit_string(&json, "driver", driver->message);
    emit_array(&json, "devices");
    for (size_t i = 0; i < checks->count; i++) {
        const struct device_check *check = &checks->items[i];
        emit_object(&json, NULL);
        emit_string(&json, "name", check->device.gpu.name);
        emit_string(&json, "cc", capability_name(check->device.gpu.capability).text);
        if (check->machine_error)
            emit_string(&json, "error", check->machine_error);
        emit_boolean(&json, "builtin_kernel", check->ran_builtin);
        emit_number(&json, "loaded", check->loaded);
        emit_number(&json, "not_tested", check->not_tested);
        emit_number(&json, "kernels", check->kernels);
        emit_number(&json, "unlisted", check->unlisted);
        emit_number(&json, "launched", check->launched);
        report_targets_json(&json, &check->targets);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
}

static void print_device_text(struct arena *arena, size_t ordinal,
                              const struct device_check *check) {
    printf("GPU %zu  %s: %s loaded", ordinal, gpu_describe(arena, check->device.gpu),
           text_counted(arena, check->loaded, "fatbin"));
    if (check->launched)
        fputs("; the test kernel ran", stdout);
    for (size_t i = 0; i < check->targets.count; i++)
        printf("%s%s", i ? ", " : ", compiled for ", target_name(check->targets.items[i]).text);
    printf("; %s found by name\n", text_counted(arena, check->kernels, "kernel"));
    if (check->machine_error)
        return;
    if (!check->ran_builtin)
        puts("       the built-in kernel did not run, since this driver cannot compile PTX");
    if (check->not_tested)
        printf("       %s not tested: relocatable, LTO, loaded by the library itself, or in a "
               "build of it for other GPUs or toolkits\n",
               text_counted(arena, check->not_tested, "fatbin"));
    if (check->unlisted)
        printf("       the kernels of %s were not looked up: this build cannot read their names\n",
               text_counted(arena, check->unlisted, "fatbin"));
}

static void print_verify_progress(const char *line) {
    struct arena scratch = {0};
    report_note(&scratch, "%s", line);
    fflush(stderr);
    arena_free(&scratch);
}

static enum exit_code verify_inputs(struct invocation *invocation, struct code_store *store) {
    struct arena *arena = invocation->arena;
    struct inspection inspection = {.options = {.thorough = true, .compilers = true},
                                    .inputs = invocation->operands};
    struct findings *findings = &inspection.findings;
    if (!options_read_fleet(invocation, &inspection.criteria) ||
        !options_read_restricted(invocation, &inspection.restricted) ||
        !options_store_inspection(invocation, inspection.inputs.count, store, &inspection) ||
        !options_sort_inspection(invocation, &inspection))
        return EXIT_TROUBLE;
    for (size_t i = 0; i < inspection.without_code.count; i++)
        report_note(arena, "%s has no device code", inspection.without_code.items[i]);

    /* A broken driver is not the same as having no GPU, and must not pass for a skip. */
    struct strings ignored = {0};
    struct driver driver = device_check_open_driver(arena, &ignored);
    if (driver.state == DRIVER_FAILING)
        return TROUBLE(invocation, "%s", driver.message);
    if (ignored.count)
        report_note(arena, "ignoring %s, to load the images that the driver picks by default",
                    text_enumerate(arena, &ignored, "and"));
    struct verification verification = {&inspection, store, &driver,
                                        option_given(invocation, &option_require_gpu),
                                        print_verify_progress};
    struct device_checks checks = {0};
    if (!device_checks_run(arena, &verification, &checks, &invocation->error))
        return EXIT_TROUBLE;
    enum grade grade = grade_findings(arena, &inspection.criteria, findings);

    if (option_given(invocation, &option_json)) {
        print_checks_json(invocation, &driver, &checks, findings);
    } else {
        for (size_t i = 0; i < checks.count; i++)
            print_device_text(arena, i, &checks.items[i]);
        report_findings_text(arena, stdout, findings);
    }
    for (size_t i = 0; i < checks.count; i++)
        if (checks.items[i].machine_error)
            report_note(arena, "%s", checks.items[i].machine_error);
    enum exit_code code = first_trouble(&checks) ? EXIT_TROUBLE : exit_code_of(grade);
    if (checks.count || code != EXIT_FINE)
        return code;
    report_note(arena, "skipped: %s", driver.message);
    return EXIT_NO_GPU;
}

static enum exit_code run_verify(struct invocation *invocation) {
    if (invocation->operands.count == 0)
        return TROUBLE(invocation, "verify needs a FILE: a binary, a package or a directory");
    struct code_store store = {.arena = invocation->arena};
    enum exit_code code = verify_inputs(invocation, &store);
    code_store_close(&store);
    return code;
}

const struct command command_verify = {
    .name = "verify",
    .operands = "FILE...",
    .takes_paths = true,
    .summary = "load a binary or package, and run a test kernel, on every local GPU",
    .details =
        "On every local GPU: runs a built-in kernel, gives inspect's verdict, has the driver\n"
        "load each fatbin and find its kernels, and launches ArchPolicy's test kernel where a\n"
        "FILE has it. No other code of a FILE is run. A FILE is whatever inspect takes.\n"
        "Exits with 77 if there is no GPU.\n",
    .examples = "  archpolicy verify dist/*.whl --require-gpu\n"
                "  archpolicy verify build/libkernels.so --restricted 90a-real\n",
    .options = (const struct option *const[]){&option_require_gpu, &option_restricted,
                                              &option_exclude, &option_platform, &option_json,
                                              &option_strict, &option_allow, NULL},
    .run = run_verify,
};
