#include "verify/device_check.h"

#include "base/system.h"
#include "binary/judge/package_rules.h"
#include "model/hardware/drivers.h"
#include "verify/driver_errors.h"
#include "verify/kernel_lookup.h"
#include "verify/test_kernel.h"

#include <string.h>

/* What the driver has made of one file. */
struct file_outcome {
    /* Counts of fatbins: predicted to load, and failed; predicted not to load, and loaded;
     * predicted not to load, and failed or were not tried. */
    uint64_t failures, unexpected_loads, confirmed_gaps;
    struct kernel_lookup kernels;
    bool has_compiled;
};

struct device_job {
    struct arena *arena;
    const struct verification *verification;
    const struct driver *driver;
    struct device_check *check;
    struct findings *findings;
    const char *gpu; /* described */
    struct criteria criteria;
    bool has_ended;         /* no call on this GPU would tell anything */
    uint64_t progress_due;  /* when the next line is */
    uint64_t test_fatbins;  /* those loaded that have the test kernel and no other */
    struct table disproved; /* paths of the files that loaded all that the model ruled out */
    const struct artifact *artifact;
    struct file_outcome file;
};

enum { FAILURES_NAMED = 5 }; /* a library's thousand fatbins tend to fail for one reason */
enum { PROGRESS_MILLISECONDS = 10000 };

struct driver device_check_open_driver(struct arena *arena, struct strings *ignored) {
    static const char *const variables[] = {"CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT",
                                            "CUDA_DISABLE_PTX_JIT", "CUDA_DISABLE_JIT"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = environment_get(arena, variables[i]);
        if (value && strcmp(value, "0") != 0)
            *PUSH(arena, ignored) = variables[i];
        environment_set(variables[i], NULL);
    }
    environment_set("CUDA_MODULE_LOADING", "EAGER");
    return driver_open(arena);
}

static void device_check_report(const struct device_job *job, enum rule rule, const char *what) {
    struct finding *finding = finding_add(
        job->arena, job->findings, rule,
        rule == RULE_MODEL_MISMATCH ? SEVERITY_WARNING : SEVERITY_ERROR, "%s %s", job->gpu, what);
    finding->path = job->artifact->path;
    if (job->artifact->is_loose && rule == RULE_LOAD_FAILED)
        finding->guess = "its package may link or change it before use; --exclude leaves it out";
}

static const char *fatbin_describe(struct arena *arena, const struct fatbin *fatbin) {
    return text_format(
        arena, "the fatbin at offset %llu (%s%s%s)", (unsigned long long)fatbin->offset,
        text_excerpt(arena, span_of(fatbin->name ? fatbin->name : "")), fatbin->name ? ": " : "",
        image_set_names(arena, &fatbin->shape->images, " "));
}

/* If the error is the machine's fault and not a file's, records it, ends the work on this GPU and
 * returns true. If `otherwise` is not NULL, any error counts, with those words. */
static bool record_machine_error(struct device_job *job, int code, const char *otherwise) {
    const char *machine_error = driver_error_of_machine(code);
    machine_error = machine_error ? machine_error : otherwise;
    if (machine_error)
        job->check->machine_error =
            text_format(job->arena, "%s %s (%s), so nothing is known about the files on it",
                        job->gpu, machine_error, driver_error_text(job->arena, job->driver, code));
    job->has_ended |= machine_error != NULL;
    return machine_error != NULL;
}

