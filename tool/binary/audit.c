#include "binary/audit.h"

#include "model/rules.h"

#include <string.h>

enum { AUDIT_NAMES_SHOWN = 3, AUDIT_GROUPS_SHOWN = 3 };

struct audit {
    struct arena *arena;
    const struct artifact *artifact;
    const struct criteria *criteria;
    struct findings findings;
    struct image_set images; /* of all the fatbins that count */
    int toolkit;
    struct findings advice; /* what `check` says of those images */
};

const char *group_describe(struct arena *arena, const struct group *group, size_t most) {
    struct buffer names = {.arena = arena};
    size_t shown = 0;
    for (size_t i = 0; i < group->names.count && shown < most; i++) {
        if (i && !strcmp(group->names.items[i], group->names.items[i - 1]))
            continue;
        buffer_join(&names, ", ",
                    (most == SIZE_MAX ? text_printable
                                      : text_excerpt)(arena, span_of(group->names.items[i])));
        shown++;
    }
    const char *count = text_format(arena, "%llu fatbin%s", (unsigned long long)group->count,
                                    group->count == 1 ? "" : "s");
    if (!shown)
        return count;
    return text_format(arena, "%s (%s%s)", count, buffer_text(&names),
                       shown < group->count ? ", ..." : "");
}

static void audit_collect_images(struct audit *audit) {
    const struct artifact *artifact = audit->artifact;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        bool counts = group_counts(artifact, group);
        if (!counts && (group->role != ROLE_LEFTOVER || group->content == CONTENT_EMPTY))
            continue;
        struct image_set built = group_built_images(group);
        for (size_t j = 0; j < built.count; j++)
            if (counts || built.items[j].kind == IMAGE_PTX)
                image_set_add(&audit->images, built.items[j]);
        if (group->shape->toolkit > audit->toolkit)
            audit->toolkit = group->shape->toolkit;
    }
}

static const char *audit_fix(const struct audit *audit, enum rule rule) {
    for (size_t i = 0; i < audit->advice.count; i++)
        if (audit->advice.items[i].rule == rule)
            return audit->advice.items[i].fix;
    return NULL;
}

static struct verdict audit_verdict(const struct audit *audit, int capability) {
    return artifact_verdict(audit->artifact, capability, audit->criteria->driver);
}

static const char *audit_why_none(const struct audit *audit, int capability) {
    struct verdict verdict = audit_verdict(audit, capability);
    struct arena *arena = audit->arena;
    if (verdict.status == STATUS_NONE && verdict.reason == REASON_OLD_DRIVER)
        return text_format(arena, "%s needs driver %d, not %d", image_name(verdict.image).text,
                           verdict.driver, audit->criteria->driver);
    struct image_set cubins = {0};
    struct buffer ptx = {.arena = arena};
    for (size_t i = 0; i < audit->images.count; i++) {
        struct image image = audit->images.items[i];
        if (image.kind == IMAGE_CUBIN && !image_runs_on(image, capability))
            image_set_add(&cubins, image);
        if (image.kind != IMAGE_PTX)
            continue;
        static const char *const reach[] = {[VARIANT_PLAIN] = " and later",
                                            [VARIANT_SPECIFIC] = "",
                                            [VARIANT_FAMILY] = "'s family"};
        buffer_join(&ptx, ", and ", image_name(image).text);
        if (image_runs_on(image, capability))
            buffer_add(&ptx, " is in only a part of the code");
        else
            buffer_format(&ptx, " runs only on %s%s",
                          capability_name(capability_of_number(image.number)).text,
                          reach[image.variant]);
    }
    return text_format(
        arena, "%s, and %s%s",
        cubins.count
            ? text_format(arena, "no cubin fits (%s)", image_set_names(arena, &cubins, " "))
            : "its kernels have no cubin",
        ptx.length ? buffer_text(&ptx) : "there is no PTX",
        coverage_is_cautious(&audit->images, capability)
            ? "; whether other 8.x cubins run on it is disputed, so they are not counted"
            : "");
}

static const char *audit_why_partial(const struct audit *audit, int capability) {
    const struct artifact *artifact = audit->artifact;
    struct buffer text = {.arena = audit->arena};
    size_t groups = 0;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_counts(artifact, group) ||
            group_verdict(artifact, group, capability, audit->criteria->driver).status !=
                STATUS_NONE ||
            ++groups > AUDIT_GROUPS_SHOWN)
            continue;
        buffer_join(&text, "; ", group_describe(audit->arena, group, AUDIT_NAMES_SHOWN));
        buffer_format(&text, " with only %s",
                      image_set_names(audit->arena, &group->shape->images, " "));
    }
    if (groups > AUDIT_GROUPS_SHOWN)
        buffer_format(&text, "; and %zu more image set%s, which --details lists",
                      groups - AUDIT_GROUPS_SHOWN, groups - AUDIT_GROUPS_SHOWN == 1 ? "" : "s");
    return buffer_text(&text);
}

