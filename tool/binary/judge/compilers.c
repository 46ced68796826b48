#include "binary/judge/compilers.h"

#include "base/path.h"
#include "base/wildcard.h"
#include "model/hardware/drivers.h"
#include "model/rules/wording.h"

#include <string.h>

/* From compute capability 10.0, Triton runs ptxas-blackwell in place of ptxas, if it has both. */
enum { TRITON_BLACKWELL_FROM = 100 };

static bool path_is_like(const char *path, const char *const *patterns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (wildcard_matches(WILDCARDS_WINDOWS, span_of(patterns[i]), span_of(path)))
            return true;
    return false;
}

static bool is_tritons(const struct artifact *file) {
    static const char *const places[] = {"*backends?nvidia?bin?ptxas*",
                                         "*triton?third_party?cuda?bin?ptxas*"};
    return file->compiler.kind == SHIPPED_PTXAS &&
           (path_is_like(file->path, places, COUNT_OF(places)) ||
            (file->distribution && span_is_among(span_of(file->distribution->name), "triton")));
}

static bool is_for_blackwell(const struct artifact *file) {
    struct span name = path_base_name(span_of(file->path));
    return span_take_prefix(&name, "ptxas-blackwell");
}

static bool files_share_folder(const struct artifact *a, const struct artifact *b) {
    return span_same(path_folder(span_of(a->path)), path_folder(span_of(b->path)));
}

static bool compiler_is_used(const struct package *package, const struct artifact *file,
                             int capability) {
    if (!is_tritons(file) || is_for_blackwell(file) == (capability >= TRITON_BLACKWELL_FROM))
        return true;
    for (size_t i = 0; i < package->compilers.count; i++) {
        const struct artifact *other = &package->compilers.items[i];
        if (is_tritons(other) && is_for_blackwell(other) != is_for_blackwell(file) &&
            files_share_folder(file, other))
            return false;
    }
    return true;
}

/* The target that the compiler is asked for at run time. Triton and PyTorch ask for the GPU's own
 * number, and Triton adds the `a`. */
static struct image target_asked(const struct artifact *file, int capability) {
    bool is_specific = is_tritons(file) && capability >= FIRST_SPECIFIC_NUMBER;
    return image_of(IMAGE_CUBIN,
                    capability < TARGET_NUMBER_LIMIT ? capability : TARGET_NUMBER_LIMIT,
                    is_specific ? VARIANT_SPECIFIC : VARIANT_PLAIN);
}

static struct verdict verdict_of_compiler(const struct artifact *file, int capability, int driver) {
    struct shipped_compiler compiler = file->compiler;
    if (file->is_x86_64 && capability_needs_arm(capability))
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_PLATFORM};
    struct verdict verdict = {
        .status = STATUS_UNKNOWN, .cause = CAUSE_COMPILER, .image = target_asked(file, capability)};
    if (compiler_knows(compiler, verdict.image)) {
        struct driver_need need = driver_need_to_run(&(struct shape){.toolkit = compiler.version},
                                                     verdict.image, capability, driver);
        verdict.status = need.unmet ? STATUS_UNKNOWN : STATUS_JIT;
        verdict.cause = need.unmet;
        verdict.driver = need.oldest;
        return verdict;
    }
    /* A compiler that is newer than the table may know a GPU that the table lacks. */
    bool is_newer_than_table =
        compiler.version > toolkit_newest_version() && !compiler_versions_for(verdict.image).first;
    /* Only ptxas can be sure to fail. A caller of NVRTC or nvJitLink may ask for an older target's
     * PTX instead. */
    if (compiler.kind == SHIPPED_PTXAS && !is_newer_than_table &&
        (is_tritons(file) || capability == CAPABILITY_FUTURE ||
         !compiler_has_fallback(compiler, capability)))
        verdict.status = STATUS_NONE;
    return verdict;
}

