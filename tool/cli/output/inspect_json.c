/* The report for programs. diff reads "groups" back, so keys may be added but never changed. */
#include "binary/judge/answer.h"
#include "binary/judge/suspect_kernels.h"
#include "cli/output/inspect_report.h"
#include "cli/output/package_report.h"

static void emit_tallies(struct emitter *json, const char *key, const struct tallies *tallies,
                         bool bytes) {
    emit_object(json, key);
    for (size_t i = 0; i < tallies->count; i++)
        emit_number(json, image_name(tallies->items[i].image).text,
                    bytes ? tallies->items[i].bytes : tallies->items[i].count);
    emit_object_end(json);
}

static void emit_artifact_images(struct arena *arena, struct emitter *json,
                                 const struct artifact *artifact) {
    struct tallies loaded = {0}, leftover = {0}, embedded = {0}, all = {0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        tallies_merge(arena, &all, &group->tallies);
        tallies_merge(arena,
                      group->role == ROLE_LINK_INPUT ? &leftover
                      : group->role == ROLE_EMBEDDED ? &embedded
                                                     : &loaded,
                      &group->tallies);
    }
    emit_tallies(json, "images", &loaded, false);
    emit_tallies(json, "leftover_images", &leftover, false);
    emit_tallies(json, "embedded_images", &embedded, false);
    emit_tallies(json, "bytes", &all, true);
}

/* Most kernels are real in every image, and their keys are all that diff needs of them. */
static void emit_group_kernels(struct arena *arena, struct emitter *json,
                               const struct group *group) {
    struct buffer real = {.arena = arena}, real_blocks = {.arena = arena};
    emit_array(json, "other_kernels");
    for (size_t i = 0; i < group->kernels.count; i++) {
        const struct kernel *kernel = &group->kernels.items[i];
        char blocks[IMAGE_SET_LIMIT + 1] = "";
        for (size_t j = 0; j < group->shape->images.count; j++)
            blocks[j] = kernel->blocks[j].state;
        if (kernel_is_always(kernel, KERNEL_REAL)) {
            buffer_join(&real_blocks, " ", blocks);
            buffer_format(&real, "%s%016llx", real.length ? " " : "",
                          (unsigned long long)kernel->key);
            continue;
        }
        emit_object(json, NULL);
        emit_string(json, "symbol", kernel->name);
        if (kernel->source)
            emit_string(json, "source", kernel->source);
        emit_string(json, "states", kernel->states);
        emit_string(json, "blocks", blocks);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_string(json, "real_kernels", buffer_text(&real));
    emit_string(json, "real_blocks", buffer_text(&real_blocks));
}

static void emit_group(struct arena *arena, struct emitter *json, const struct group *group) {
    const struct shape *shape = group->shape;
    emit_object(json, NULL);
    emit_string(json, "role", role_name(group->role));
    emit_string(json, "content", content_name(group->content));
    emit_number(json, "fatbins", group->count);
    report_images_json(json, "images", &shape->images);
    emit_tallies(json, "bytes", &group->tallies, true);
    if (shape->is_tile)
        emit_boolean(json, "tile", true);
    if (shape->false_label.number)
        emit_string(json, "false_label", image_name(shape->false_label).text);
    if (shape->faults.refused.count)
        report_images_json(json, "refused_ptx", &shape->faults.refused);
    if (shape->faults.synchronizing.count)
        report_images_json(json, "synchronizing_ptx", &shape->faults.synchronizing);
    if (shape->ptx_isa)
        emit_string(json, "ptx", version_name(shape->ptx_isa).text);
    if (shape->toolkit)
        emit_string(json, "cuda", version_name(shape->toolkit).text);
    if (shape->zstd.count)
        report_images_json(json, "zstd", &shape->zstd);
    if (shape->trusts_headers)
        emit_boolean(json, "unread_ptx", true);
    if (shape->has_unknown || shape->is_unresolved)
        emit_boolean(json, "unknown_entries", true);
    if (group->restricted)
        emit_boolean(json, "restricted", true);
    report_strings_json(json, "names", &group->names);
    if (group->kernels.count)
        emit_group_kernels(arena, json, group);
    emit_object_end(json);
}

static void emit_kernel_counts(struct emitter *json, struct kernel_counts counts) {
    emit_number(json, "stubs", counts.stubs);
    emit_number(json, "suspect_stubs", counts.suspect_stubs);
    emit_number(json, "unknown_kernels", counts.unknown);
    emit_number(json, "all_kernels", counts.all);
}

static void emit_artifact_gpus(struct arena *arena, struct emitter *json,
                               const struct artifact *artifact, const struct criteria *criteria) {
    struct fleet fleet = criteria_rows(criteria);
    emit_array(json, "gpus");
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        struct verdict verdict = artifact_verdict(artifact, capability, criteria->driver);
        emit_object(json, NULL);
        struct gpu_row row = report_row_of(arena, fleet.items[i], verdict);
        row.ptx_bytes =
            verdict.by_jit ? artifact_ptx_bytes(artifact, capability, criteria->driver) : 0;
        report_row_json(json, &row);
        if (verdict.status == STATUS_PARTIAL) {
            emit_number(json, "missing", verdict.missing);
            emit_number(json, "fatbins", verdict.fatbins);
            emit_number(json, "for_other_gpus", verdict.for_others);
        }
        if (artifact->knows_kernels)
            emit_kernel_counts(json,
                               artifact_kernel_counts(artifact, capability, criteria->driver));
        emit_object_end(json);
    }
    emit_array_end(json);
}

