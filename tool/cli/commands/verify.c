#include "cli/commands/verify.h"

#include "cli/options/artifact_options.h"
#include "cli/output/report.h"
#include "model/rules/expect.h"
#include "verify/device_check.h"

static const struct option option_require_gpu = {"--require-gpu", NULL,
                                                 "having no GPU is a failure, not exit 77"};

static bool read_files_to_verify(struct invocation *invocation, struct artifacts *artifacts) {
    struct arena *arena = invocation->arena;
    for (size_t i = 0; i < invocation->operands.count; i++) {
        const char *path = invocation->operands.items[i];
        struct artifact artifact;
        if (!artifact_read_file(arena, path, &artifact, &invocation->error))
            return false;
        if (artifact_has_code(&artifact))
            *PUSH(arena, artifacts) = artifact;
        else
            report_note(arena, "%s has no device code", path);
    }
    return artifacts->count > 0 ||
           FAIL(&invocation->error, "nothing to verify; a package must be unpacked first");
}

static const char *first_trouble(const struct device_checks *checks) {
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].trouble)
            return checks->items[i].trouble;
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
        if (check->trouble)
            emit_string(&json, "error", check->trouble);
        emit_number(&json, "loaded", check->loaded);
        emit_number(&json, "not_tested", check->not_tested);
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
    if (check->not_tested && !check->trouble)
        printf(", %llu not tested (relocatable, LTO, or loaded by the library itself)",
               (unsigned long long)check->not_tested);
    fputs(check->launched ? "; the test kernel ran" : "; no test kernel ran", stdout);
    for (size_t i = 0; i < check->targets.count; i++)
        printf("%s%s", i ? ", " : ", compiled for ", target_name(check->targets.items[i]).text);
    putchar('\n');
}

static enum exit_code run_verify(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct criteria criteria = {0};
    struct restrictions restricted = {0};
    struct artifacts artifacts = {0};
    if (invocation->operands.count == 0)
        return TROUBLE(invocation, "verify needs a FILE: a program, a library or an object");
    if (!options_read_fleet(invocation, &criteria) ||
        !options_read_restricted(invocation, &restricted) ||
        !read_files_to_verify(invocation, &artifacts))
        return EXIT_TROUBLE;
    struct findings findings = {0};
    artifacts_restrict(arena, &artifacts, &restricted, &findings);

    /* A broken driver is not the same as having no GPU, and must not pass for a skip. */
    struct driver driver = device_check_open_driver(arena);
    if (driver.state == DRIVER_FAILING)
        return TROUBLE(invocation, "%s", driver.message);
    struct device_checks checks = {0};
    if (!device_checks_run(arena, &driver, &artifacts,
                           option_given(invocation, &option_require_gpu), &checks, &findings,
                           &invocation->error))
        return EXIT_TROUBLE;
    enum grade grade = grade_findings(arena, &criteria, &findings);

    if (option_given(invocation, &option_json)) {
        print_checks_json(invocation, &driver, &checks, &findings);
    } else {
        for (size_t i = 0; i < checks.count; i++)
            print_device_text(arena, i, &checks.items[i]);
        report_findings_text(arena, stdout, &findings);
    }
    for (size_t i = 0; i < checks.count; i++)
        if (checks.items[i].trouble)
            report_note(arena, "%s", checks.items[i].trouble);
    enum exit_code code = first_trouble(&checks) ? EXIT_TROUBLE : exit_code_of(grade);
    if (checks.count || code != EXIT_FINE)
        return code;
    report_note(arena, "skipped: %s", driver.message);
    return EXIT_NO_GPU;
}

const struct command command_verify = {
    .name = "verify",
    .operands = "FILE...",
    .takes_paths = true,
    .summary = "load the artifact, and run the test kernel, on every local GPU",
    .details = "On every local GPU: gives inspect's verdict, has the driver load each fatbin, and\n"
               "launches ArchPolicy's test kernel where a FILE has it. No other code of a FILE is\n"
               "run. Exits with 77 if there is no GPU.\n",
    .examples = "  archpolicy verify build/libkernels.so\n"
                "  archpolicy verify build/libkernels.so --restricted 90a-real --require-gpu\n",
    .options = (const struct option *const[]){&option_require_gpu, &option_restricted, &option_json,
                                              &option_strict, &option_allow, NULL},
    .run = run_verify,
};