struct verdict compiler_verdict(const struct package *package, size_t index, int capability,
                                int driver) {
    static const int ranks[] = {[STATUS_NONE] = 0, [STATUS_UNKNOWN] = 1, [STATUS_JIT] = 2};
    const struct artifact *files = package->compilers.items;
    struct verdict verdict = verdict_of_compiler(&files[index], capability, driver);
    bool is_needed = compiler_is_used(package, &files[index], capability);
    for (size_t i = package->next_compiler[index]; i != index && is_needed;
         i = package->next_compiler[i])
        is_needed = ranks[verdict_of_compiler(&files[i], capability, driver).status] <=
                    ranks[verdict.status];
    return is_needed ? verdict : (struct verdict){.status = STATUS_CUBIN};
}

static const struct {
    const char *name, *refusal /* NULL for that of ptxas */, *package;
} compiler_words[] = {
    [SHIPPED_PTXAS] = {"ptxas", NULL, "nvidia-cuda-nvcc"},
    [SHIPPED_NVRTC] = {"NVRTC", "invalid value for --gpu-architecture", "nvidia-cuda-nvrtc"},
    [SHIPPED_NVJITLINK] = {"nvJitLink", NULL, "nvidia-nvjitlink"},
};

/* "CUDA 12.9 or later", for all the named GPUs that use the compiler; NULL if none knows them. */
static const char *versions_needed(struct arena *arena, const struct package *package,
                                   const struct artifact *file, const struct fleet *named) {
    struct lifetime all = {0};
    for (size_t i = 0; i < named->count; i++) {
        struct lifetime own = compiler_versions_for(target_asked(file, named->items[i].capability));
        if (compiler_is_used(package, file, named->items[i].capability) &&
            (!own.first || !lifetime_narrow(&all, own)))
            return NULL;
    }
    /* Triton refuses a ptxas of a major that it does not know, so the nearest is the safest. */
    if (is_tritons(file))
        return text_format(
            arena, "CUDA %s",
            version_name(all.last && all.last < file->compiler.version ? all.last : all.first)
                .text);
    return wording_toolkits(arena, all, file->compiler.version);
}

static const char *compiler_advice(struct arena *arena, const struct package *package,
                                   const struct artifact *file, const struct fleet *named) {
    const char *versions = versions_needed(arena, package, file, named);
    const char *name = compiler_words[file->compiler.kind].name;
    if (!versions)
        return text_format(arena, "no known %s serves all the named GPUs", name);
    if (is_tritons(file))
        return text_format(
            arena, "set %s to the ptxas of %s, or try another release of Triton",
            is_for_blackwell(file) ? "TRITON_PTXAS_BLACKWELL_PATH" : "TRITON_PTXAS_PATH", versions);
    return text_format(
        arena,
        "install the %s of %s (%s on PyPI), with builds for that CUDA of the packages that use it",
        name, versions, compiler_words[file->compiler.kind].package);
}

static void add_compiler_finding(struct arena *arena, const struct artifact *file,
                                 struct verdict verdict, const struct fleet *gpus,
                                 struct findings *findings) {
    struct shipped_compiler compiler = file->compiler;
    const char *who = fleet_describe(arena, gpus), *refusal = compiler_words[compiler.kind].refusal;
    const char *what = text_format(arena, "%s %s", compiler_words[compiler.kind].name,
                                   version_name(compiler.version).text);
    bool is_sure = verdict.status == STATUS_NONE;
    enum severity severity = is_sure ? SEVERITY_ERROR : SEVERITY_WARNING;
    struct lifetime needed = compiler_versions_for(verdict.image);
    struct finding *finding;
    if (verdict.cause == CAUSE_PLATFORM)
        finding = finding_add(arena, findings, RULE_WRONG_PLATFORM, severity,
                              "%s cannot use %s, which is for x86-64; use a build for aarch64", who,
                              what);
    else if (verdict.cause == CAUSE_RETIRED)
        finding = finding_add(arena, findings, RULE_RETIRED_GPU, severity,
                              "the driver no longer supports %s", who);
    else if (verdict.cause != CAUSE_COMPILER)
        finding = finding_add(arena, findings, RULE_OLD_DRIVER, severity,
                              "%s may need driver %d or later for the code that %s compiles", who,
                              verdict.driver, what);
    else
        finding = finding_add(
            arena, findings, RULE_OLD_COMPILER, severity,
            "%s does not know %s, which %s fail with %s\"%s\"; that needs %s", what, who,
            is_sure ? "will" : "may", gpus->count > 1 && !refusal ? "an error like " : "",
            refusal ? refusal
                    : text_format(arena, "Value '%s' is not defined for option 'gpu-name'",
                                  image_name(verdict.image).text),
            needed.first ? wording_toolkits(arena, needed, compiler.version)
                         : "a CUDA that this version does not know");
    finding->path = file->path;
    finding->gpus = memcpy(arena_allocate(arena, 1, sizeof *gpus), gpus, sizeof *gpus);
    finding->cause = verdict.cause;
    finding->driver = verdict.driver;
}

