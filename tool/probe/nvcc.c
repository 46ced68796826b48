#include "probe/nvcc.h"

#include "base/file.h"
#include "base/system.h"

const char *nvcc_find(struct arena *arena) {
    const char *chosen = environment_get(arena, "CUDACXX");
    if (chosen) {
        /* CMake lets flags follow the compiler. */
        struct span value = span_of(chosen);
        return file_kind(chosen) != FILE_MISSING
                   ? chosen
                   : span_copy(arena, span_slice(value, 0, span_find(value, " -")));
    }
    const char *found = program_find(arena, "nvcc"), *root = environment_get(arena, "CUDA_PATH");
    return found || !root ? found : program_find(arena, text_format(arena, "%s/bin/nvcc", root));
}

/* nvcc answers in milliseconds; the limit allows for a cold network disk or a virus scanner. */
static int nvcc_timeout(struct arena *arena) {
    const char *setting = environment_get(arena, "ARCHPOLICY_NVCC_TIMEOUT");
    struct span digits = span_of(setting ? setting : "");
    int seconds = 0;
    return span_take_number(&digits, &seconds) && seconds > 0 && seconds < 86400 ? seconds : 8;
}

static bool ask_for(struct arena *arena, const char *path, const char *flag, struct span *answer,
                    struct error *error) {
    struct process_result result;
    if (!process_run(arena, (const char *[]){path, flag, NULL}, nvcc_timeout(arena), &result,
                     error))
        return false;
    *answer = result.output;
    struct span complaint = span_trim(result.errors, WHITESPACE);
    return result.exit_code == 0 ||
           FAIL(error, "%s %s failed with exit code %d%s%s", path, flag, result.exit_code,
                complaint.length ? ": " : "", text_excerpt(arena, complaint));
}

/* Only the allowed values of --gpu-architecture are true: the rest of the help names targets that
 * are gone, and --list-gpu-code leaves out every a and f target. */
static void read_targets(struct span help, struct image_set *targets) {
    span_skip_past(&help, "\n--gpu-architecture");
    struct span values = span_slice(help, 0, span_find(help, "\n--")), word;
    span_skip_past(&values, "Allowed values");
    while (span_take_word(&values, WHITESPACE "',.", &word)) {
        struct image image;
        if (image_parse(word, &image) && image.kind == IMAGE_CUBIN)
            image_set_add(targets, image);
    }
}

static bool ask_version(struct arena *arena, struct nvcc *nvcc, struct error *error) {
    struct span answer, release;
    if (!ask_for(arena, nvcc->path, "--version", &answer, error))
        return false;
    span_skip_past(&answer, "Cuda compilation tools, release ");
    return (span_take_word(&answer, "," WHITESPACE, &release) &&
            version_parse(release, &nvcc->toolkit.version)) ||
           FAIL(error, "%s is not nvcc: its --version names no CUDA release", nvcc->path);
}

bool nvcc_ask(struct arena *arena, const char *name, enum nvcc_question question, struct nvcc *nvcc,
              struct error *error) {
    *nvcc = (struct nvcc){.path = program_find(arena, name)};
    if (!nvcc->path)
        return FAIL(error, "cannot run the compiler '%s': %s", name,
                    file_kind(name) == FILE_MISSING ? "not found" : "not an executable file");
    /* nvcc adds these to every command line, and a build's flags can break --help. */
    environment_set("NVCC_PREPEND_FLAGS", NULL);
    environment_set("NVCC_APPEND_FLAGS", NULL);

    struct span help;
    if (!ask_for(arena, nvcc->path, "--help", &help, error))
        return false;
    read_targets(help, &nvcc->toolkit.targets);
    bool has_targets = nvcc->toolkit.targets.count > 0;
    if ((question == NVCC_TARGETS_AND_VERSION || !has_targets) && !ask_version(arena, nvcc, error))
        return false;
    return has_targets ||
           FAIL(error, "%s --help lists no targets; name its version with --cuda instead",
                nvcc->path);
}
