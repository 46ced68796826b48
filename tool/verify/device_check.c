#include "verify/device_check.h"

#include "base/file.h"
#include "base/system.h"
#include "model/hardware/drivers.h"
#include "model/rules/rules.h"
#include "model/verdict/verdict.h"
#include "verify/driver_errors.h"
#include "verify/test_kernel.h"

struct device_job {
    struct arena *arena;
    const struct driver *driver;
    const struct artifact *artifact;
    struct device_check *check;
    struct findings *findings;
    const char *gpu; /* described */
    struct criteria criteria;
    bool has_ended; /* no call on this GPU would tell anything */
    /* Of this artifact's fatbins: those that should load and do not, those that should not and do,
     * and those that should not and are not known to. */
    uint64_t failures, surprises, confirmed_gaps;
};

enum { FAILURES_NAMED = 5 }; /* a library's thousand fatbins tend to fail for one reason */

struct driver device_check_open_driver(struct arena *arena) {
    environment_set("CUDA_MODULE_LOADING", "EAGER");
    return driver_open(arena);
}

static void device_check_report(const struct device_job *job, enum rule rule, const char *what) {
    finding_add(job->arena, job->findings, rule,
                rule == RULE_MODEL_MISMATCH ? SEVERITY_WARNING : SEVERITY_ERROR, "%s %s", job->gpu,
                what)
        ->path = job->artifact ? job->artifact->path : NULL;
}

static const char *fatbin_describe(struct arena *arena, const struct fatbin *fatbin) {
    return text_format(
        arena, "the fatbin at offset %llu (%s%s%s)", (unsigned long long)fatbin->offset,
        text_excerpt(arena, span_of(fatbin->name ? fatbin->name : "")), fatbin->name ? ": " : "",
        image_set_names(arena, &fatbin->shape->images, " "));
}

/* Ends the work on this GPU if the error is the machine's, and says whether it is. */
static bool take_trouble(struct device_job *job, int code, const char *otherwise) {
    const char *trouble = driver_error_of_machine(code);
    trouble = trouble ? trouble : otherwise;
    if (trouble)
        job->check->trouble =
            text_format(job->arena, "%s %s (%s), so nothing is known about the files on it",
                        job->gpu, trouble, driver_error_text(job->arena, job->driver, code));
    job->has_ended |= trouble != NULL;
    return trouble != NULL;
}

