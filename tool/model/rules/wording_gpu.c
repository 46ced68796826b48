/* The words for what one GPU gets, and why. */
#include "model/hardware/drivers.h"
#include "model/list/policy.h"
#include "model/rules/wording.h"

enum { WORDING_GROUPS_SHOWN = 3 };

static const char *other_8x_hint(const struct subject *subject, int capability) {
    if (!coverage_has_only_other_8x(&subject->list->images, capability))
        return "";
    return capability == CAPABILITY_ORIN
               ? "; Orin takes sm_80 and sm_86 only from JetPack 7.2 (CUDA 13.2, driver 595)"
               : "; no other 8.x cubin is known to run on 8.8";
}

const char *wording_hints(struct arena *arena, const struct subject *subject,
                          const struct criteria *criteria, const struct fleet *gpus) {
    const char *hint = "";
    for (size_t i = 0; i < gpus->count && !*hint; i++)
        hint = other_8x_hint(subject, gpus->items[i].capability);
    const struct toolkit *toolkit = subject->is_built ? NULL : criteria->toolkit;
    int capability = gpus->items[0].capability;
    struct lifetime lifetime;
    if (!toolkit || toolkit_number_for(toolkit, capability) || !gpu_lifetime(capability, &lifetime))
        return hint;
    return text_format(arena, "%s; a cubin for %s %s", hint, capability_name(capability).text,
                       wording_compiler_needed(arena, lifetime, toolkit));
}

/* "no cubin fits (sm_80 sm_90a), and compute_90a runs only on 9.0" */
static const char *why_no_image(struct arena *arena, const struct image_set *images,
                                int capability) {
    static const char *const reach[] = {
        [VARIANT_PLAIN] = " and later", [VARIANT_SPECIFIC] = "", [VARIANT_FAMILY] = "'s family"};
    struct image_set cubins = {0};
    struct buffer ptx = {.arena = arena};
    bool has_plain = false;
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (image.kind == IMAGE_CUBIN && !image_runs_on(image, capability))
            image_set_add(&cubins, image);
        /* If the lowest plain PTX is too new for the GPU, so are the later ones. */
        if (image.kind != IMAGE_PTX || has_plain)
            continue;
        has_plain = image.variant == VARIANT_PLAIN;
        buffer_join(&ptx, ", and ", image_name(image).text);
        if (image_runs_on(image, capability))
            buffer_add(&ptx, " is in only a part of the code");
        else
            buffer_format(&ptx, " runs only on %s%s",
                          capability_name(capability_of_number(image.number)).text,
                          reach[image.variant]);
    }
    return text_format(arena, "%s, and %s",
                       cubins.count ? text_format(arena, "no cubin fits (%s)",
                                                  image_set_names(arena, &cubins, " "))
                                    : "there is no cubin",
                       ptx.length ? buffer_text(&ptx) : "there is no PTX");
}

/* The largest groups that have nothing for the GPU. */
static const char *missing_groups(struct arena *arena, const struct artifact *artifact,
                                  int capability, int driver) {
    const struct group *largest[WORDING_GROUPS_SHOWN + 1] = {0};
    size_t groups = 0;
    struct verdict verdict = artifact_verdict(artifact, capability, driver);
    struct code_balance balance = code_balance_of(artifact, capability);
    bool has_gap = verdict.for_others < verdict.missing;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_counts(artifact, group) ||
            group_verdict(artifact, group, capability, driver).status != STATUS_NONE ||
            group_is_passed_over(artifact, group, capability, driver) ||
            (has_gap && group_is_for_others(artifact, group, &balance, driver)))
            continue;
        size_t at = groups < WORDING_GROUPS_SHOWN ? groups : WORDING_GROUPS_SHOWN;
        for (; at > 0 && largest[at - 1]->count < group->count; at--)
            largest[at] = largest[at - 1];
        largest[at] = group;
        groups++;
    }
    struct buffer text = {.arena = arena};
    for (size_t i = 0; i < groups && i < WORDING_GROUPS_SHOWN; i++) {
        buffer_join(&text, "; ", group_describe(arena, largest[i], WORDING_NAMES_SHOWN));
        const struct shape *shape = largest[i]->shape;
        if (shape->images.count)
            buffer_format(&text, " with only %s", image_set_names(arena, &shape->images, " "));
        if (shape->is_tile)
            buffer_add(&text, shape->images.count
                                  ? ", for tile kernels"
                                  : " for tile kernels, which nvcc builds only from sm_80");
    }
    if (groups > WORDING_GROUPS_SHOWN)
        buffer_format(&text, "; and %s, which --details lists",
                      text_counted(arena, groups - WORDING_GROUPS_SHOWN, "more image set"));
    if (has_gap && verdict.for_others)
        buffer_format(&text, " (%llu more look meant for other generations)",
                      (unsigned long long)verdict.for_others);
    return buffer_text(&text);
}

