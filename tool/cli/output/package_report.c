#include "cli/output/package_report.h"

#include "model/hardware/drivers.h"
#include "model/rules/wording.h"

#include <stdlib.h>
#include <string.h>

/* With more GPUs than this, a row has one cell for all. */
enum { MOST_GPU_COLUMNS = 6, MOST_COLUMNS = MOST_GPU_COLUMNS + 3 };

struct package_row {
    const char *cells[MOST_COLUMNS];
    enum colour colours[MOST_COLUMNS];
    unsigned long badness;
    size_t position;
    bool is_distribution, is_fine, has_star;
};

struct package_table {
    struct package_row *items; /* the first is the heading */
    size_t count, capacity, columns, left_out;
    bool has_star;
};

/* See star_note. */
static bool verdict_has_star(struct package_verdict verdict) {
    return verdict.for_others && (verdict.status == STATUS_CUBIN || verdict.status == STATUS_JIT);
}

static const char *verdict_cell(struct arena *arena, struct package_verdict verdict) {
    return text_format(arena, "%s%s", status_name(verdict.status),
                       verdict_has_star(verdict) ? "*" : "");
}

/* "none 5.0 to 7.0, cubin 7.5 to 9.0, jit 10.0 and later" */
static const char *runs_cell(struct arena *arena, const struct fleet *fleet, enum platform platform,
                             const struct package_verdict *verdicts) {
    struct buffer text = {.arena = arena};
    for (size_t first = 0, last; first < fleet->count; first = last + 1) {
        struct package_verdict run = verdicts[first];
        for (last = first; report_range_goes_on(fleet, last, platform) &&
                           verdicts[last + 1].status == run.status;)
            run.for_others += verdicts[++last].for_others;
        buffer_join(&text, ", ", verdict_cell(arena, run));
        buffer_format(&text, " %s", report_gpu_range(arena, fleet, first, last));
    }
    return buffer_text(&text);
}

/* "none: T4; cubin: A100, H100" */
static const char *names_cell(struct arena *arena, const struct fleet *fleet,
                              const struct package_verdict *verdicts) {
    struct buffer text = {.arena = arena};
    for (int status = 0; status <= STATUS_UNKNOWN; status++) {
        struct buffer names = {.arena = arena};
        for (size_t i = 0; i < fleet->count; i++) {
            struct gpu gpu = fleet->items[i];
            if (verdicts[i].status == (enum status)status)
                buffer_join(&names, ", ",
                            text_format(arena, "%s%s",
                                        gpu.name ? gpu.name : capability_name(gpu.capability).text,
                                        verdict_has_star(verdicts[i]) ? "*" : ""));
        }
        if (names.length)
            buffer_join(&text, "; ",
                        text_format(arena, "%s: %s", status_name((enum status)status),
                                    buffer_text(&names)));
    }
    return buffer_text(&text);
}

/* The oldest driver that will do. A new GPU needs a new driver whatever the package, so that counts
 * only for named GPUs. */
static const char *driver_cell(struct arena *arena, const struct criteria *criteria,
                               const struct fleet *fleet, const struct package_verdict *verdicts) {
    int for_cubins = 0, for_jit = 0;
    for (size_t i = 0; i < fleet->count; i++) {
        int driver = verdicts[i].driver;
        int *most =
            verdicts[i].status == STATUS_JIT && !criteria->named.count ? &for_jit : &for_cubins;
        if (criteria->named.count || driver > driver_first_for_gpu(fleet->items[i].capability) ||
            !(for_cubins || for_jit))
            *most = driver > *most ? driver : *most;
    }
    if (for_cubins && for_jit > for_cubins)
        return text_format(arena, "%d+ (jit %d+)", for_cubins, for_jit);
    return for_cubins || for_jit ? text_format(arena, "%d+", for_cubins ? for_cubins : for_jit)
                                 : "";
}

/* The worst file, and how much of it is affected: 1 of 300 fatbins matters less than all. */
static const char *fault_cell(struct arena *arena, struct package_verdict verdict) {
    const struct artifact *artifact = verdict.at_fault;
    if (!artifact || !artifact->member)
        return "";
    const char *name = artifact->path + strlen(artifact->path);
    while (name > artifact->path && !is_one_of(name[-1], "/!"))
        name--;
    struct verdict own = verdict.fault_verdict;
    uint64_t count = verdict.status == STATUS_JIT ? own.by_jit : own.missing - own.for_others;
    name = artifact->is_loose ? "(loose images)" : name;
    if (artifact->compiler.version)
        return text_format(arena, "%s (a compiler, of CUDA %s)", name,
                           version_name(artifact->compiler.version).text);
    if (verdict.status == STATUS_JIT && verdict.ptx_bytes >= NOTABLE_PTX)
        return text_format(arena, "%s (%s)", name, wording_jit_cost(arena, verdict.ptx_bytes));
    if (own.cause == CAUSE_EMBEDDED_FITS || own.cause == CAUSE_EMBEDDED_ONLY)
        return text_format(arena, "%s (picks its own images; %s)", name,
                           own.cause == CAUSE_EMBEDDED_FITS ? "some fit" : "none fits");
    if (!count || count == own.fatbins)
        return name;
    return text_format(arena, "%s (%llu of %llu fatbins)", name, (unsigned long long)count,
                       (unsigned long long)own.fatbins);
}

