#include "binary/judge/package_rules.h"

#include "binary/judge/stubs.h"
#include "model/rules/rules.h"
#include "model/rules/wording.h"

enum { EARLIER_CHECKS_KEPT = 32 };

/* The objects of a build are mostly alike, and finding a fix is slow. */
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

static void check_alone(struct package_check *job, const struct artifact *artifact) {
    for (size_t i = 0; i < job->checks && i < EARLIER_CHECKS_KEPT; i++) {
        if (!artifacts_are_twins(job->earlier[i].artifact, artifact))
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

static void note_side_library(const struct package_check *job, const struct artifact *artifact,
                              const struct fleet *gpus) {
    struct fleet *named = arena_allocate(job->arena, 1, sizeof *named);
    for (size_t i = 0; i < gpus->count; i++)
        if (fleet_has(&job->criteria->named, gpus->items[i].capability))
            fleet_add(named, gpus->items[i]);
    if (!named->count)
        return;
    struct image_set images = artifact_images(artifact);
    struct finding *finding =
        finding_add(job->arena, job->findings, RULE_PARTIAL_COVERAGE, SEVERITY_WARNING,
                    "%s cannot use this library, which has only %s; the package's main library "
                    "covers %s",
                    fleet_describe(job->arena, named), image_set_names(job->arena, &images, " "),
                    named->count == 1 ? "it" : "them");
    finding->path = artifact->path;
    finding->gpus = named;
    finding->cause = CAUSE_SIDE_LIBRARY;
}

static void check_package(struct package_check *job, const struct package *package) {
    struct arena scratch = {0};
    struct fleet fleet = criteria_rows(job->criteria);
    const struct share *shares[FLEET_LIMIT];
    fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    if (package->artifacts.count == 1)
        fleet.count = 0;
    for (size_t i = 0; i < fleet.count; i++)
        shares[i] =
            package_shares(&scratch, package, fleet.items[i].capability, job->criteria->driver);
    for (size_t i = 0; i < package->artifacts.count; i++) {
        const struct artifact *artifact = &package->artifacts.items[i];
        struct fleet excused, for_others;
        excused.count = for_others.count = 0;
        for (size_t j = 0; j < fleet.count; j++) {
            if (shares[j][i].part == PART_PASSED_OVER || shares[j][i].part == PART_FOR_OTHERS)
                fleet_add(&excused, fleet.items[j]);
            if (shares[j][i].part == PART_FOR_OTHERS)
                fleet_add(&for_others, fleet.items[j]);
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
        note_side_library(job, artifact, &for_others);
        if (artifact->knows_kernels && !criteria->context.inapplicable.has[RULE_STUB_KERNEL])
            stubs_check(job->arena, artifact, criteria, job->findings);
        for (size_t j = first; j < job->findings->count; j++) {
            struct finding *finding = &job->findings->items[j];
            finding->for_user = package->is_distribution
                                    ? wording_advice(job->arena, artifact, finding, package->name)
                                    : NULL;
            finding->is_in_distribution = package->is_distribution;
        }
    }
    arena_free(&scratch);
}

void packages_check(struct arena *arena, const struct packages *packages,
                    const struct criteria *criteria, struct findings *findings) {
    struct package_check job = {.arena = arena, .criteria = criteria, .findings = findings};
    for (size_t i = 0; i < packages->count; i++)
        check_package(&job, &packages->items[i]);
}
