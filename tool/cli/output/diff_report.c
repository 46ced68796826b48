#include "cli/output/diff_report.h"

#include "base/view.h"
#include "model/rules/wording.h"

#include <string.h>

static const char *change_name(const struct gpu_change *change) {
    enum status before = change->status[SIDE_OLD], after = change->status[SIDE_NEW];
    if (change->lost || change->lost_kernels)
        return "loss";
    if (before == after)
        return "same";
    if (before == STATUS_UNKNOWN || after == STATUS_UNKNOWN)
        return "unknown";
    return after > before ? "gain" : "loss";
}

/* What the two statuses do not show; "" if there is nothing. */
static const char *change_in_words(struct arena *arena, const struct gpu_change *change) {
    struct buffer text = {.arena = arena};
    enum status after = change->status[SIDE_NEW];
    if (change->lost && change->had && after != STATUS_NONE)
        buffer_format(&text, "lost %llu of the %llu fatbins that it had",
                      (unsigned long long)offset_min(change->lost, change->had),
                      (unsigned long long)change->had);
    else if (after == STATUS_PARTIAL && !change->lost && !change->lost_kernels)
        buffer_add(&text, "lost nothing");
    if (change->lost_kernels)
        buffer_join(
            &text, "; ",
            text_format(arena, "lost %s", text_counted(arena, change->lost_kernels, "kernel")));
    if (change->driver[SIDE_OLD] && change->driver[SIDE_NEW] &&
        change->driver[SIDE_OLD] != change->driver[SIDE_NEW])
        buffer_join(&text, "; ",
                    text_format(arena, "needs driver %d, was %d", change->driver[SIDE_NEW],
                                change->driver[SIDE_OLD]));
    return buffer_text(&text);
}

static struct gpu_row diff_row(struct arena *arena, struct gpu gpu,
                               const struct gpu_change *change) {
    enum status before = change->status[SIDE_OLD], after = change->status[SIDE_NEW];
    const char *name = change_name(change), *more = change_in_words(arena, change);
    struct buffer remark = {.arena = arena};
    if ((after == STATUS_UNKNOWN) != (before == STATUS_UNKNOWN))
        buffer_format(&remark, "was %s", status_name(before));
    else if (after != before)
        buffer_format(&remark, "%s: was %s", name, status_name(before));
    if (*more)
        buffer_join(&remark, "; ", more);
    return (struct gpu_row){.gpu = gpu,
                            .status = after,
                            .driver = strstr(more, "driver") ? 0 : change->driver[SIDE_NEW],
                            .remark = remark.length ? buffer_text(&remark) : NULL};
}

static bool gpu_is_shown(const struct difference *difference, size_t index) {
    const struct comparison *comparison = &difference->comparison;
    const struct gpu_change *change = &comparison->gpus[index];
    bool is_shown = difference->criteria.wants_details ||
                    strcmp(change_name(change), "same") != 0 ||
                    (change->driver[SIDE_OLD] && change->driver[SIDE_NEW] &&
                     change->driver[SIDE_OLD] != change->driver[SIDE_NEW]);
    for (size_t i = 0; i < difference->findings.count; i++) {
        const struct fleet *gpus = difference->findings.items[i].gpus;
        is_shown |= gpus && fleet_has(gpus, comparison->fleet.items[index].capability);
    }
    return is_shown;
}

static void print_unchanged(struct arena *arena, const char *before, size_t shown, size_t all) {
    if (shown < all && shown)
        printf("%s%s %s not change\n", before, text_counted(arena, all - shown, "other GPU"),
               all - shown == 1 ? "does" : "do");
    else if (shown < all)
        printf("%sno GPU changes\n", before);
}

/* The images of either side; none unless both have sizes. */
static struct image_set sized_images(const struct comparison *comparison) {
    struct image_set images = {0};
    const struct tallies *sizes = comparison->sizes;
    for (int side = 0; side < SIDE_COUNT && sizes[SIDE_OLD].count && sizes[SIDE_NEW].count; side++)
        for (size_t i = 0; i < sizes[side].count; i++)
            image_set_add(&images, sizes[side].items[i].image);
    return images;
}

static const char *size_or_nothing(struct arena *arena, uint64_t bytes) {
    return bytes ? wording_bytes(arena, bytes) : "nothing";
}

/* A row for each image whose size has changed visibly. */
static void print_size_changes(struct arena *arena, const struct comparison *comparison,
                               bool as_markdown) {
    struct image_set images = sized_images(comparison);
    const char *heading = as_markdown ? "\n| Image | Old | New |\n|---|---|---|\n" : "";
    for (size_t i = 0; i < images.count; i++) {
        const char *before = size_or_nothing(
            arena, tallies_find(&comparison->sizes[SIDE_OLD], images.items[i]).bytes);
        const char *after = size_or_nothing(
            arena, tallies_find(&comparison->sizes[SIDE_NEW], images.items[i]).bytes);
        if (!strcmp(before, after))
            continue;
        printf(as_markdown ? "%s| %s | %s | %s |\n" : "%s  %-12s %9s to %s\n", heading,
               image_name(images.items[i]).text, before, after);
        heading = "";
    }
}

static const char *version_of(const struct package *package) {
    return package->version ? package->version : "?";
}

static void print_changed_packages(struct arena *arena, const struct comparison *comparison) {
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        struct package_pair pair = comparison->pairs.items[i];
        if (strcmp(version_of(pair.before), version_of(pair.after)) != 0)
            puts(text_printable(
                arena, span_of(text_format(arena, "%s: %s to %s", pair.after->name,
                                           version_of(pair.before), version_of(pair.after)))));
    }
}