static void launch_if_present(struct device_job *job, const struct fatbin *fatbin, void *module,
                              bool predicted) {
    struct arena *arena = job->arena;
    int capability = job->check->device.gpu.capability;
    void *function = NULL;
    struct kernel_run run = {
        .code = job->driver->call.get_function(&function, module, TEST_KERNEL_NAME)};
    if (run.code == DRIVER_NOT_FOUND)
        return;
    if (!run.code)
        run = test_kernel_run(&job->driver->call, function);
    if (run.code && !take_trouble(job, run.code, NULL)) {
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
        return;
    job->check->launched++;
    if (!run.correct) {
        device_check_report(job, RULE_WRONG_RESULT,
                            text_format(arena, "got a wrong result from the test kernel in %s",
                                        fatbin_describe(arena, fatbin)));
        return;
    }
    image_set_add(&job->check->targets, run.target);
    /* A cubin may have been compiled from the PTX of an older target, and then reports that. */
    if (predicted && !image_runs_on(image_as(run.target, IMAGE_PTX), capability))
        device_check_report(
            job, RULE_MODEL_MISMATCH,
            text_format(arena, "ran code for %s from %s, which ArchPolicy had ruled out",
                        target_name(run.target).text, fatbin_describe(arena, fatbin)));
}

/* A fatbin with no predicted image is offered to the driver too, to catch the model being wrong. */
static void try_fatbin(struct device_job *job, const struct fatbin *fatbin, const void *bytes,
                       bool predicted) {
    void *module = NULL;
    int code = job->driver->call.load_module(&module, bytes);
    if (!code) {
        job->check->loaded++;
        if (!predicted && ++job->surprises <= FAILURES_NAMED)
            device_check_report(job, RULE_MODEL_MISMATCH,
                                text_format(job->arena, "loaded %s, which ArchPolicy had ruled out",
                                            fatbin_describe(job->arena, fatbin)));
        launch_if_present(job, fatbin, module, predicted);
        job->driver->call.unload_module(module);
    } else if (take_trouble(job, code, driver_error_is_sticky(code) ? "has failed" : NULL)) {
        job->check->not_tested++;
    } else if (!predicted) {
        job->confirmed_gaps++;
    } else if (++job->failures <= FAILURES_NAMED) {
        device_check_report(
            job, RULE_LOAD_FAILED,
            text_format(job->arena, "could not load %s (%s)%s", fatbin_describe(job->arena, fatbin),
                        driver_error_text(job->arena, job->driver, code),
                        driver_error_explained(job->arena, job->driver, fatbin->shape, code)));
    }
}

static bool try_fatbins(struct device_job *job, const struct file *file, struct error *error) {
    int capability = job->check->device.gpu.capability;
    for (size_t i = 0; i < job->artifact->fatbins.count; i++) {
        const struct fatbin *fatbin = &job->artifact->fatbins.items[i];
        const struct group *group = artifact_group_of(job->artifact, fatbin);
        bool loadable = fatbin->role == ROLE_ORDINARY || fatbin->role == ROLE_DEVICE_LINK;
        struct verdict verdict =
            group_verdict(job->artifact, group, capability, job->criteria.driver);
        bool predicted =
            verdict.status != STATUS_NONE && image_set_has(&fatbin->shape->images, verdict.image);
        /* Whether it has the image is one thing, and whether this driver takes it another. */
        predicted |= coverage_of(&fatbin->shape->images, capability, true).status != STATUS_NONE;
        if (fatbin->content == CONTENT_EMPTY || (group->restricted && !predicted))
            continue;
        if (!loadable || job->has_ended || (!predicted && verdict.status != STATUS_NONE)) {
            job->check->not_tested++;
            job->confirmed_gaps +=
                verdict.status == STATUS_NONE && group_counts(job->artifact, group);
            continue;
        }
        struct arena scratch = {0};
        void *bytes = arena_allocate(&scratch, (size_t)fatbin->size + 1, 1); /* PTX needs a NUL */
        bool ok = file_read_at(file, fatbin->offset, bytes, (size_t)fatbin->size, error);
        if (ok)
            try_fatbin(job, fatbin, bytes, predicted);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    return true;
}

static bool try_artifact(struct device_job *job, struct error *error) {
    struct file file;
    if (!file_open(job->artifact->path, &file, error))
        return false;
    job->failures = job->surprises = job->confirmed_gaps = 0;
    bool ok = try_fatbins(job, &file, error);
    file_close(&file);
    /* Where the driver has taken all that the model ruled out, it is the model that is wrong. */
    struct criteria criteria = job->criteria;
    bool *inapplicable = criteria.context.inapplicable.has;
    inapplicable[RULE_UNCOVERED_GPU] = inapplicable[RULE_PARTIAL_COVERAGE] =
        job->surprises && !job->confirmed_gaps;
    rules_check_artifact(job->arena, job->artifact, &criteria, job->findings);
    if (job->failures > FAILURES_NAMED)
        device_check_report(job, RULE_LOAD_FAILED,
                            text_format(job->arena, "could not load %llu more fatbins",
                                        (unsigned long long)job->failures - FAILURES_NAMED));
    return ok;
}

static bool device_check_run(struct arena *arena, const struct driver *driver,
                             const struct artifacts *artifacts, struct device_check *check,
                             struct findings *findings, struct error *error) {
    struct device_job job = {.arena = arena,
                             .driver = driver,
                             .check = check,
                             .findings = findings,
                             .gpu = gpu_describe(arena, check->device.gpu),
                             .criteria = {.named = {1, {check->device.gpu}}, .closed = true}};
    /* The driver answers for itself, but for Orin it decides what the images promise. */
    if (check->device.gpu.capability == CAPABILITY_ORIN)
        job.criteria.driver = driver_for_jit(driver->version);
    void *context = NULL;
    int code = driver->call.retain_context(&context, check->device.handle);
    bool retained = code == 0, ok = true;
    code = code ? code : driver->call.set_context(context);
    if (code)
        take_trouble(&job, code, "cannot be used");
    for (size_t i = 0; ok && i < artifacts->count; i++) {
        job.artifact = &artifacts->items[i];
        ok = try_artifact(&job, error);
    }
    if (retained) {
        driver->call.set_context(NULL);
        driver->call.release_context(check->device.handle);
    }
    return ok;
}

bool device_checks_run(struct arena *arena, const struct driver *driver,
                       const struct artifacts *artifacts, bool requires_gpu,
                       struct device_checks *checks, struct findings *findings,
                       struct error *error) {
    for (size_t i = 0; i < driver->devices.count; i++) {
        struct device_check *check = PUSH(arena, checks);
        check->device = driver->devices.items[i];
        if (!device_check_run(arena, driver, artifacts, check, findings, error))
            return false;
        if (!check->loaded && !check->trouble)
            finding_add(arena, findings, RULE_NOTHING_TESTED, SEVERITY_ERROR,
                        "%s loaded nothing, so nothing is proved for it%s",
                        gpu_describe(arena, check->device.gpu),
                        check->not_tested ? "; verify the file that links this code" : "");
    }
    if (!checks->count && requires_gpu)
        finding_add(arena, findings, RULE_NOTHING_TESTED, SEVERITY_ERROR,
                    "a GPU is required, but %s", driver->message);
    return true;
}
