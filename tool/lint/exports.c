#include "lint/exports.h"

#include "base/rewrite.h"
#include "model/list/export.h"

static const struct {
    enum severity severity;
    const char *message;
} states[] = {
    [EXPORT_OLDER_TOOL] = {SEVERITY_NOTE, "fits the declaration, but an older ArchPolicy wrote it"},
    [EXPORT_NEWER_TOOL] = {SEVERITY_NOTE,
                           "is from a later ArchPolicy, so this one cannot check it"},
    [EXPORT_FROM_OPTIONS] = {SEVERITY_NOTE,
                             "was exported from options, so it follows no declaration"},
    [EXPORT_CHANGED] = {SEVERITY_ERROR, "no longer fits the declaration"},
    [EXPORT_EDITED] = {SEVERITY_ERROR, "was edited after it was exported"},
    [EXPORT_ORPHANED] = {SEVERITY_ERROR,
                         "was exported from a declaration, and there is no " CONFIG_NAME
                         " with a 'policy'"},
};

/* With the line ends that the file has, which git may have chosen. */
static struct span with_line_ends_of(struct arena *arena, struct span old, const char *fresh) {
    struct buffer text = {.arena = arena};
    const char *line_end = span_contains(old, "\r\n") ? "\r\n" : "\n";
    for (struct span rest = span_of(fresh); rest.length; buffer_add(&text, line_end))
        buffer_append(&text, span_take_line(&rest));
    return span_of(buffer_text(&text));
}

static void check_export(const struct project *project, const struct project_file *file, bool fix,
                         struct findings *found, struct lint_report *report) {
    struct arena *arena = project->arena;
    const struct source_text *source = &file->source;
    struct export_comparison comparison;
    struct error error;
    const char *why_not = project_why_undeclared(project, file);
    if (why_not) {
        finding_add(arena, found, RULE_STALE_EXPORT, SEVERITY_NOTE,
                    "this file is not checked, since %s", why_not);
    } else if (!export_compare(arena, project->config->declaration, source->text, &comparison,
                               &error)) {
        finding_add(arena, found, RULE_STALE_EXPORT, SEVERITY_ERROR,
                    "cannot fit the declaration: %s", error.message);
    } else if (fix && comparison.fresh && !file->is_link) {
        struct span fresh = with_line_ends_of(arena, source->text, comparison.fresh);
        if (file_rewrite(arena, file->path, source_encode(arena, source, source->text),
                         source_encode(arena, source, fresh), &error))
            *PUSH(arena, &report->fixed) = (struct finding){
                RULE_STALE_EXPORT, SEVERITY_NOTE, "exported anew", .path = file->path, .line = 1};
        else
            finding_add(arena, found, RULE_UNREAD_FILE, SEVERITY_ERROR, "cannot write %s",
                        error.message);
    } else if (states[comparison.state].message) {
        finding_add(arena, found, RULE_STALE_EXPORT, states[comparison.state].severity,
                    "this file %s%s", states[comparison.state].message,
                    comparison.fresh ? "; 'archpolicy lint --fix' writes it anew" : "");
    }
}

void exports_check(const struct project *project, const struct criteria *criteria, bool fix,
                   struct lint_report *report) {
    for (size_t i = 0; i < project->exports.count; i++) {
        const struct project_file *file = project->exports.items[i];
        struct findings found = {0};
        if (!file->is_reported && !project->reports_exports)
            continue;
        report->exports++;
        check_export(project, file, fix, &found, report);
        for (size_t j = 0; j < found.count; j++) {
            found.items[j].line = found.items[j].column = 1;
            lint_report_file(report, project, file, criteria->allowed, found.items[j]);
        }
    }
}
