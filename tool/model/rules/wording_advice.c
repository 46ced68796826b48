/* What someone can do who only uses a package, and so has no list to change. */
#include "model/rules/wording.h"

static const char *advise_uncovered(struct arena *arena, const struct artifact *artifact,
                                    const struct finding *finding, const struct fleet *named,
                                    const char *name) {
    if (finding->cause == CAUSE_PTX_DRIVER)
        return text_format(arena, "update the driver to %d or later", finding->driver);
    if (finding->cause == CAUSE_JETPACK || finding->cause == CAUSE_JETPACK_UNKNOWN)
        return text_format(arena, "use JetPack 7.2 or later, or a build of %s for Jetson", name);
    int toolkit = artifact_toolkit(artifact);
    struct lifetime all = {0}, own;
    for (size_t i = 0; i < named->count; i++)
        if (gpu_lifetime(named->items[i].capability, &own) && !lifetime_narrow(&all, own))
            return text_format(
                arena, "no CUDA builds for all the named GPUs, so they need different builds of %s",
                name);
    const char *which =
        toolkit && !lifetime_has(all, toolkit)
            ? text_format(arena, "a build for %s", wording_toolkits(arena, all, toolkit))
            : "another release";
    return text_format(arena, "try %s of %s, or build it from source; a new driver does not help",
                       which, name);
}

const char *wording_advice(struct arena *arena, const struct artifact *artifact,
                           const struct finding *finding, const struct fleet *named,
                           const char *name) {
    if (finding->severity != SEVERITY_ERROR)
        return NULL;
    switch (finding->cause == CAUSE_DROPPED ? RULE_LINK_MISMATCH : finding->rule) {
    case RULE_UNCOVERED_GPU:
        return advise_uncovered(arena, artifact, finding, named, name);
    case RULE_OLD_DRIVER:
        for (size_t i = 0; i < named->count; i++) {
            int last = driver_last_for_gpu(named->items[i].capability);
            if (last && last < finding->driver)
                return text_format(arena, "driver %d drops %s, so keep an older one there",
                                   finding->driver, gpu_describe(arena, named->items[i]));
        }
        return text_format(
            arena, "update the driver to %d or later%s", finding->driver,
            finding->cause == CAUSE_GPU_DRIVER
                ? ""
                : text_format(arena, ", or try a build of %s for an older CUDA", name));
    case RULE_WRONG_PLATFORM:
        return text_format(arena, "install the aarch64 build of %s", name);
    case RULE_SPECIFIC_PTX_TAIL:
    case RULE_LINK_MISMATCH:
    case RULE_MISSING_LINK:
    case RULE_BAD_PTX:
        return text_format(arena, "only a new build of %s can fix this; tell its maintainers",
                           name);
    default:
        return NULL;
    }
}
