#include "cli/output/inspect_findings.h"

#include "base/table.h"
#include "cli/output/package_report.h"

#include <string.h>

enum { UNREAD_FILES_SHOWN = 10 };

/* Whether a warning only repeats the table, or is about GPUs that were not named. */
static bool warning_is_needless(const struct finding *finding, bool has_named, bool has_rows,
                                bool is_crowded) {
    enum rule rule = finding->rule;
    if (has_named && (rule == RULE_NO_PTX || rule == RULE_SPECIFIC_PTX_TAIL))
        return true;
    if (!has_rows || !finding->is_in_distribution)
        return has_rows && finding->cause == CAUSE_FOR_OTHERS;
    if (!has_named)
        return rule != RULE_STUB_KERNEL && rule != RULE_ABSENT_KERNEL && rule != RULE_OLD_DRIVER &&
               rule != RULE_LINK_LIMIT;
    return finding->cause == CAUSE_FOR_OTHERS || rule == RULE_JIT_ONLY ||
           rule == RULE_UNKNOWN_COVERAGE || (is_crowded && rule == RULE_PARTIAL_COVERAGE);
}

/* Findings with one key differ only in their file, its images, or the GPU. */
static struct span finding_key(struct arena *arena, const struct finding *finding) {
    return span_of(text_format(arena, "%d %d %d %s", (int)finding->rule, (int)finding->severity,
                               (int)finding->cause,
                               finding->cause == CAUSE_COMPILER ? finding->path : ""));
}

/* The further files and GPUs of the findings that were merged into `first`. */
struct others {
    const struct finding *first;
    struct table paths;
    struct fleet gpus;
};

static void others_add(struct arena *arena, struct others *others, const struct finding *finding) {
    if (strcmp(finding->path, others->first->path) != 0)
        table_mark(arena, &others->paths, 0, span_of(finding->path));
    for (size_t i = 0; finding->gpus && others->first->gpus && i < finding->gpus->count; i++)
        if (!fleet_has(others->first->gpus, finding->gpus->items[i].capability))
            fleet_add(&others->gpus, finding->gpus->items[i]);
}

/* Someone who only uses a package has no list to change. So its findings are merged by cause, and
 * get advice for a user in place of a fix. */
static struct findings findings_for_user(struct arena *arena, const struct findings *all) {
    struct table causes = {0}, advice = {0};
    struct findings kept = {0};
    struct others **each = arena_allocate(arena, all->count + 1, sizeof(void *));
    for (size_t i = 0; i < all->count; i++) {
        struct finding finding = all->items[i];
        if (finding.is_in_distribution && finding.rule != RULE_STUB_KERNEL) {
            void **place =
                table_place(arena, &causes, finding.package, finding_key(arena, &finding));
            if (*place) {
                others_add(arena, *place, &finding);
                continue;
            }
            *place = each[kept.count] = arena_allocate(arena, 1, sizeof(struct others));
            each[kept.count]->first = &all->items[i];
        }
        if (finding.is_in_distribution) {
            bool is_new = finding.for_user &&
                          table_mark(arena, &advice, finding.package, span_of(finding.for_user));
            finding.fix = NULL;
            finding.advice = is_new ? finding.for_user : NULL;
        }
        *PUSH(arena, &kept) = finding;
    }
    for (size_t i = 0; i < kept.count; i++) {
        struct finding *finding = &kept.items[i];
        if (each[i] && each[i]->paths.count)
            finding->path =
                text_format(arena, "%s and %zu more", finding->path, each[i]->paths.count);
        if (each[i] && each[i]->gpus.count)
            finding->message = text_format(arena, "%s; --details shows a similar finding for %s",
                                           finding->message, fleet_describe(arena, &each[i]->gpus));
    }
    return kept;
}

struct findings findings_to_show(struct arena *arena, const struct inspection *inspection,
                                 bool has_rows, size_t *hidden) {
    const struct criteria *criteria = &inspection->criteria;
    bool shows_all = criteria->wants_details || criteria->is_strict;
    /* In a whole environment, warnings must not push the errors off the screen. */
    bool is_crowded = inspection->packages.count > MANY_PACKAGES &&
                      findings_count(&inspection->findings, SEVERITY_ERROR);
    struct findings shown = {0};
    size_t unread = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < inspection->findings.count; i++) {
            const struct finding *finding = &inspection->findings.items[i];
            if ((finding->severity == SEVERITY_ERROR) != (pass == 0))
                continue;
            if (pass && !shows_all &&
                warning_is_needless(finding, criteria->named.count > 0, has_rows, is_crowded))
                ++*hidden;
            else if (finding->rule != RULE_UNREAD_FILE || criteria->wants_details ||
                     ++unread <= UNREAD_FILES_SHOWN)
                *PUSH(arena, &shown) = *finding;
        }
    }
    if (unread > UNREAD_FILES_SHOWN)
        finding_add(arena, &shown, RULE_UNREAD_FILE, SEVERITY_NOTE,
                    "%zu more were not read; --details names them", unread - UNREAD_FILES_SHOWN);
    if (!shows_all && !inspection->expected.count && !inspection->restricted.count)
        shown = findings_for_user(arena, &shown);
    return report_findings_merged(arena, &shown);
}