/* Says whether the module has the test kernel. */
static bool launch_if_present(struct device_job *job, const struct fatbin *fatbin, void *module,
                              bool predicted) {
    struct arena *arena = job->arena;
    int capability = job->check->device.gpu.capability;
    void *function = NULL;
    struct kernel_run run = {
        .code = job->driver->call.get_function(&function, module, TEST_KERNEL_NAME)};
    if (run.code == DRIVER_NOT_FOUND)
        return false;
    if (!run.code)
        run = test_kernel_run(&job->driver->call, function);
    if (run.code && !record_machine_error(job, run.code, NULL)) {
        job->has_ended = driver_error_is_sticky(run.code);
        device_check_report(
            job, RULE_LOAD_FAILED,
            text_format(
                arena, "could not run the test kernel in %s (%s)%s", fatbin_describe(arena, fatbin),
                driver_error_text(arena, job->driver, run.code),
                job->has_ended
                    ? "; the driver repeats this error from here on, so the rest is not tested"
                    : ""));
    }
    if (run.code)
        return true;
    job->check->launched++;
    if (!run.correct) {
        device_check_report(job, RULE_WRONG_RESULT,
                            text_format(arena, "got a wrong result from the test kernel in %s",
                                        fatbin_describe(arena, fatbin)));
        return true;
    }
    image_set_add(&job->check->targets, run.target);
    /* A cubin may have been compiled from the PTX of an older target, and then reports that. */
    if (predicted && !image_runs_on(image_as(run.target, IMAGE_PTX), capability))
        device_check_report(
            job, RULE_MODEL_MISMATCH,
            text_format(arena, "ran code for %s from %s, which ArchPolicy had ruled out",
                        target_name(run.target).text, fatbin_describe(arena, fatbin)));
    return true;
}

/* Returns the code of a driver call that failed, or 0. */
static int use_module(struct device_job *job, const struct fatbin *fatbin, struct view bytes,
                      struct coverage coverage, void *module) {
    struct kernel_lookup *kernels = &job->file.kernels;
    bool predicted = coverage.status != STATUS_NONE;
    uint64_t before = kernels->resolved;
    int code = predicted ? kernels_look_up(job->arena, &job->driver->call, module, bytes,
                                           coverage.image, kernels)
                         : 0;
    if (code)
        return code;
    job->check->loaded++;
    if (!predicted && ++job->file.unexpected_loads <= FAILURES_NAMED)
        device_check_report(job, RULE_MODEL_MISMATCH,
                            text_format(job->arena, "loaded %s, which ArchPolicy had ruled out",
                                        fatbin_describe(job->arena, fatbin)));
    if (launch_if_present(job, fatbin, module, predicted) && kernels->resolved - before <= 1)
        job->test_fatbins++;
    return 0;
}

/* A fatbin with no predicted image is offered to the driver too, to catch the model being wrong. */
static void try_fatbin(struct device_job *job, const struct fatbin *fatbin, struct view bytes,
                       struct coverage coverage) {
    void *module = NULL;
    int code = job->driver->call.load_module(&module, bytes.data);
    if (!code) {
        code = use_module(job, fatbin, bytes, coverage, module);
        job->driver->call.unload_module(module);
    }
    if (!code)
        return;
    if (record_machine_error(job, code, driver_error_is_sticky(code) ? "has failed" : NULL)) {
        job->check->not_tested++;
    } else if (coverage.status == STATUS_NONE) {
        job->file.confirmed_gaps++;
    } else if (++job->file.failures <= FAILURES_NAMED) {
        device_check_report(
            job, RULE_LOAD_FAILED,
            text_format(job->arena, "could not load %s (%s)%s", fatbin_describe(job->arena, fatbin),
                        driver_error_text(job->arena, job->driver, code),
                        driver_error_explained(job->arena, job->driver, fatbin->shape, code)));
    }
}

/* Prints whole lines and no progress bar, since a GPU job is usually watched in a CI log. */
static void tell_progress(struct device_job *job, size_t index, bool compiles) {
    bool is_first_compile = compiles && !job->file.has_compiled && !job->artifact->is_loose;
    job->file.has_compiled |= compiles;
    if (!is_first_compile && system_milliseconds() < job->progress_due)
        return;
    job->progress_due = system_milliseconds() + PROGRESS_MILLISECONDS;
    job->verification->progress(text_format(
        job->arena, "%s: %s fatbin %zu of %zu in %s", job->gpu,
        compiles ? "compiling the PTX of" : "loading", index + 1, job->artifact->fatbins.count,
        text_printable(job->arena, span_of(job->artifact->path))));
}