static struct package_row package_row_of(struct arena *arena, const struct package *package,
                                         const struct criteria *criteria,
                                         const struct fleet *fleet) {
    static const unsigned long weights[] = {[STATUS_NONE] = 1UL << 24,
                                            [STATUS_PARTIAL] = 1UL << 16,
                                            [STATUS_UNKNOWN] = 1UL << 8,
                                            [STATUS_JIT] = 1,
                                            [STATUS_CUBIN] = 0};
    struct package_verdict verdicts[FLEET_LIMIT];
    struct package_row row = {.is_distribution = package->is_distribution,
                              .is_fine = package->is_distribution};
    struct package_verdict at_fault = {0};
    unsigned long worst = 0;
    size_t column = 0;
    row.cells[column++] = package_label(arena, package);
    for (size_t i = 0; i < fleet->count; i++) {
        struct package_verdict verdict =
            package_verdict(package, fleet->items[i].capability, criteria->driver);
        /* Without named GPUs, one that the whole package lacks is no one file's fault. */
        unsigned long weight =
            criteria->named.count || verdict.status != STATUS_NONE ? weights[verdict.status] : 0;
        verdicts[i] = verdict;
        row.badness += weights[verdict.status];
        if (weight > worst && (criteria->named.count || verdict.status == STATUS_PARTIAL)) {
            worst = weight;
            at_fault = verdict;
        }
        row.has_star |= verdict_has_star(verdict);
        row.is_fine &= !verdict.may_fail &&
                       (verdict.status == STATUS_CUBIN ||
                        (verdict.status == STATUS_JIT && verdict.ptx_bytes < NOTABLE_PTX));
        if (fleet->count <= MOST_GPU_COLUMNS) {
            row.colours[column] = report_status_colour(verdict.status);
            row.cells[column++] = verdict_cell(arena, verdict);
        }
    }
    if (fleet->count > MOST_GPU_COLUMNS)
        row.cells[column++] = criteria->named.count
                                  ? names_cell(arena, fleet, verdicts)
                                  : runs_cell(arena, fleet, criteria->platform, verdicts);
    row.cells[column++] = driver_cell(arena, criteria, fleet, verdicts);
    row.cells[column] = fault_cell(arena, at_fault);
    return row;
}

static int compare_cells(const struct package_row *a, const struct package_row *b) {
    int order = 0;
    for (size_t i = 1; i < MOST_COLUMNS && a->cells[i] && !order; i++)
        order = strcmp(a->cells[i], b->cells[i]);
    return order;
}

static int compare_package_rows(const void *a, const void *b) {
    const struct package_row *left = a, *right = b;
    if (left->badness != right->badness)
        return left->badness > right->badness ? -1 : 1;
    if (left->is_distribution != right->is_distribution)
        return left->is_distribution ? -1 : 1;
    int order = left->is_distribution ? 0 : compare_cells(left, right);
    return order ? order : left->position < right->position ? -1 : 1;
}

/* A hundred objects with one list would otherwise have a hundred rows. */
static void merge_plain_files(struct arena *arena, struct package_table *table) {
    enum { FEW = 3 };
    size_t kept = 1;
    for (size_t first = 1, end; first < table->count; first = end) {
        struct package_row *row = &table->items[first];
        for (end = first + 1; end < table->count && !row->is_distribution &&
                              !table->items[end].is_distribution &&
                              !compare_cells(row, &table->items[end]);)
            end++;
        if (end - first > FEW)
            row->cells[0] = text_format(arena, "%s and %zu more", row->cells[0], end - first - 1);
        for (size_t i = first; i < (end - first > FEW ? first + 1 : end); i++)
            table->items[kept++] = table->items[i];
    }
    table->count = kept;
}

/* Releases of one package stay together, oldest first, to show from which one a GPU works. */
static void keep_releases_together(const struct packages *packages, struct package_row *rows) {
    for (size_t first = 0, end; first < packages->count; first = end) {
        unsigned long worst = rows[first].badness;
        for (end = first + 1;
             end < packages->count &&
             packages_have_same_name(&packages->items[first], &packages->items[end]);
             end++)
            worst = rows[end].badness > worst ? rows[end].badness : worst;
        for (size_t i = first; i < end && end - first > 1; i++) {
            rows[i].badness = worst;
            rows[i].is_fine = false;
        }
    }
}

/* An environment has dozens of packages, and most are fine. */
static void leave_out_fine_rows(struct package_table *table) {
    size_t kept = 1;
    if (table->count <= MANY_PACKAGES + 1)
        return;
    table->has_star = false;
    for (size_t i = 1; i < table->count; i++) {
        if (table->items[i].is_fine)
            continue;
        table->has_star |= table->items[i].has_star;
        table->items[kept++] = table->items[i];
    }
    table->left_out = table->count - kept;
    table->count = kept;
}