/* Kernels for several majors were built from a list, and are not one GPU's special path. */
static bool group_is_portable(const struct artifact *artifact, const struct group *group) {
    const struct image_set *images = &group->shape->images;
    return group_counts(artifact, group) && group->content >= CONTENT_UNREAD && images->count &&
           images->items[0].number / 10 != images->items[images->count - 1].number / 10;
}

static bool shape_has_specific_ptx(const struct shape *shape) {
    for (size_t i = 0; i < shape->images.count; i++)
        if (shape->images.items[i].kind == IMAGE_PTX &&
            shape->images.items[i].variant != VARIANT_PLAIN)
            return true;
    return false;
}

static bool audit_has_portable_kernels(const struct audit *audit, bool with_specific_ptx) {
    for (size_t i = 0; i < audit->artifact->groups.count; i++) {
        const struct group *group = &audit->artifact->groups.items[i];
        if (group_is_portable(audit->artifact, group) &&
            (!with_specific_ptx || shape_has_specific_ptx(group->shape)))
            return true;
    }
    return false;
}

/* What to say of a GPU after its name; NULL if it is not in `status`. */
static const char *audit_explain(const struct audit *audit, int capability, enum status status) {
    struct verdict verdict = audit_verdict(audit, capability);
    /* A few embedded images do not make up for every kernel of a library's own list. */
    bool is_stranded = verdict.status == STATUS_PARTIAL && verdict.reason == REASON_EMBEDDED_FITS &&
                       audit_has_portable_kernels(audit, false);
    if ((is_stranded ? STATUS_NONE : verdict.status) != status ||
        verdict.reason == REASON_RESTRICTED_ONLY)
        return NULL;
    if (is_stranded)
        return text_format(audit->arena, " but images that the library loads by itself: %s",
                           audit_why_none(audit, capability));
    if (status == STATUS_NONE)
        return text_format(audit->arena, ": %s", audit_why_none(audit, capability));
    if (status == STATUS_PARTIAL)
        return audit_why_partial(audit, capability);
    if (status == STATUS_JIT)
        return text_format(audit->arena, "%s (%s)", image_name(verdict.image).text,
                           verdict_remark(audit->arena, verdict));
    return verdict_remark(audit->arena, verdict);
}

/* One finding for all the GPUs of `fleet` that are in `status` for the same reason. */
static void audit_status(struct audit *audit, const struct fleet *fleet, enum status status,
                         enum rule rule, enum severity severity, const char *one,
                         const char *several) {
    const char *reasons[FLEET_LIMIT] = {0};
    for (size_t i = 0; i < fleet->count; i++)
        reasons[i] = audit_explain(audit, fleet->items[i].capability, status);
    for (size_t i = 0; i < fleet->count; i++) {
        const char *reason = reasons[i];
        struct fleet alike = {0};
        for (size_t j = i; reason && j < fleet->count; j++) {
            if (reasons[j] && !strcmp(reasons[j], reason)) {
                fleet_add(&alike, fleet->items[j]);
                reasons[j] = NULL;
            }
        }
        if (reason)
            finding_add(audit->arena, &audit->findings, rule, severity, "%s %s%s",
                        fleet_describe(audit->arena, &alike), alike.count == 1 ? one : several,
                        reason)
                ->fix = audit_fix(audit, rule);
    }
}

/* Without named GPUs, a mix of image sets is one finding; the table has the rest. */
static void audit_default_fleet(struct audit *audit) {
    struct fleet fleet = criteria_fleet(audit->criteria), partial = {0};
    for (size_t i = 0; i < fleet.count; i++)
        if (audit_verdict(audit, fleet.items[i].capability).status == STATUS_PARTIAL)
            fleet_add(&partial, fleet.items[i]);
    if (!partial.count)
        return;
    struct gpu newest = partial.items[partial.count - 1];
    finding_add(audit->arena, &audit->findings, RULE_PARTIAL_COVERAGE, SEVERITY_WARNING,
                "%s has no image in %s%s", gpu_describe(audit->arena, newest),
                audit_why_partial(audit, newest.capability),
                partial.count == 1
                    ? ""
                    : text_format(audit->arena,
                                  "; %zu older GPU%s also partly covered (name one "
                                  "with --gpus to see what it lacks)",
                                  partial.count - 1, partial.count == 2 ? " is" : "s are"));
}

static bool audit_mixes_image_sets(const struct audit *audit) {
    const struct artifact *artifact = audit->artifact;
    const struct image_set *first = NULL;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_counts(artifact, group) || group->content < CONTENT_UNREAD)
            continue;
        if (first && !image_set_equals(first, &group->shape->images))
            return true;
        first = &group->shape->images;
    }
    return false;
}