static const char *say_uncovered(struct arena *arena, const struct subject *subject,
                                 const struct criteria *criteria, int capability,
                                 struct verdict verdict) {
    if (criteria->context.extent == EXTENT_TARGETS)
        return text_format(arena, "no code: the lowest target is %s",
                           target_name(subject->list->images.items[0]).text);
    if (verdict.cause == CAUSE_MISLABELLED || verdict.cause == CAUSE_EMBEDDED_ONLY)
        return text_format(
            arena, "no code: %s",
            verdict.cause == CAUSE_MISLABELLED
                ? "the PTX that it would use is labelled for it, but written for another GPU "
                  "(CUDA_ERROR_INVALID_PTX)"
                : "there is only PTX for later GPUs, which the file loads by itself");
    if (verdict.status == STATUS_PARTIAL && verdict.cause != CAUSE_EMBEDDED_FITS)
        return text_format(arena, "no code from %s",
                           missing_groups(arena, subject->artifact, capability, criteria->driver));
    if (verdict.cause == CAUSE_PTX_DRIVER)
        return text_format(arena, "no code: %s needs driver %d, not %d",
                           image_name(verdict.image).text, verdict.driver, criteria->driver);
    if (verdict.cause == CAUSE_NO_DRIVER)
        return text_format(arena, "no code: %s needs driver %d, and the GPU's last is %d",
                           image_name(verdict.image).text, verdict.driver,
                           driver_last_for_gpu(capability));
    return text_format(arena, "no code%s: %s",
                       verdict.cause == CAUSE_EMBEDDED_FITS
                           ? " but images that the library loads by itself"
                       : verdict.cause == CAUSE_JETPACK_UNKNOWN ? " on an older JetPack"
                                                                : "",
                       why_no_image(arena, &subject->list->images, capability));
}

static const char *jit_driver(struct arena *arena, int driver) {
    return driver ? text_format(arena, "driver %d or later", driver)
                  : "a driver as new as the toolkit";
}

static const char *say_newer(struct arena *arena, const struct toolkit *toolkit, int capability) {
    struct image best = {0};
    int driver = driver_for_jit(toolkit->version), own = driver_first_for_gpu(capability);
    return text_format(arena, "newer than %sCUDA %s, which can give it only %s",
                       toolkit->is_clang ? "clang with " : "", version_name(toolkit->version).text,
                       policy_best_plain(toolkit, IMAGE_CUBIN, capability, &best)
                           ? image_name(best).text
                           : text_format(arena, "PTX, for the JIT of %s",
                                         jit_driver(arena, own > driver ? own : driver)));
}

static const char *fatbins_by_jit(struct arena *arena, struct verdict verdict) {
    if (verdict.by_jit == verdict.fatbins)
        return NULL;
    return text_format(arena, "for %llu of %llu fatbins", (unsigned long long)verdict.by_jit,
                       (unsigned long long)verdict.fatbins);
}