static bool try_fatbins(struct device_job *job, bool is_passed_over, struct error *error) {
    const struct artifact *artifact = job->artifact;
    int capability = job->check->device.gpu.capability;
    for (size_t i = 0; i < artifact->fatbins.count; i++) {
        const struct fatbin *fatbin = &artifact->fatbins.items[i];
        const struct group *group = artifact_group_of(artifact, fatbin);
        bool loadable = fatbin->role == ROLE_ORDINARY || fatbin->role == ROLE_DEVICE_LINK;
        struct verdict verdict = group_verdict(artifact, group, capability, job->criteria.driver);
        /* Predict from the images alone. Whether this driver accepts them is what the load finds
         * out. */
        struct coverage coverage = coverage_of(&fatbin->shape->images, capability, true);
        if (verdict.status != STATUS_NONE && image_set_has(&fatbin->shape->images, verdict.image))
            coverage = (struct coverage){verdict.status, verdict.image};
        bool predicted = coverage.status != STATUS_NONE;
        if (fatbin->content == CONTENT_EMPTY ||
            (!predicted && (group->restricted || artifact->is_loose)))
            continue;
        if (!loadable || is_passed_over || job->has_ended ||
            (!predicted && verdict.status != STATUS_NONE)) {
            job->check->not_tested++;
            job->file.confirmed_gaps +=
                verdict.status == STATUS_NONE && group_counts(artifact, group);
            continue;
        }
        tell_progress(job, i, coverage.status == STATUS_JIT);
        struct arena scratch = {0};
        void *bytes = arena_allocate(&scratch, (size_t)fatbin->size + 1, 1); /* PTX needs a NUL */
        bool ok = code_store_fetch(job->verification->store, artifact, fatbin, bytes, error);
        if (ok)
            try_fatbin(job, fatbin, (struct view){bytes, (size_t)fatbin->size}, coverage);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    return true;
}

static void report_kernel_faults(const struct device_job *job, enum rule rule, const char *before,
                                 struct kernel_faults faults, const char *after) {
    if (faults.count)
        device_check_report(job, rule,
                            text_format(job->arena, "%s %s %s: %s%s", before,
                                        text_counted(job->arena, faults.count, "kernel"), after,
                                        faults.count > 1 ? "the first is " : "", faults.first));
}

static bool try_artifact(struct device_job *job, const struct artifact *artifact,
                         bool is_passed_over, struct error *error) {
    const struct file_outcome *file = &job->file;
    job->artifact = artifact;
    job->file = (struct file_outcome){0};
    bool ok = try_fatbins(job, is_passed_over, error);
    job->check->kernels += file->kernels.resolved;
    job->check->unlisted += file->kernels.unlisted;
    if (file->unexpected_loads && !file->confirmed_gaps)
        table_mark(job->arena, &job->disproved, 0, span_of(artifact->path));
    if (file->failures > FAILURES_NAMED)
        device_check_report(job, RULE_LOAD_FAILED,
                            text_format(job->arena, "could not load %llu more fatbins",
                                        (unsigned long long)file->failures - FAILURES_NAMED));
    report_kernel_faults(job, RULE_LOAD_FAILED, "could not find", file->kernels.lost,
                         "that its image has");
    report_kernel_faults(job, RULE_MODEL_MISMATCH, "gives", file->kernels.other_limit,
                         "another block limit than ArchPolicy does");
    return ok;
}

/* An alternative that the GPU would not use is skipped, unless it has a cubin for the GPU. */
static bool try_packages(struct device_job *job, struct error *error) {
    const struct inspection *inspection = job->verification->inspection;
    bool ok = true;
    for (size_t i = 0; ok && i < inspection->packages.count; i++) {
        const struct package *package = &inspection->packages.items[i];
        const struct file_use *uses = package_file_uses(
            job->arena, package, job->check->device.gpu.capability, driver_branch(job->driver));
        for (size_t j = 0; ok && j < package->artifacts.count; j++)
            ok = try_artifact(
                job, &package->artifacts.items[j],
                uses[j].kind == USE_PASSED_OVER && uses[j].verdict.status != STATUS_CUBIN, error);
    }
    /* A package merges its loose images into one artifact without bytes, so they are loaded from
     * the files here. */
    for (size_t i = 0; ok && i < inspection->files.count; i++)
        if (inspection->files.items[i].is_loose)
            ok = try_artifact(job, &inspection->files.items[i], false, error);
    return ok;
}

/* What goes wrong here cannot be the fault of a file. */
static void try_builtin_kernel(struct device_job *job) {
    struct kernel_run run = builtin_kernel_run(&job->driver->call);
    job->check->ran_builtin = !run.code && run.correct;
    if (run.code && !driver_error_is_lack_of_jit(run.code)) {
        record_machine_error(job, run.code, "cannot run ArchPolicy's built-in kernel");
    } else if (!run.code && !run.correct) {
        job->check->machine_error = text_format(job->arena,
                                                "%s got a wrong result from ArchPolicy's built-in "
                                                "kernel, so nothing is known about the files on it",
                                                job->gpu);
        job->has_ended = true;
    }
}

/* Adds the findings of inspect for this GPU. A gap is dropped if the driver loaded all that the
 * model ruled out in that file, since the model is wrong there. */
static void add_verdict(const struct device_job *job) {
    struct findings all = {0};
    packages_check(job->arena, &job->verification->inspection->packages, &job->criteria, &all);
    for (size_t i = 0; i < all.count; i++) {
        const struct finding *finding = &all.items[i];
        bool is_gap = finding->rule == RULE_UNCOVERED_GPU || finding->rule == RULE_PARTIAL_COVERAGE;
        if (!is_gap || !finding->path || !table_find(&job->disproved, 0, span_of(finding->path)))
            *PUSH(job->arena, job->findings) = *finding;
    }
}

/* Adds nothing-tested if the GPU loaded nothing. The test kernel alone does not count when there
 * are other inputs, since it proves nothing about them. */
static void check_something_was_tested(const struct device_job *job) {
    const struct device_check *check = job->check;
    bool has_others =
        check->not_tested || job->verification->inspection->inputs.count > check->loaded;
    if (check->machine_error || check->loaded > job->test_fatbins ||
        (check->loaded && !has_others) || job->has_ended)
        return;
    finding_add(job->arena, job->findings, RULE_NOTHING_TESTED, SEVERITY_ERROR,
                "%s loaded nothing%s, so nothing is proved for it%s", job->gpu,
                check->loaded ? " but the test kernel" : "",
                check->not_tested ? "; for -rdc code, verify the file that links it" : "");
}

static bool device_check_run(struct arena *arena, const struct verification *verification,
                             struct device_check *check, struct error *error) {
    const struct driver *driver = verification->driver;
    struct device_job job = {.arena = arena,
                             .verification = verification,
                             .driver = driver,
                             .check = check,
                             .findings = &verification->inspection->findings,
                             .gpu = gpu_describe(arena, check->device.gpu),
                             .criteria = {.named = {1, {check->device.gpu}}, .closed = true},
                             .progress_due = system_milliseconds() + PROGRESS_MILLISECONDS};
    /* The loads show what the driver accepts, so its version is left out of the criteria. Orin is
     * the exception: there the driver's version decides which images fit. */
    if (check->device.gpu.capability == CAPABILITY_ORIN)
        job.criteria.driver = driver_for_jit(driver->version);
    void *context = NULL;
    int code = driver->call.retain_context(&context, check->device.handle);
    bool retained = code == 0;
    code = code ? code : driver->call.set_context(context);
    if (code)
        record_machine_error(&job, code, "cannot be used");
    else
        try_builtin_kernel(&job);
    bool ok = try_packages(&job, error);
    if (retained) {
        driver->call.set_context(NULL);
        driver->call.release_context(check->device.handle);
    }
    add_verdict(&job);
    check_something_was_tested(&job);
    return ok;
}

bool device_checks_run(struct arena *arena, const struct verification *verification,
                       struct device_checks *checks, struct error *error) {
    const struct driver *driver = verification->driver;
    for (size_t i = 0; i < driver->devices.count; i++) {
        struct device_check *check = PUSH(arena, checks);
        check->device = driver->devices.items[i];
        if (!device_check_run(arena, verification, check, error))
            return false;
    }
    if (!checks->count && verification->requires_gpu)
        finding_add(arena, &verification->inspection->findings, RULE_NOTHING_TESTED, SEVERITY_ERROR,
                    "a GPU is required, but %s", driver->message);
    return true;
}
