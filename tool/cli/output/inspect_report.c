/* The report for people: one file's table, or a row for each package. */
#include "cli/output/inspect_report.h"

#include "binary/judge/answer.h"
#include "binary/judge/suspect_kernels.h"
#include "cli/output/inspect_findings.h"
#include "cli/output/package_report.h"
#include "model/rules/wording.h"

#include <string.h>

static const char *stubs_in_words(struct arena *arena, struct kernel_counts counts) {
    const char *unknown =
        counts.unknown ? text_format(arena, ", %llu unknown", (unsigned long long)counts.unknown)
                       : "";
    const char *all = text_counted(arena, counts.all, "kernel");
    if (counts.suspect_stubs)
        return text_format(arena, "%s, %s%s", all,
                           text_counted(arena, counts.suspect_stubs, "suspect stub"), unknown);
    return text_format(arena, "%s, no %sstub%s", all, counts.stubs ? "suspect " : "", unknown);
}

static struct gpu_rows inspection_rows(struct arena *arena, const struct artifact *artifact,
                                       const struct criteria *criteria) {
    struct gpu_rows rows = {0};
    struct fleet fleet = criteria_rows(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        struct verdict verdict =
            artifact_verdict(artifact, fleet.items[i].capability, criteria->driver);
        struct gpu_row row = report_row_of(arena, fleet.items[i], verdict);
        row.ptx_bytes =
            verdict.by_jit ? artifact_ptx_bytes(artifact, row.gpu.capability, criteria->driver) : 0;
        struct kernel_counts counts =
            artifact_kernel_counts(artifact, row.gpu.capability, criteria->driver);
        if (counts.all)
            row.remark = text_format(arena, "%s%s%s", row.remark ? row.remark : "",
                                     row.remark ? "; " : "", stubs_in_words(arena, counts));
        *PUSH(arena, &rows) = row;
    }
    return rows;
}

static bool texts_equal(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

static const char *group_label(const struct artifact *artifact, const struct group *group) {
    if (group->content == CONTENT_EMPTY)
        return "empty";
    if (group->restricted)
        return "restricted on purpose";
    if (group->role == ROLE_EMBEDDED)
        return artifact->is_loose ? "loaded by the package's own code"
                                  : "loaded by the library's own code";
    if (group->role == ROLE_LINK_INPUT)
        return "left over from a device link";
    return group->role == ROLE_RELOCATABLE ? "still to be device-linked" : NULL;
}

/* "158 fatbins; 12 empty, 3 left over from a device link" */
static const char *artifact_summary(struct arena *arena, const struct artifact *artifact) {
    struct buffer labels = {.arena = arena};
    unsigned long long total = 0;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const char *label = group_label(artifact, &artifact->groups.items[i]);
        unsigned long long count = 0;
        total += artifact->groups.items[i].count;
        for (size_t j = 0; label && j < artifact->groups.count; j++) {
            if (!texts_equal(label, group_label(artifact, &artifact->groups.items[j])))
                continue;
            if (j < i)
                break;
            count += artifact->groups.items[j].count;
        }
        if (count)
            buffer_join(&labels, ", ", text_format(arena, "%llu %s", count, label));
    }
    if (artifact->lacks_sections)
        buffer_join(&labels, "; ",
                    "the file has no section names, so all count as loaded at start");
    if (artifact->lost_symbols)
        buffer_join(&labels, "; ",
                    "no temporary file could hold its symbols, so sources have no names");
    if (artifact_trusts_headers(artifact))
        buffer_join(&labels, "; ", "this minimal build takes compressed PTX at its header's word");
    const char *noun = artifact->groups.items->is_planned ? "compile command"
                       : artifact->is_loose               ? "loose image"
                                                          : "fatbin";
    return text_format(arena, "%s%s%s%s", text_counted(arena, total, noun),
                       labels.length ? " (" : "", buffer_text(&labels), labels.length ? ")" : "");
}

