#include "binary/judge/suspect_kernels.h"

#include "binary/judge/guesses.h"
#include "model/verdict/device_link.h"

#include <string.h>

/* Most stubs are never launched on that GPU, so only two kinds are suspect. One is a kernel that is
 * real in no image. The other is real in an image for an older GPU, while this GPU falls back to
 * one where it is a stub: a B200 runs compute_80, and only sm_90a has the kernel's body. */
static bool stub_is_suspect(const struct image_set *images, struct suspect *suspect) {
    const char *states = suspect->kernel->states;
    int capability = suspect->gpu.capability;
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (states[i] == KERNEL_REAL && image.number >= suspect->image.number &&
            capability_of_number(image.number) <= capability &&
            capability_of_number(suspect->image.number) != capability)
            suspect->better = image;
    }
    if (strchr(states, KERNEL_REAL) || strchr(states, KERNEL_UNKNOWN))
        return suspect->better.number;
    suspect->guess = guess_stub_is_meant(suspect->kernel, suspect->state, capability);
    return true;
}

/* Fills in the rule, and what goes with it. */
static bool kernel_is_suspect(const struct image_set *images, size_t used,
                              struct suspect *suspect) {
    const struct kernel *kernel = suspect->kernel;
    if (kernel_state_is_stub(suspect->state)) {
        suspect->rule = RULE_STUB_KERNEL;
        return stub_is_suspect(images, suspect);
    }
    const char *real = strchr(kernel->states, KERNEL_REAL);
    bool is_absent = suspect->state == KERNEL_ABSENT && real;
    size_t better =
        is_absent ? (size_t)(real - kernel->states) : kernel_larger_block(kernel, images, used);
    if (better == SIZE_MAX)
        return false;
    suspect->rule = is_absent ? RULE_ABSENT_KERNEL : RULE_SMALLER_BLOCK;
    suspect->better = images->items[better];
    suspect->guess = is_absent ? guess_absence_is_meant(kernel) : NULL;
    return true;
}

static bool link_dropped_any(const struct artifact *artifact, int capability) {
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (link_dropped_group(artifact, &artifact->groups.items[i], capability))
            return true;
    return false;
}

void suspects_find(struct arena *arena, const struct artifact *artifact, struct gpu gpu, int driver,
                   struct suspects *suspects) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        const struct image_set *images = &group->shape->images;
        size_t used = group->kernels.count
                          ? group_image_for(artifact, group, gpu.capability, driver)
                          : SIZE_MAX;
        /* If a device link dropped this GPU's code, another finding already explains the absent
         * kernels. */
        bool is_explained =
            group_may_be_link(artifact, group) && link_dropped_any(artifact, gpu.capability);
        for (size_t j = 0; used != SIZE_MAX && j < group->kernels.count; j++) {
            const struct kernel *kernel = &group->kernels.items[j];
            struct suspect suspect = {.kernel = kernel,
                                      .state = (enum kernel_state)kernel->states[used],
                                      .image = images->items[used],
                                      .gpu = gpu};
            if (kernel_is_suspect(images, used, &suspect) &&
                !(is_explained && suspect.rule == RULE_ABSENT_KERNEL))
                *PUSH(arena, suspects) = suspect;
        }
    }
}

struct kernel_counts artifact_kernel_counts(const struct artifact *artifact, int capability,
                                            int driver) {
    struct kernel_counts counts = {0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        size_t image =
            group->kernels.count ? group_image_for(artifact, group, capability, driver) : SIZE_MAX;
        for (size_t j = 0; image != SIZE_MAX && j < group->kernels.count; j++) {
            enum kernel_state state = (enum kernel_state)group->kernels.items[j].states[image];
            counts.all += state != KERNEL_ABSENT;
            counts.stubs += kernel_state_is_stub(state);
            counts.unknown += state == KERNEL_UNKNOWN;
        }
    }
    struct arena scratch = {0};
    struct suspects suspects = {0};
    if (counts.stubs)
        suspects_find(&scratch, artifact, (struct gpu){capability, NULL}, driver, &suspects);
    for (size_t i = 0; i < suspects.count; i++)
        counts.suspect_stubs +=
            suspects.items[i].rule == RULE_STUB_KERNEL && !suspects.items[i].guess;
    arena_free(&scratch);
    return counts;
}

struct kernel_counts artifacts_kernel_counts(const struct artifacts *artifacts, int capability,
                                             int driver) {
    struct kernel_counts sum = {0};
    for (size_t i = 0; i < artifacts->count; i++) {
        struct kernel_counts counts =
            artifact_kernel_counts(&artifacts->items[i], capability, driver);
        sum = (struct kernel_counts){sum.all + counts.all, sum.stubs + counts.stubs,
                                     sum.unknown + counts.unknown,
                                     sum.suspect_stubs + counts.suspect_stubs};
    }
    return sum;
}