/* Takes the findings about the list as a whole, where the verdicts bear them out. */
static void audit_take_advice(struct audit *audit) {
    struct fleet fleet = criteria_fleet(audit->criteria);
    enum status future = audit_verdict(audit, CAPABILITY_FUTURE).status;
    bool gap_is_real = true;
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        if (coverage_of(&audit->images, capability, true).status == STATUS_NONE &&
            audit_verdict(audit, capability).status != STATUS_NONE)
            gap_is_real = false;
    }
    for (size_t i = 0; i < audit->advice.count; i++) {
        struct finding finding = audit->advice.items[i];
        if (finding.rule == RULE_SPECIFIC_PTX_TAIL) {
            /* In a mix of image sets, the tail may be that of one GPU's special path. */
            bool is_special =
                audit_mixes_image_sets(audit) && !audit_has_portable_kernels(audit, true);
            if (future == STATUS_PARTIAL || (is_special && future != STATUS_NONE))
                continue;
            if (is_special || future != STATUS_NONE)
                finding.severity = SEVERITY_WARNING;
        } else if (!(finding.rule == RULE_NO_PTX && future == STATUS_NONE) &&
                   !(finding.rule == RULE_GAP && gap_is_real)) {
            continue;
        }
        *PUSH(audit->arena, &audit->findings) = finding;
    }
}

/* One fatbin's PTX must not hide that those built from another list have none for later GPUs. */
static void audit_hidden_tail(struct audit *audit) {
    const struct artifact *artifact = audit->artifact;
    if (audit->criteria->closed ||
        artifact_verdict(artifact, CAPABILITY_FUTURE, 0).status != STATUS_PARTIAL)
        return;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_is_portable(artifact, group) ||
            group_verdict(artifact, group, CAPABILITY_FUTURE, 0).status != STATUS_NONE)
            continue;
        finding_add(audit->arena, &audit->findings,
                    shape_has_specific_ptx(group->shape) ? RULE_SPECIFIC_PTX_TAIL : RULE_NO_PTX,
                    SEVERITY_WARNING,
                    "later GPUs have no image in %s with only %s; that needs plain PTX",
                    group_describe(audit->arena, group, AUDIT_NAMES_SHOWN),
                    image_set_names(audit->arena, &group->shape->images, " "));
        return;
    }
}

static void audit_driver(struct audit *audit) {
    int driver = audit->criteria->driver, needed = 0;
    if (!driver)
        return;
    if (audit->toolkit && driver < driver_for_cubins(audit->toolkit)) {
        finding_add(audit->arena, &audit->findings, RULE_OLD_DRIVER, SEVERITY_ERROR,
                    "driver %d loads no code built by CUDA %d, on any GPU; that needs driver %d",
                    driver, audit->toolkit / 100, driver_for_cubins(audit->toolkit));
        return;
    }
    struct fleet rows = criteria_rows(audit->criteria), lost = {0};
    for (size_t i = 0; i < rows.count; i++) {
        int capability = rows.items[i].capability;
        struct verdict best = artifact_verdict(audit->artifact, capability, 0);
        if (audit_verdict(audit, capability).missing > best.missing) {
            fleet_add(&lost, rows.items[i]);
            needed = best.driver > needed ? best.driver : needed;
        }
    }
    if (lost.count)
        finding_add(audit->arena, &audit->findings, RULE_OLD_DRIVER, SEVERITY_WARNING,
                    "driver %d cannot compile the PTX that would serve %s; that needs driver %d",
                    driver, fleet_describe(audit->arena, &lost), needed);
}

void artifact_audit(struct arena *arena, const struct artifact *artifact,
                    const struct criteria *criteria, struct findings *findings) {
    if (!artifact_has_code(artifact))
        return;
    struct audit audit = {.arena = arena, .artifact = artifact, .criteria = criteria};
    audit_collect_images(&audit);
    if (audit.images.count) {
        struct criteria unbound = *criteria;
        unbound.toolkit = NULL;
        unbound.driver = 0;
        rules_check_images(arena, &audit.images, &unbound, &audit.advice);
    }
    const struct fleet *named = &criteria->named;
    audit_status(&audit, named, STATUS_NONE, RULE_UNCOVERED_GPU, SEVERITY_ERROR, "gets nothing",
                 "get nothing");
    audit_take_advice(&audit);
    audit_hidden_tail(&audit);
    audit_driver(&audit);
    audit_status(&audit, named, STATUS_PARTIAL, RULE_PARTIAL_COVERAGE, SEVERITY_WARNING,
                 "has no image in ", "have no image in ");
    audit_status(&audit, named, STATUS_UNKNOWN, RULE_UNKNOWN_COVERAGE, SEVERITY_WARNING,
                 "may get nothing: ", "may get nothing: ");
    audit_status(&audit, named, STATUS_JIT, RULE_JIT_ONLY, SEVERITY_WARNING, "depends on JIT of ",
                 "depend on JIT of ");
    if (!named->count)
        audit_default_fleet(&audit);
    findings_remove(&audit.findings, &criteria->allowed);
    for (size_t i = 0; i < audit.findings.count; i++) {
        audit.findings.items[i].path = artifact->path;
        *PUSH(arena, findings) = audit.findings.items[i];
    }
}