static void print_sizes(struct arena *arena, const struct artifact *artifact) {
    enum { COLUMNS = 3 };
    struct tallies tallies = {0};
    for (size_t i = 0; i < artifact->groups.count; i++)
        tallies_merge(arena, &tallies, &artifact->groups.items[i].tallies);
    size_t lines = (tallies.count + COLUMNS - 1) / COLUMNS;
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = line; i < tallies.count; i += lines)
            printf("%s%-12s %9s", i == line ? "  " : "     ",
                   image_name(tallies.items[i].image).text,
                   wording_bytes(arena, tallies.items[i].bytes));
        putchar('\n');
    }
}

static void print_groups(struct arena *arena, const struct artifact *artifact) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        const char *label = group_label(artifact, group);
        printf("  %s%s%s%s: %s\n", image_set_names(arena, &group->shape->images, " "),
               group->shape->has_unknown ? " (and an unknown entry)" : "", label ? ", " : "",
               label ? label : "", group_describe(arena, group, SIZE_MAX));
    }
}

/* One table is enough for one file, and for compile commands that all give the same images. */
static bool has_one_table(const struct inspection *inspection) {
    const struct artifacts *judged = &inspection->judged;
    for (size_t i = 1; i < judged->count; i++)
        if (!judged->items->groups.items->is_planned ||
            !artifacts_are_twins(judged->items, &judged->items[i]))
            return false;
    return judged->count && !inspection->compilers.count;
}

static void print_table(struct arena *arena, const struct inspection *inspection,
                        const struct artifact *artifact, size_t twins) {
    const char *path = text_printable(arena, span_of(artifact->path));
    if (twins)
        path = text_format(arena, "%s and %zu more", path, twins);
    printf("%s: %s\n", report_paint(arena, stdout, COLOUR_BOLD, path),
           twins ? "compile commands with the same images" : artifact_summary(arena, artifact));
    if (inspection->criteria.wants_details)
        print_groups(arena, artifact);
    else if (artifact->groups.items->is_planned)
        printf("  %s\n", image_set_names(arena, &artifact->groups.items->shape->images, " "));
    print_sizes(arena, artifact);
    putchar('\n');
    struct gpu_rows rows = inspection_rows(arena, artifact, &inspection->criteria);
    report_rows_text(arena, &rows);
}

static void print_stub_counts(struct arena *arena, const struct inspection *inspection) {
    const struct fleet *named = &inspection->criteria.named;
    for (size_t i = 0; i < named->count; i++) {
        struct kernel_counts counts = artifacts_kernel_counts(
            &inspection->judged, named->items[i].capability, inspection->criteria.driver);
        if (counts.all)
            printf("%s: %s\n", gpu_describe(arena, named->items[i]), stubs_in_words(arena, counts));
    }
}

static const char *answer_in_words(struct arena *arena, const struct inspection *inspection,
                                   int capability) {
    static const char *const words[OUTCOME_RUNS] = {"does not run", "runs only a part of",
                                                    "may fail in", "cannot be judged for"};
    enum { NAMES_SHOWN = 4 };
    struct answer answer = answer_for_gpu(arena, inspection, capability);
    struct buffer text = {.arena = arena};
    if (findings_first_unread(&inspection->findings))
        buffer_add(&text, "has no full answer, since some input was not read");
    for (int outcome = 0; outcome < OUTCOME_RUNS; outcome++) {
        struct strings *packages = &answer.packages[outcome];
        strings_abridge(arena, packages, NAMES_SHOWN, "packages");
        if (packages->count)
            buffer_join(&text, "; ",
                        text_format(arena, "%s %s", words[outcome],
                                    text_enumerate(arena, packages, "and")));
    }
    if (answer.packages[OUTCOME_RUNS].count)
        buffer_join(&text, "; ", text.length ? "runs the rest" : "runs");
    if (answer.driver)
        buffer_format(&text, "; needs driver %d or later", answer.driver);
    if (answer.ptx_bytes >= NOTABLE_PTX)
        buffer_format(&text, "; the first start compiles %s",
                      wording_jit_cost(arena, answer.ptx_bytes));
    return buffer_text(&text);
}

#define UNSEEN_CODE "Other code that is compiled or downloaded at run time is not seen."

/* Whether the report ends with a line for each GPU. For one plain file, the table is enough. */
static bool ends_in_answer(const struct inspection *inspection) {
    return inspection->packages.count &&
           (!has_one_table(inspection) || inspection->packages.items->is_distribution);
}

