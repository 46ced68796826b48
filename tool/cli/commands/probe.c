#include "cli/commands/probe.h"

#include "cli/options/options.h"
#include "cli/output/report.h"
#include "probe/driver.h"
#include "probe/nvcc.h"

static void print_probe_json(const struct invocation *invocation, const struct nvcc *nvcc,
                             const struct driver *driver) {
    struct emitter json = report_json_begin(invocation, &(struct findings){0});
    if (nvcc->path) {
        emit_object(&json, "nvcc");
        emit_string(&json, "path", nvcc->path);
        emit_string(&json, "version", version_name(nvcc->toolkit.version).text);
        emit_object_end(&json);
    } else {
        emit_string(&json, "nvcc", NULL);
    }
    report_targets_json(&json, &nvcc->toolkit.targets);

    emit_object(&json, "driver");
    emit_string(&json, "state", driver_state_name(driver->state));
    emit_string(&json, "message", driver->message);
    emit_string(&json, "cuda", driver->version ? version_name(driver->version).text : NULL);
    emit_object_end(&json);
    emit_array(&json, "devices");
    for (size_t i = 0; i < driver->devices.count; i++) {
        struct gpu gpu = driver->devices.items[i].gpu;
        emit_object(&json, NULL);
        emit_string(&json, "name", gpu.name);
        emit_string(&json, "cc", capability_name(gpu.capability).text);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
}

static void print_probe_text(struct arena *arena, const struct nvcc *nvcc,
                             const struct driver *driver) {
    if (nvcc->path) {
        printf("nvcc     CUDA %s, %s\ntargets ", version_name(nvcc->toolkit.version).text,
               text_printable(arena, span_of(nvcc->path)));
        for (size_t i = 0; i < nvcc->toolkit.targets.count; i++)
            printf(" %s", target_name(nvcc->toolkit.targets.items[i]).text);
        putchar('\n');
    } else {
        puts("nvcc     not found in $CUDACXX, on PATH or under $CUDA_PATH");
    }
    printf("driver   %s\n", text_printable(arena, span_of(driver->message)));
    for (size_t i = 0; i < driver->devices.count; i++)
        printf("GPU %-4zu %s\n", i, gpu_describe(arena, driver->devices.items[i].gpu));
}

static enum exit_code run_probe(struct invocation *invocation) {
    if (invocation->operands.count)
        return TROUBLE(invocation, "probe takes no operand; name a compiler with --nvcc");
    const char *path = option_value(invocation, &option_nvcc);
    path = path ? path : nvcc_find(invocation->arena);
    struct nvcc nvcc = {0};
    if (path &&
        !nvcc_ask(invocation->arena, path, NVCC_TARGETS_AND_VERSION, &nvcc, &invocation->error))
        return EXIT_TROUBLE;
    struct driver driver = driver_open(invocation->arena);
    if (option_given(invocation, &option_json))
        print_probe_json(invocation, &nvcc, &driver);
    else
        print_probe_text(invocation->arena, &nvcc, &driver);
    return EXIT_FINE;
}

const struct command command_probe = {
    .name = "probe",
    .operands = "",
    .summary = "nvcc, its targets, the driver and the local GPUs",
    .details = "Shows the nvcc that CMake would find, the targets that it builds, the driver and\n"
               "the local GPUs. Having none of them is an answer, and exits with 0.\n",
    .examples = "  archpolicy probe\n"
                "  archpolicy probe --nvcc /opt/cuda-12.8/bin/nvcc --json\n",
    .options = (const struct option *const[]){&option_nvcc, &option_json, NULL},
    .run = run_probe,
};