void diff_print_text(struct arena *arena, const struct difference *difference) {
    const struct comparison *comparison = &difference->comparison;
    struct gpu_rows rows = {0};
    for (size_t i = 0; i < comparison->fleet.count; i++)
        if (gpu_is_shown(difference, i))
            *PUSH(arena, &rows) = diff_row(arena, comparison->fleet.items[i], &comparison->gpus[i]);
    for (int side = 0; side < SIDE_COUNT; side++)
        printf("%s %s: %s%s\n", side == SIDE_OLD ? "old" : "new", difference->sides[side].kind,
               text_printable(arena, span_slice(span_of(difference->sides[side].operand), 0, 1024)),
               comparison->fleet.count && !difference->packages[side].count ? " (no device code)"
                                                                            : "");
    print_changed_packages(arena, comparison);
    report_rows_text(arena, &rows);
    print_unchanged(arena, "  ", rows.count, comparison->fleet.count);
    print_size_changes(arena, comparison, false);
    struct findings findings = report_findings_merged(arena, &difference->findings);
    report_findings_text(arena, stdout,
                         difference->criteria.wants_details ? &difference->findings : &findings);
}

void diff_print_markdown(struct arena *arena, const struct difference *difference) {
    const struct comparison *comparison = &difference->comparison;
    size_t shown = 0;
    for (size_t i = 0; i < comparison->fleet.count; i++) {
        if (!gpu_is_shown(difference, i))
            continue;
        if (!shown++)
            puts("| Capability | GPUs | Old | New |\n|---|---|---|---|");
        struct gpu gpu = comparison->fleet.items[i];
        const struct gpu_change *change = &comparison->gpus[i];
        const char *stress = strcmp(change_name(change), "same") != 0 ? "**" : "",
                   *more = change_in_words(arena, change);
        printf(
            "| %s | %s | %s | %s%s%s%s%s |\n", capability_name(gpu.capability).text,
            report_markdown_text(arena, gpu.name ? gpu.name : capability_products(gpu.capability)),
            status_name(change->status[SIDE_OLD]), stress, status_name(change->status[SIDE_NEW]),
            stress, *more ? ": " : "", more);
    }
    print_unchanged(arena, shown ? "\n" : "", shown, comparison->fleet.count);
    print_size_changes(arena, comparison, true);
    report_findings_markdown(arena, &difference->findings);
}

static void emit_if_any(struct emitter *json, const char *key, uint64_t number) {
    if (number)
        emit_number(json, key, number);
}

static void emit_package_pairs(struct emitter *json, const struct difference *difference) {
    const struct comparison *comparison = &difference->comparison;
    emit_array(json, "packages");
    for (size_t i = 0; i < comparison->pairs.count; i++) {
        struct package_pair pair = comparison->pairs.items[i];
        emit_object(json, NULL);
        emit_string(json, "name", pair.after->name);
        emit_string(json, "old", pair.before->version);
        emit_string(json, "new", pair.after->version);
        emit_array(json, "gpus");
        for (size_t j = 0; j < comparison->fleet.count; j++) {
            int capability = comparison->fleet.items[j].capability,
                driver = difference->criteria.driver;
            emit_object(json, NULL);
            emit_string(json, "cc", capability_name(capability).text);
            emit_string(json, "old",
                        status_name(package_verdict(pair.before, capability, driver).status));
            emit_string(json, "new",
                        status_name(package_verdict(pair.after, capability, driver).status));
            emit_object_end(json);
        }
        emit_array_end(json);
        emit_object_end(json);
    }
    emit_array_end(json);
}

void diff_print_json(const struct invocation *invocation, const struct difference *difference) {
    const struct comparison *comparison = &difference->comparison;
    struct emitter json = report_json_begin(invocation, &difference->findings);
    for (int side = 0; side < SIDE_COUNT; side++) {
        emit_object(&json, side == SIDE_OLD ? "old" : "new");
        emit_string(&json, "operand", difference->sides[side].operand);
        emit_string(&json, "kind", difference->sides[side].kind);
        emit_object_end(&json);
    }
    emit_array(&json, "gpus");
    for (size_t i = 0; i < comparison->fleet.count; i++) {
        const struct gpu_change *change = &comparison->gpus[i];
        emit_object(&json, NULL);
        emit_string(&json, "cc", capability_name(comparison->fleet.items[i].capability).text);
        emit_string(&json, "old", status_name(change->status[SIDE_OLD]));
        emit_string(&json, "new", status_name(change->status[SIDE_NEW]));
        emit_string(&json, "change", change_name(change));
        emit_if_any(&json, "driver", (uint64_t)change->driver[SIDE_NEW]);
        emit_if_any(&json, "old_driver", (uint64_t)change->driver[SIDE_OLD]);
        emit_if_any(&json, "lost_fatbins", change->had ? offset_min(change->lost, change->had) : 0);
        emit_if_any(&json, "lost_kernels", change->lost_kernels);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    struct image_set images = sized_images(comparison);
    emit_array(&json, "targets");
    for (size_t i = 0; i < images.count; i++) {
        emit_object(&json, NULL);
        emit_string(&json, "image", image_name(images.items[i]).text);
        emit_number(&json, "old_bytes",
                    tallies_find(&comparison->sizes[SIDE_OLD], images.items[i]).bytes);
        emit_number(&json, "new_bytes",
                    tallies_find(&comparison->sizes[SIDE_NEW], images.items[i]).bytes);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    if (comparison->pairs.count)
        emit_package_pairs(&json, difference);
    emit_object_end(&json);
}