const char *wording_for_gpu(struct arena *arena, const struct subject *subject,
                            const struct criteria *criteria, enum rule rule, struct gpu gpu) {
    int capability = gpu.capability;
    struct verdict verdict = artifact_verdict(subject->artifact, capability, criteria->driver);
    const char *hints = wording_hints(arena, subject, criteria, &(struct fleet){1, {gpu}});
    const char *how_many = fatbins_by_jit(arena, verdict);
    if (cause_is_broken_build(verdict.cause))
        return wording_broken_build(arena, subject->artifact, verdict, capability);
    switch (rule) {
    case RULE_UNCOVERED_GPU:
        return text_format(arena, "%s%s",
                           say_uncovered(arena, subject, criteria, capability, verdict), hints);
    case RULE_WRONG_PLATFORM:
        return "only with Arm CPUs, and this file is for x86-64; use a build for aarch64";
    case RULE_OLD_DRIVER:
        return text_format(
            arena, "driver %d or later%s, not %d", verdict.driver,
            verdict.cause == CAUSE_ZSTD_DRIVER ? " for images that are compressed with zstd" : "",
            criteria->driver);
    case RULE_RETIRED_GPU:
        return text_format(arena, "driver %d or earlier, its last; driver %d does not support it",
                           driver_last_for_gpu(capability), criteria->driver);
    case RULE_PARTIAL_COVERAGE:
        return text_format(arena, "no image in %s",
                           missing_groups(arena, subject->artifact, capability, criteria->driver));
    case RULE_NEWER_GPU:
        return text_format(arena, "%s%s", say_newer(arena, criteria->toolkit, capability), hints);
    case RULE_JIT_ONLY: {
        uint64_t ptx = artifact_ptx_bytes(subject->artifact, capability, criteria->driver);
        return text_format(
            arena, "only through JIT of %s%s%s, which slows the first start%s and needs %s%s",
            image_name(verdict.image).text, how_many ? " " : "", how_many ? how_many : "",
            ptx >= NOTABLE_PTX ? text_format(arena, " (%s)", wording_jit_cost(arena, ptx)) : "",
            jit_driver(arena, verdict.driver), other_8x_hint(subject, capability));
    }
    default:
        return text_format(arena, "get no code: %s", wording_remark(arena, verdict, capability));
    }
}

const char *wording_remark(struct arena *arena, struct verdict verdict, int capability) {
    static const char *const remarks[CAUSE_COUNT] = {
        [CAUSE_UNKNOWN_ENTRY] = "an entry is of a kind that this version does not know",
        [CAUSE_UNRESOLVED] = "the flags do not tell which images are built",
        [CAUSE_LINK_DECIDES] = "the device link decides",
        [CAUSE_EMBEDDED_FITS] = "only images that the library loads by itself fit",
        [CAUSE_EMBEDDED_ONLY] = "the library loads its images by itself, and none fits",
        [CAUSE_RESTRICTED_ONLY] = "there are only restricted kernels",
        [CAUSE_NO_LINK] = "the file does not load",
        [CAUSE_DROPPED] = "the device link left out an object",
        [CAUSE_BAD_PTX] = "its PTX does not compile",
        [CAUSE_PLATFORM] = "needs a build for aarch64",
        [CAUSE_MISLABELLED] = "the PTX that is labelled for it is for another GPU",
        [CAUSE_JETPACK] = "other 8.x cubins need JetPack 7.2 (driver 595)",
        [CAUSE_JETPACK_UNKNOWN] = "other 8.x cubins need JetPack 7.2 (driver 595)",
    };
    if (verdict.status == STATUS_PARTIAL && verdict.cause != CAUSE_EMBEDDED_FITS &&
        !cause_is_broken_build(verdict.cause))
        return text_format(arena, "no image in %llu of %llu fatbins%s",
                           (unsigned long long)verdict.missing, (unsigned long long)verdict.fatbins,
                           verdict.cause == CAUSE_FOR_OTHERS ? ", all for other generations"
                           : verdict.for_others
                               ? text_format(arena, ", %llu of them for other generations",
                                             (unsigned long long)verdict.for_others)
                               : "");
    if (verdict.status == STATUS_JIT)
        return fatbins_by_jit(arena, verdict);
    if (verdict.cause == CAUSE_RETIRED)
        return text_format(arena, "its last driver is %d", driver_last_for_gpu(capability));
    if (verdict.status == STATUS_NONE && verdict.driver && !remarks[verdict.cause])
        return text_format(
            arena, "%s needs driver %d%s", image_name(verdict.image).text, verdict.driver,
            verdict.cause == CAUSE_NO_DRIVER ? ", which no longer supports the GPU" : "");
    return remarks[verdict.cause];
}