static void emit_artifact(struct emitter *json, const struct artifact *artifact,
                          const struct inspection *inspection,
                          const struct kernel_matches *matches) {
    const struct criteria *criteria = &inspection->criteria;
    struct arena scratch = {0};
    emit_object(json, NULL);
    emit_string(json, "path", artifact->path);
    if (artifact->member)
        emit_string(json, "member", artifact->member);
    if (artifact->distribution)
        emit_string(json, "package", artifact->distribution->name);
    if (artifact->distribution && artifact->distribution->version)
        emit_string(json, "version", artifact->distribution->version);
    if (artifact->is_aarch64 || artifact->is_x86_64)
        emit_string(json, "platform",
                    platform_name(artifact->is_aarch64 ? PLATFORM_AARCH64 : PLATFORM_X86_64));
    emit_boolean(json, "device_code", artifact_has_code(artifact));
    if (artifact->is_loose)
        emit_boolean(json, "loose", true);
    if (artifact->is_object)
        emit_boolean(json, "object", true);
    if (artifact->lacks_link)
        emit_boolean(json, "missing_link", true);
    if (artifact->hides_links)
        emit_boolean(json, "untraced_links", true);
    emit_artifact_images(&scratch, json, artifact);
    emit_artifact_gpus(&scratch, json, artifact, criteria);
    if (matches->count)
        kernel_matches_json(&scratch, json, matches, artifact, criteria);
    emit_array(json, "groups");
    for (size_t i = 0; i < artifact->groups.count; i++)
        emit_group(&scratch, json, &artifact->groups.items[i]);
    emit_array_end(json);
    emit_object_end(json);
    arena_free(&scratch);
}

static void emit_compilers(struct emitter *json, const struct artifacts *compilers) {
    emit_array(json, "compilers");
    for (size_t i = 0; i < compilers->count; i++) {
        emit_object(json, NULL);
        emit_string(json, "path", compilers->items[i].path);
        emit_string(json, "kind", compiler_kind_name(compilers->items[i].compiler.kind));
        emit_string(json, "cuda", version_name(compilers->items[i].compiler.version).text);
        emit_object_end(json);
    }
    emit_array_end(json);
}

void inspection_print_json(const struct invocation *invocation, const struct inspection *inspection,
                           const struct kernel_matches *matches) {
    const struct criteria *criteria = &inspection->criteria;
    struct emitter json = report_json_begin(invocation, &inspection->findings);
    emit_string(&json, "platform", platform_name(criteria->platform));
    emit_boolean(&json, "details", inspection->options.thorough);
    emit_boolean(&json, "read_kernels", inspection->options.kernels);
    struct fleet fleet = criteria_rows(criteria);
    emit_array(&json, "gpus");
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        struct gpu_row row = {
            .gpu = fleet.items[i],
            .status = packages_status(&inspection->packages, capability, criteria->driver)};
        struct answer answer = answer_for_gpu(invocation->arena, inspection, capability);
        row.driver = answer.driver;
        row.ptx_bytes = answer.ptx_bytes;
        emit_object(&json, NULL);
        report_row_json(&json, &row);
        if (inspection->options.kernels)
            emit_kernel_counts(
                &json, artifacts_kernel_counts(&inspection->judged, capability, criteria->driver));
        emit_object_end(&json);
    }
    emit_array_end(&json);
    packages_json(&json, &inspection->packages, criteria);
    emit_compilers(&json, &inspection->compilers);
    emit_array(&json, "files");
    for (size_t i = 0; i < inspection->files.count; i++) {
        const struct artifact *file = &inspection->files.items[i];
        if (!file->member || (artifact_has_code(file) && !file_is_tool(file)))
            emit_artifact(&json, file, inspection, matches);
    }
    emit_array_end(&json);
    emit_number(&json, "decompressed_images", inspection->decompressed);
    emit_object_end(&json);
}
