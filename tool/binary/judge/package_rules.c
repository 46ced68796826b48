#include "binary/judge/package_rules.h"

#include "binary/judge/compilers.h"
#include "binary/judge/kernel_rules.h"
#include "model/rules/rules.h"
#include "model/rules/wording.h"

enum { EARLIER_CHECKS_KEPT = 32 };

/* A file that was checked before. Most objects of a build have the same images, and working out a
 * fix is slow, so their findings are copied. */
struct earlier_check {
    const struct artifact *artifact;
    size_t first, end; /* of its findings */
};

struct package_check {
    struct arena *arena;
    const struct criteria *criteria;
    struct findings *findings;
    struct earlier_check earlier[EARLIER_CHECKS_KEPT];
    size_t checks;
};

/* Whether the findings for an artifact of one group may name the size of its PTX. */
static bool tells_ptx_size(const struct artifact *artifact) {
    const struct tallies *tallies = &artifact->groups.items->tallies;
    for (size_t i = 0; i < tallies->count; i++)
        if (tallies->items[i].image.kind == IMAGE_PTX &&
            tallies->items[i].unpacked_bytes >= NOTABLE_PTX)
            return true;
    return false;
}

/* Checks a file for all GPUs, or copies the findings of an equal file. */
static void check_alone(struct package_check *job, const struct artifact *artifact) {
    for (size_t i = 0; i < job->checks && i < EARLIER_CHECKS_KEPT; i++) {
        if (!artifacts_are_twins(job->earlier[i].artifact, artifact) ||
            tells_ptx_size(job->earlier[i].artifact) || tells_ptx_size(artifact))
            continue;
        for (size_t j = job->earlier[i].first; j < job->earlier[i].end; j++) {
            struct finding copy = job->findings->items[j];
            copy.path = artifact->path;
            *PUSH(job->arena, job->findings) = copy;
        }
        return;
    }
    size_t first = job->findings->count;
    rules_check_artifact(job->arena, artifact, job->criteria, job->findings);
    job->earlier[job->checks++ % EARLIER_CHECKS_KEPT] =
        (struct earlier_check){artifact, first, job->findings->count};
}

/* Reports a library that has nothing for these GPUs, where the guess is that they do not need
 * it. */
static void add_unneeded_library(const struct package_check *job, const struct artifact *artifact,
                                 const struct fleet *gpus, bool is_profiler) {
    struct arena *arena = job->arena;
    struct fleet *named = arena_allocate(arena, 1, sizeof *named);
    for (size_t i = 0; i < gpus->count; i++)
        if (fleet_has(&job->criteria->named, gpus->items[i].capability))
            fleet_add(named, gpus->items[i]);
    if (!named->count)
        return;
    struct image_set images = artifact_images(artifact);
    struct finding *finding =
        finding_add(arena, job->findings, RULE_PARTIAL_COVERAGE, SEVERITY_ERROR,
                    "%s cannot use this library, which has only %s", fleet_describe(arena, named),
                    images.count ? image_set_names(arena, &images, " ") : "images for other GPUs");
    finding->path = artifact->path;
    finding->gpus = named;
    finding->cause = CAUSE_SIDE_LIBRARY;
    finding->guess =
        is_profiler
            ? "it is named like NVIDIA's profiler; --exclude leaves it out"
            : "it looks like an addition for other GPUs; if so, declare it with --restricted";
}

/* Host code reaches its data by signed 32-bit offsets, and the fatbins lie between the two. So a
 * link fails near 2 GiB of fatbins. */
static void check_link_limit(const struct package_check *job, const struct artifact *artifact) {
    const uint64_t limit = (uint64_t)1 << 31;
    uint64_t bytes = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].role != ROLE_EMBEDDED)
            bytes += tallies_bytes(&artifact->groups.items[i].tallies);
    if (artifact->is_loose || bytes < limit / 4 * 3)
        return;
    struct finding *finding =
        finding_add(job->arena, job->findings, RULE_LINK_LIMIT, SEVERITY_WARNING,
                    "the GPU code takes %s, and near 2 GiB (%s) a link fails with \"relocation "
                    "truncated to fit\"",
                    wording_bytes(job->arena, bytes), wording_bytes(job->arena, limit));
    finding->path = artifact->path;
    finding->advice = "compress it with -Xfatbin=-compress-all, or split the library; archpolicy "
                      "size shows what each target takes";
}

/* Whether the rules skip this file for the GPU, because the package's other files decide. */
static bool file_is_excused(struct file_use use, const struct artifact *artifact) {
    return use.kind == USE_PASSED_OVER || use.kind == USE_FOR_OTHERS || use.kind == USE_PROFILER ||
           (artifact->is_loose && use.verdict.cause == CAUSE_EMBEDDED_FITS);
}

static void check_package(struct package_check *job, const struct package *package) {
    struct arena scratch = {0};
    struct fleet fleet = criteria_rows(job->criteria);
    const struct file_use *uses[FLEET_LIMIT];
    fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    if (package->artifacts.count + package->compilers.count == 1)
        fleet.count = 0;
    for (size_t i = 0; i < fleet.count; i++)
        uses[i] =
            package_file_uses(&scratch, package, fleet.items[i].capability, job->criteria->driver);
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *artifact = &package->artifacts.items[i];
        struct fleet excused, unneeded;
        bool is_profiler = false;
        excused.count = unneeded.count = 0;
        for (size_t j = 0; j < fleet.count; j++) {
            struct file_use use = uses[j][i];
            is_profiler |= use.kind == USE_PROFILER;
            if (file_is_excused(use, artifact))
                fleet_add(&excused, fleet.items[j]);
            if (use.kind == USE_FOR_OTHERS ||
                (use.kind == USE_PROFILER && use.verdict.status <= STATUS_PARTIAL))
                fleet_add(&unneeded, fleet.items[j]);
        }
        size_t first = job->findings->count;
        struct criteria own;
        const struct criteria *criteria = job->criteria;
        if (excused.count) {
            own = *criteria;
            own.excused = &excused;
            criteria = &own;
            rules_check_artifact(job->arena, artifact, criteria, job->findings);
        } else {
            check_alone(job, artifact);
        }
        add_unneeded_library(job, artifact, &unneeded, is_profiler);
        check_link_limit(job, artifact);
        if (artifact->knows_kernels && !criteria->context.inapplicable.has[RULE_STUB_KERNEL])
            kernels_check(job->arena, artifact, criteria, job->findings);
        for (size_t j = first; j < job->findings->count; j++) {
            struct finding *finding = &job->findings->items[j];
            finding->for_user =
                package->is_distribution
                    ? wording_advice(job->arena, artifact, finding, &criteria->named, package->name)
                    : NULL;
        }
    }
    arena_free(&scratch);
}

void packages_check(struct arena *arena, const struct packages *packages,
                    const struct criteria *criteria, struct findings *findings) {
    struct package_check job = {.arena = arena, .criteria = criteria, .findings = findings};
    for (size_t i = 0; i < packages->count; i++) {
        size_t first = findings->count;
        compilers_check(arena, &packages->items[i], criteria, findings);
        check_package(&job, &packages->items[i]);
        for (size_t j = first; j < findings->count; j++) {
            findings->items[j].is_in_distribution = packages->items[i].is_distribution;
            findings->items[j].package = i + 1;
        }
    }
}
