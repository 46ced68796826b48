#include "cli/output/size_report.h"

#include "base/system.h"
#include "binary/format/symbol_names.h"
#include "model/rules/wording.h"

#include <string.h>

enum { SIZE_BAR_WIDTH = 12, SIZE_PARTS_SHOWN = 15, SIZE_NAME_WIDTH = 60 };

static int compare_part_names(const void *a, const void *b) {
    return strcmp(((const struct source_size *)a)->name, ((const struct source_size *)b)->name);
}

static int compare_part_weights(const void *a, const void *b) {
    const struct source_size *left = a, *right = b;
    if (left->packed_bytes != right->packed_bytes)
        return left->packed_bytes > right->packed_bytes ? -1 : 1;
    return left->bytes != right->bytes ? (left->bytes > right->bytes ? -1 : 1)
                                       : compare_part_names(a, b);
}

static void add_parts(struct arena *arena, enum size_key by, const struct group *group,
                      struct source_sizes *parts) {
    for (size_t i = 0; by == BY_SOURCE && i < group->sizes.count; i++) {
        struct source_size part = group->sizes.items[i];
        part.name = part.name                      ? part.name
                    : group->role == ROLE_EMBEDDED ? "(loaded by the library itself)"
                                                   : "(no name)";
        *PUSH(arena, parts) = part;
    }
    for (size_t i = 0; by == BY_KERNEL && i < group->kernels.count; i++) {
        const struct kernel *kernel = &group->kernels.items[i];
        const char *name = name_of_kernel(arena, span_of(kernel->name));
        *PUSH(arena, parts) =
            (struct source_size){name ? name : "(no name)", kernel->bytes, kernel->packed_bytes};
    }
}

/* The sources, or the kernels with all instances of a template together; the largest first. */
static struct source_sizes parts_of(struct arena *arena, const struct size_report *report) {
    struct source_sizes parts = {0};
    for (size_t i = 0; i < report->packages.count; i++) {
        const struct artifacts *artifacts = &report->packages.items[i].artifacts;
        for (size_t j = 0; j < artifacts->count; j++)
            for (size_t k = 0; k < artifacts->items[j].groups.count; k++)
                add_parts(arena, report->by, &artifacts->items[j].groups.items[k], &parts);
    }
    if (!parts.count)
        return parts;
    SORT(&parts, compare_part_names);
    size_t kept = 1;
    for (size_t i = 1; i < parts.count; i++) {
        struct source_size *last = &parts.items[kept - 1];
        if (compare_part_names(last, &parts.items[i])) {
            parts.items[kept++] = parts.items[i];
        } else {
            last->bytes += parts.items[i].bytes;
            last->packed_bytes += parts.items[i].packed_bytes;
        }
    }
    parts.count = kept;
    SORT(&parts, compare_part_weights);
    return parts;
}

static struct source_size sum_of(const char *name, const struct tallies *tallies) {
    struct source_size sum = {name, 0, 0};
    for (size_t i = 0; i < tallies->count; i++) {
        sum.bytes += tallies->items[i].bytes;
        sum.packed_bytes += tallies->items[i].packed_bytes;
    }
    return sum;
}

struct size_layout {
    int name_width;
    bool has_packed, has_bars;
    uint64_t largest;
};

static struct size_layout layout_of(const struct source_size *rows, size_t count, int name_width) {
    struct size_layout layout = {.name_width = name_width, .has_bars = system_is_terminal(stdout)};
    for (size_t i = 0; i < count; i++)
        layout.has_packed |= rows[i].packed_bytes > 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t weight = layout.has_packed ? rows[i].packed_bytes : rows[i].bytes;
        layout.largest = weight > layout.largest ? weight : layout.largest;
    }
    return layout;
}

static void print_size_heading(struct size_layout layout, const char *first, const char *last) {
    printf("%-*s  %9s%s%*s%s\n", layout.name_width, first, "stored",
           layout.has_packed ? "     packed" : "",
           !*last            ? 0
           : layout.has_bars ? SIZE_BAR_WIDTH + 4
                             : 2,
           "", last);
}

static void print_size_row(struct arena *arena, struct size_layout layout, struct source_size row,
                           bool has_bar, const char *remark) {
    struct buffer line = {.arena = arena};
    buffer_format(&line, "%-*.*s  %9s", layout.name_width, layout.name_width,
                  text_printable(arena, span_of(row.name)), wording_bytes(arena, row.bytes));
    if (layout.has_packed)
        buffer_format(&line, "  %9s", wording_bytes(arena, row.packed_bytes));
    double fraction =
        (double)(layout.has_packed ? row.packed_bytes : row.bytes) / (double)(layout.largest + 1);
    buffer_add(&line, "  ");
    for (int i = 0; layout.has_bars && i < SIZE_BAR_WIDTH + 2; i++)
        buffer_add(&line, has_bar && i < fraction * (double)SIZE_BAR_WIDTH ? "\xE2\x96\x88" : " ");
    buffer_add(&line, remark);
    struct span text = span_trim(span_of(buffer_text(&line)), " ");
    printf("%.*s\n", (int)text.length, text.data);
}

