#include "binary/judge/inspection.h"

#include "base/path.h"
#include "binary/judge/compilers.h"
#include "binary/judge/package_rules.h"

/* Whether the input, or a file within it, could not be read. */
static bool input_is_unread(struct arena *arena, const struct findings *findings,
                            const char *path) {
    struct span stem = span_of(path);
    span_take_suffix(&stem, "/");
    const char *input = span_copy(arena, stem);
    for (size_t i = 0; i < findings->count; i++) {
        struct span rest = span_of(findings->items[i].path ? findings->items[i].path : "");
        if (findings->items[i].rule == RULE_UNREAD_FILE && span_take_prefix(&rest, input) &&
            (!rest.length || is_one_of(rest.data[0], "/!")))
            return true;
    }
    return false;
}

static void note_odd_compiler(struct arena *arena, const struct artifact *file,
                              struct findings *findings) {
    if (file->compiler.kind)
        compat_driver_note(arena, file->path, findings);
    if (!file->compiler.kind || file->compiler.version)
        return;
    struct finding *finding = finding_add(
        arena, findings, RULE_UNREAD_FILE, SEVERITY_WARNING,
        "it is named like a compiler but does not tell its version, so it was not judged");
    finding->path = file->path;
    if (span_equals(path_base_name(path_folder(span_of(file->path))), "stubs"))
        finding->guess = "it is among a toolkit's stubs; --exclude leaves them out";
}

void inspection_group_files(struct arena *arena, struct inspection *inspection) {
    struct packages *packages = &inspection->packages;
    const size_t *ends = inspection->ends;
    artifacts_restrict(arena, &inspection->files, &inspection->restricted, &inspection->findings);
    artifacts_settle_platform(&inspection->files);
    for (size_t i = 0; i < inspection->files.count; i++)
        note_odd_compiler(arena, &inspection->files.items[i], &inspection->findings);
    for (size_t i = 0, start = 0; i < inspection->inputs.count; start = ends[i++]) {
        const char *path = inspection->inputs.items[i];
        struct artifacts files = {start < ends[i] ? &inspection->files.items[start] : NULL,
                                  ends[i] - start, 0};
        size_t before = packages->count;
        packages_add(arena, path, &files, packages);
        if (packages->count == before && !input_is_unread(arena, &inspection->findings, path))
            *PUSH(arena, &inspection->without_code) = path;
    }
    packages_order_releases(packages);
    for (size_t i = 0; i < packages->count; i++) {
        artifacts_append(arena, &inspection->judged, &packages->items[i].artifacts);
        artifacts_append(arena, &inspection->compilers, &packages->items[i].compilers);
    }
}

static void inspection_expect(struct arena *arena, struct inspection *inspection) {
    bool has_general = false;
    for (size_t i = 0; i < inspection->judged.count; i++) {
        const struct artifact *artifact = &inspection->judged.items[i];
        artifact_expect(arena, artifact, &inspection->expected, &inspection->findings);
        has_general |= artifact_has_general_code(artifact);
    }
    if (!has_general && !inspection->restricted.count)
        finding_add(arena, &inspection->findings, RULE_MISSING_IMAGE, SEVERITY_ERROR,
                    "no fatbin has %s: the only device code is what a library loads by itself",
                    image_set_names(arena, &inspection->expected, " "));
}

enum grade inspection_judge(struct arena *arena, struct inspection *inspection) {
    struct findings *findings = &inspection->findings;
    if (inspection->expected.count)
        inspection_expect(arena, inspection);
    artifacts_expect_somewhere(arena, &inspection->judged, &inspection->somewhere, findings);
    packages_check(arena, &inspection->packages, &inspection->criteria, findings);
    return grade_findings(arena, &inspection->criteria, findings);
}
