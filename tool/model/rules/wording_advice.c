/* What someone can do who only uses a package, and so has no list to change. */
#include "model/rules/wording.h"

static const char *advise_uncovered(struct arena *arena, const struct artifact *artifact,
                                    const struct finding *finding, const char *name) {
    if (finding->cause == CAUSE_PTX_DRIVER)
        return text_format(arena, "update the driver to %d or later", finding->driver);
    if (finding->cause == CAUSE_JETPACK || finding->cause == CAUSE_JETPACK_UNKNOWN)
        return text_format(arena, "use JetPack 7.2 or later, or a build of %s for Jetson", name);
    int capability = finding->gpus->items[0].capability, toolkit = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].shape->toolkit > toolkit)
            toolkit = artifact->groups.items[i].shape->toolkit;
    struct lifetime lifetime;
    const char *which = "another release";
    if (gpu_lifetime(capability, &lifetime) && toolkit && toolkit < lifetime.first)
        which =
            text_format(arena, "a build for CUDA %s or later", version_name(lifetime.first).text);
    else if (gpu_lifetime(capability, &lifetime) && lifetime.last && toolkit > lifetime.last)
        which =
            text_format(arena, "a build for CUDA %s or earlier", version_name(lifetime.last).text);
    return text_format(arena, "try %s of %s, or build it from source; a new driver does not help",
                       which, name);
}

const char *wording_advice(struct arena *arena, const struct artifact *artifact,
                           const struct finding *finding, const char *name) {
    if (finding->severity != SEVERITY_ERROR)
        return NULL;
    switch (finding->rule) {
    case RULE_UNCOVERED_GPU:
        return advise_uncovered(arena, artifact, finding, name);
    case RULE_OLD_DRIVER:
        return text_format(
            arena, "update the driver to %d or later%s", finding->driver,
            finding->cause == CAUSE_GPU_DRIVER
                ? ""
                : text_format(arena, ", or try a build of %s for an older CUDA", name));
    case RULE_WRONG_PLATFORM:
        return text_format(arena, "install the aarch64 build of %s", name);
    case RULE_SPECIFIC_PTX_TAIL:
    case RULE_LINK_MISMATCH:
        return text_format(arena, "only a new build of %s can mend this; tell its maintainers",
                           name);
    default:
        return NULL;
    }
}