static void print_targets(struct arena *arena, const struct size_report *report) {
    const struct tallies *targets = &report->analysis.targets;
    struct source_size *rows = arena_allocate(arena, targets->count + 1, sizeof *rows);
    for (size_t i = 0; i < targets->count; i++)
        rows[i] =
            (struct source_size){text_format(arena, "%s", image_name(targets->items[i].image).text),
                                 targets->items[i].bytes, targets->items[i].packed_bytes};
    struct source_size self_loaded = sum_of("self-loaded", &report->analysis.self_loaded);
    rows[targets->count] = self_loaded;
    struct size_layout layout = layout_of(rows, targets->count + 1, 12);
    print_size_heading(layout, "target", "without it");
    for (size_t i = 0; i < targets->count; i++)
        print_size_row(
            arena, layout, rows[i], true,
            text_printable(arena, span_of(effects_in_words(
                                      arena, &report->analysis,
                                      &(struct image_set){1, {targets->items[i].image}}))));
    if (self_loaded.bytes)
        print_size_row(arena, layout, self_loaded, true,
                       "(images that a library loads by itself, whatever its list)");
    struct source_size all = sum_of("all", targets);
    all.bytes += self_loaded.bytes;
    all.packed_bytes += self_loaded.packed_bytes;
    print_size_row(arena, layout, all, false,
                   report->lacks_total
                       ? ""
                       : text_format(arena, "of %s %s", wording_bytes(arena, report->budget.total),
                                     report->budget.is_packed ? "packed" : "stored"));
}

static void print_parts(struct arena *arena, const struct size_report *report) {
    struct source_sizes parts = parts_of(arena, report);
    size_t shown = report->criteria.wants_details || parts.count <= SIZE_PARTS_SHOWN
                       ? parts.count
                       : SIZE_PARTS_SHOWN,
           width = 12;
    for (size_t i = 0; i < shown; i++)
        width = strlen(parts.items[i].name) > width ? strlen(parts.items[i].name) : width;
    struct size_layout layout = layout_of(
        parts.items, shown,
        width > SIZE_NAME_WIDTH && !report->criteria.wants_details ? SIZE_NAME_WIDTH : (int)width);
    putchar('\n');
    print_size_heading(layout, report->by == BY_SOURCE ? "source" : "kernel", "");
    struct source_size rest = {text_format(arena, "%zu more", parts.count - shown), 0, 0};
    for (size_t i = 0; i < parts.count; i++) {
        if (i < shown)
            print_size_row(arena, layout, parts.items[i], true, "");
        rest.bytes += i < shown ? 0 : parts.items[i].bytes;
        rest.packed_bytes += i < shown ? 0 : parts.items[i].packed_bytes;
    }
    if (shown < parts.count)
        print_size_row(arena, layout, rest, false, "");
}

void size_print_text(struct arena *arena, const struct size_report *report) {
    print_targets(arena, report);
    if (report->by)
        print_parts(arena, report);
    if (report->findings.count || report->budget.limit)
        putchar('\n');
    if (report->budget.limit && report->budget.total <= report->budget.limit)
        printf("%s is within the budget of %s\n", wording_bytes(arena, report->budget.total),
               wording_bytes(arena, report->budget.limit));
    report_findings_text(arena, stdout, &report->findings);
}

static void emit_weight(struct emitter *json, uint64_t bytes, uint64_t packed_bytes) {
    emit_number(json, "bytes", bytes);
    if (packed_bytes)
        emit_number(json, "packed_bytes", packed_bytes);
}

/* Returns whether any GPU uses what is dropped. */
static bool emit_effects(struct arena *arena, struct emitter *json,
                         const struct size_report *report, const struct image_set *dropped) {
    struct effects effects = size_analysis_effects(arena, &report->analysis, dropped);
    emit_array(json, "without");
    for (size_t i = 0; i < effects.count; i++) {
        if (!effects.items[i].is_worse)
            continue;
        emit_object(json, NULL);
        report_row_json(json, &(struct gpu_row){.gpu = effects.items[i].gpu,
                                                .status = effects.items[i].status});
        emit_object_end(json);
    }
    emit_array_end(json);
    return effects.count > 0;
}

void size_print_json(const struct invocation *invocation, const struct size_report *report) {
    struct arena *arena = invocation->arena;
    struct emitter json = report_json_begin(invocation, &report->findings);
    if (!report->lacks_total)
        emit_number(&json, "total_bytes", report->budget.total);
    emit_array(&json, "targets");
    for (size_t i = 0; i < report->analysis.targets.count; i++) {
        struct tally target = report->analysis.targets.items[i];
        emit_object(&json, NULL);
        emit_string(&json, "image", image_name(target.image).text);
        emit_weight(&json, target.bytes, target.packed_bytes);
        emit_boolean(&json, "unused",
                     !emit_effects(arena, &json, report, &(struct image_set){1, {target.image}}));
        emit_object_end(&json);
    }
    emit_array_end(&json);
    struct source_size self_loaded = sum_of(NULL, &report->analysis.self_loaded);
    emit_object(&json, "self_loaded");
    emit_weight(&json, self_loaded.bytes, self_loaded.packed_bytes);
    emit_object_end(&json);
    if (report->by) {
        struct source_sizes parts = parts_of(arena, report);
        emit_array(&json, report->by == BY_SOURCE ? "sources" : "kernels");
        for (size_t i = 0; i < parts.count; i++) {
            emit_object(&json, NULL);
            emit_string(&json, "name", parts.items[i].name);
            emit_weight(&json, parts.items[i].bytes, parts.items[i].packed_bytes);
            emit_object_end(&json);
        }
        emit_array_end(&json);
    }
    if (report->budget.limit)
        emit_string(&json, "list", report->budget.list);
    if (report->budget.limit && report->budget.fits) {
        report_images_json(&json, "dropped", &report->budget.dropped);
        emit_number(&json, "predicted_bytes", report->budget.predicted);
        emit_effects(arena, &json, report, &report->budget.dropped);
    }
    emit_object_end(&json);
}