static bool compilers_are_alike(const struct artifact *a, const struct artifact *b) {
    return a->compiler.kind == b->compiler.kind && a->compiler.version == b->compiler.version &&
           files_share_folder(a, b) && !is_tritons(a);
}

static void check_compiler(struct arena *arena, const struct package *package, size_t index,
                           const struct criteria *criteria, struct findings *findings) {
    const struct artifact *file = &package->compilers.items[index];
    const struct fleet *named = &criteria->named;
    struct verdict verdicts[FLEET_LIMIT];
    for (size_t i = 0; i < named->count; i++)
        verdicts[i] =
            compiler_verdict(package, index, named->items[i].capability, criteria->driver);
    /* Neighbouring GPUs with the same verdict share one finding. It is worded for the GPU that
     * needs the newest toolkit. */
    for (size_t first = 0, end; first < named->count; first = end) {
        struct fleet alike = {0};
        for (end = first; end < named->count && verdicts[end].status == verdicts[first].status &&
                          verdicts[end].cause == verdicts[first].cause;
             end++)
            fleet_add(&alike, named->items[end]);
        if (!verdicts[first].cause)
            continue;
        struct verdict verdict = verdicts[first];
        for (size_t i = first; i < end; i++)
            if (compiler_versions_for(verdicts[i].image).first >=
                compiler_versions_for(verdict.image).first)
                verdict = verdicts[i];
        add_compiler_finding(arena, file, verdict, &alike, findings);
        struct finding *finding = &findings->items[findings->count - 1];
        if (finding->rule == RULE_OLD_COMPILER)
            finding->advice = finding->for_user = compiler_advice(arena, package, file, named);
    }
}

void compilers_check(struct arena *arena, const struct package *package,
                     const struct criteria *criteria, struct findings *findings) {
    const struct artifact *files = package->compilers.items;
    for (size_t i = 0; i < package->compilers.count; i++)
        if (!i || !compilers_are_alike(&files[i - 1], &files[i])) /* skips libnvrtc.alt.so */
            check_compiler(arena, package, i, criteria, findings);
}

bool path_is_compat_driver(const char *path) {
    static const char *const places[] = {"compat/*", "*/compat/*", "*!compat/*", "*cuda-compat/*"};
    return compiler_of_name(path).kind == SHIPPED_DRIVER &&
           path_is_like(path, places, COUNT_OF(places));
}

void compat_driver_note(struct arena *arena, const char *path, struct findings *findings) {
    if (!path_is_compat_driver(path))
        return;
    int driver = compiler_of_name(path).version;
    struct finding *finding =
        finding_add(arena, findings, RULE_OLD_DRIVER, SEVERITY_NOTE,
                    "this is driver %d for forward compatibility: on a data-centre GPU it can run "
                    "code that needs up to %d over an older driver, but not on a GeForce",
                    driver, driver);
    finding->path = path;
    finding->driver = driver;
    finding->advice = text_format(
        arena,
        "it counts only if its folder is first in LD_LIBRARY_PATH; --driver %d judges that case",
        driver);
}
