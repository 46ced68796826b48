/* The words for code that was built for a GPU, and is of no use to it. */
#include "model/rules/wording.h"
#include "model/verdict/device_link.h"

static const char *say_dropped(struct arena *arena, const struct artifact *artifact,
                               int capability) {
    struct buffer inputs = {.arena = arena};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (link_dropped_group(artifact, group, capability))
            buffer_join(&inputs, "; ",
                        text_format(arena, "%s with only %s",
                                    group_describe(arena, group, WORDING_NAMES_SHOWN),
                                    image_set_names(arena, &group->shape->images, " ")));
    }
    return text_format(arena, "a cubin from which the device link left out %s",
                       buffer_text(&inputs));
}

static const char *say_bad_ptx(struct arena *arena, const struct artifact *artifact,
                               struct image ptx, int capability) {
    const struct group *group = artifact->groups.items;
    while (!shape_refuses_ptx(group->shape, ptx, capability))
        group++;
    const struct ptx_faults *faults = &group->shape->faults;
    const char *why = "a call of cudaDeviceSynchronize, which is refused from 9.0 on";
    if (image_set_has(&faults->refused, ptx)) {
        const struct feature *feature = instruction_feature(faults->instruction);
        why = text_format(
            arena, "%s, which needs %s", instruction_describe(arena, faults->instruction),
            feature_in_target(feature, ptx)
                ? text_format(arena, "CUDA %s or later", version_name(feature->first_toolkit).text)
                : feature_describe_targets(arena, feature));
    }
    return text_format(arena, "PTX that does not compile: in %s, %s has %s",
                       group_describe(arena, group, WORDING_NAMES_SHOWN), image_name(ptx).text,
                       why);
}

const char *wording_broken_build(struct arena *arena, const struct artifact *artifact,
                                 struct verdict verdict, int capability) {
    return verdict.cause == CAUSE_DROPPED ? say_dropped(arena, artifact, capability)
                                          : say_bad_ptx(arena, artifact, verdict.image, capability);
}

const char *wording_build_advice(const struct finding *finding) {
    if (finding->rule == RULE_MISSING_LINK)
        return "link with nvcc, or add the object that nvcc -dlink makes; in CMake, set "
               "CUDA_RESOLVE_DEVICE_SYMBOLS";
    if (finding->rule == RULE_BAD_PTX)
        return "put that code under #if __CUDA_ARCH__, or build its source without this PTX";
    return finding->cause == CAUSE_DROPPED
               ? "build those sources for every target of the link; if they are meant for other "
                 "GPUs, give --restricted"
               : NULL;
}