static void print_answers(struct arena *arena, const struct inspection *inspection) {
    const struct fleet *named = &inspection->criteria.named;
    if (!named->count && !inspection->compilers.count)
        return;
    puts("\n" UNSEEN_CODE);
    for (size_t i = 0; i < named->count; i++)
        printf("%s: %s\n",
               report_paint(arena, stdout, COLOUR_BOLD, gpu_describe(arena, named->items[i])),
               text_printable(
                   arena, span_of(answer_in_words(arena, inspection, named->items[i].capability))));
}

static void print_findings(struct arena *arena, const struct inspection *inspection,
                           bool has_rows) {
    size_t hidden = 0;
    struct findings findings = findings_to_show(arena, inspection, has_rows, &hidden);
    if (findings.count || hidden)
        putchar('\n');
    report_findings_text(arena, stdout, &findings);
    if (hidden)
        printf("%s; --details shows %s\n",
               text_counted(arena, hidden, findings.count ? "more warning" : "warning"),
               hidden == 1 ? "it" : "them");
}

static void print_packages(struct arena *arena, const struct inspection *inspection,
                           bool has_rows) {
    const struct artifacts *judged = &inspection->judged;
    size_t tables = inspection->criteria.wants_details ? judged->count : !has_rows;
    for (size_t i = 0; i < tables; i++) {
        if (i)
            putchar('\n');
        print_table(arena, inspection, &judged->items[i], judged->count - tables);
    }
    if (has_rows && inspection->packages.count) {
        fputs(tables ? "\n" : "", stdout);
        packages_print_text(arena, &inspection->packages, &inspection->criteria);
        print_stub_counts(arena, inspection);
    }
}

void inspection_print_summary(struct arena *arena, const struct inspection *inspection) {
    print_packages(arena, inspection, true);
    print_findings(arena, inspection, true);
    print_answers(arena, inspection);
}

void inspection_print_text(struct arena *arena, const struct inspection *inspection,
                           const struct kernel_matches *matches) {
    bool has_rows = !has_one_table(inspection);
    for (size_t i = 0; i < inspection->without_code.count; i++)
        printf("%s: no device code\n",
               text_printable(arena, span_of(inspection->without_code.items[i])));
    if (matches->count)
        kernel_matches_text(arena, matches, &inspection->criteria);
    else
        print_packages(arena, inspection, has_rows);
    print_findings(arena, inspection, has_rows);
    if (!matches->count && ends_in_answer(inspection))
        print_answers(arena, inspection);
}

void inspection_print_markdown(struct arena *arena, const struct inspection *inspection) {
    const struct artifacts *judged = &inspection->judged;
    bool details = inspection->criteria.wants_details;
    size_t tables = details ? judged->count : has_one_table(inspection), hidden = 0;
    for (size_t i = 0; i < inspection->without_code.count; i++)
        printf("**%s**: no device code\n\n",
               report_markdown_text(arena, inspection->without_code.items[i]));
    for (size_t i = 0; i < tables; i++) {
        struct gpu_rows rows = inspection_rows(arena, &judged->items[i], &inspection->criteria);
        printf("%s**%s**\n\n", i ? "\n" : "", report_markdown_text(arena, judged->items[i].path));
        report_rows_markdown(arena, &rows);
    }
    if (tables && inspection->compilers.count)
        putchar('\n');
    if ((!tables && judged->count) || inspection->compilers.count)
        packages_print_markdown(arena, &inspection->packages, &inspection->criteria);
    struct findings findings =
        findings_to_show(arena, inspection, !has_one_table(inspection), &hidden);
    report_findings_markdown(arena, &findings);
    if (hidden)
        printf("\n%s; `--details` shows %s.\n", text_counted(arena, hidden, "more warning"),
               hidden == 1 ? "it" : "them");
    const struct fleet *named = &inspection->criteria.named;
    for (size_t i = 0; i < named->count && ends_in_answer(inspection); i++)
        printf("%s- **%s**: %s\n", i ? "" : "\n" UNSEEN_CODE "\n\n",
               report_markdown_text(arena, gpu_describe(arena, named->items[i])),
               report_markdown_text(
                   arena, answer_in_words(arena, inspection, named->items[i].capability)));
}