static struct package_table package_table_of(struct arena *arena, const struct packages *packages,
                                             const struct criteria *criteria, bool is_brief) {
    struct fleet fleet = criteria_rows(criteria);
    struct package_table table = {0};
    struct package_row heading = {.cells = {"package"}};
    for (table.columns = 1; fleet.count <= MOST_GPU_COLUMNS && table.columns <= fleet.count;
         table.columns++)
        heading.cells[table.columns] = gpu_describe(arena, fleet.items[table.columns - 1]);
    if (fleet.count > MOST_GPU_COLUMNS)
        heading.cells[table.columns++] = criteria->named.count
                                             ? "GPUs"
                                             : text_format(arena, "GPUs for %s, by capability",
                                                           platform_name(criteria->platform));
    heading.cells[table.columns++] = "driver";
    heading.cells[table.columns++] = "file at fault";
    *PUSH(arena, &table) = heading;
    for (size_t i = 0; i < packages->count; i++) {
        struct package_row row = package_row_of(arena, &packages->items[i], criteria, &fleet);
        table.has_star |= row.has_star;
        row.position = i;
        *PUSH(arena, &table) = row;
    }
    keep_releases_together(packages, table.items + 1);
    qsort(table.items + 1, table.count - 1, sizeof *table.items, compare_package_rows);
    merge_plain_files(arena, &table);
    if (is_brief)
        leave_out_fine_rows(&table);
    bool has_fault = false;
    for (size_t i = 1; i < table.count; i++)
        has_fault |= table.items[i].cells[table.columns - 1][0] != '\0';
    table.columns -= !has_fault;
    return table;
}

static const char star_note[] =
    "* Some kernels lack this GPU, and look meant for other generations; --details names them.";

void packages_print_text(struct arena *arena, const struct packages *packages,
                         const struct criteria *criteria) {
    struct package_table table = package_table_of(
        arena, packages, criteria, criteria->named.count && !criteria->wants_details);
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < table.count; i++) {
        for (size_t j = 0; j < table.columns; j++) {
            table.items[i].cells[j] = text_printable(arena, span_of(table.items[i].cells[j]));
            size_t width = strlen(table.items[i].cells[j]);
            widths[j] = width > widths[j] ? width : widths[j];
        }
    }
    for (size_t i = 0; i < table.count && table.count > 1; i++) {
        const struct package_row *row = &table.items[i];
        int padding = 0;
        for (size_t j = 0; j < table.columns; j++) {
            if (*row->cells[j]) {
                printf(
                    "%*s%s", padding, "",
                    report_paint(arena, stdout, i ? row->colours[j] : COLOUR_BOLD, row->cells[j]));
                padding = 0;
            }
            padding += (int)(widths[j] - strlen(row->cells[j])) + 2;
        }
        putchar('\n');
    }
    if (table.left_out)
        printf("%s %s fine; --details has every row\n",
               text_counted(arena, table.left_out, table.count > 1 ? "more package" : "package"),
               table.left_out == 1 ? "is" : "are");
    if (table.has_star)
        puts(star_note);
}

void packages_print_markdown(struct arena *arena, const struct packages *packages,
                             const struct criteria *criteria) {
    struct package_table table = package_table_of(arena, packages, criteria, false);
    for (size_t i = 0; i < table.count; i++) {
        for (size_t j = 0; j < table.columns; j++)
            printf("| %s ", report_markdown_text(arena, table.items[i].cells[j]));
        puts("|");
        for (size_t j = 0; i == 0 && j < table.columns; j++)
            fputs(j + 1 < table.columns ? "|---" : "|---|\n", stdout);
    }
    if (table.has_star)
        printf("\n\\%s\n", star_note);
}

void packages_json(struct emitter *json, const struct packages *packages,
                   const struct criteria *criteria) {
    struct fleet fleet = criteria_rows(criteria);
    emit_array(json, "packages");
    for (size_t i = 0; i < packages->count; i++) {
        const struct package *package = &packages->items[i];
        emit_object(json, NULL);
        emit_string(json, "name", package->name);
        if (package->version)
            emit_string(json, "version", package->version);
        emit_array(json, "gpus");
        for (size_t j = 0; j < fleet.count; j++) {
            struct package_verdict verdict =
                package_verdict(package, fleet.items[j].capability, criteria->driver);
            emit_object(json, NULL);
            report_row_json(json, &(struct gpu_row){.gpu = fleet.items[j],
                                                    .status = verdict.status,
                                                    .driver = verdict.driver,
                                                    .ptx_bytes = verdict.ptx_bytes});
            if (verdict.for_others)
                emit_number(json, "for_other_gpus", verdict.for_others);
            if (verdict.at_fault)
                emit_string(json, "path", verdict.at_fault->path);
            emit_object_end(json);
        }
        emit_array_end(json);
        emit_object_end(json);
    }
    emit_array_end(json);
}
