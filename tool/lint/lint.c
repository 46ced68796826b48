#include "lint/lint.h"

#include "base/rewrite.h"
#include "lint/exports.h"
#include "lint/files/gather.h"
#include "lint/fix/fix.h"

/* A file that cannot be written gets its old text back. Returns whether any did. */
static bool write_fixes(struct arena *arena, const struct fixed_files *fixed,
                        struct lint_report *report) {
    bool has_failed = false;
    for (size_t i = 0; i < fixed->count; i++) {
        const struct fixed_file *change = fixed->items[i];
        struct source_text *source = &change->file->source;
        struct error error;
        if (!file_rewrite(arena, change->file->path, source_encode(arena, source, change->before),
                          source_encode(arena, source, source->text), &error)) {
            finding_add(arena, &report->findings, RULE_UNREAD_FILE, SEVERITY_ERROR,
                        "cannot write %s", error.message);
            source->text = change->before;
            has_failed = true;
            continue;
        }
        for (size_t j = 0; j < change->count; j++) {
            const struct applied_fix *fix = &change->items[j];
            *PUSH(arena, &report->fixed) =
                (struct finding){fix->rule, SEVERITY_NOTE, fix->replacement,
                                 .path = change->file->path, .line = fix->line};
        }
    }
    return has_failed;
}

bool lint_run(struct arena *arena, const struct lint_request *request, struct lint_report *report,
              struct error *error) {
    *report = (struct lint_report){0};
    struct project project = {.arena = arena, .config = request->config};
    struct gathering gathering = {&project, report, &request->criteria.allowed, NULL};
    struct strings here = {(const char *[]){"."}, 1, 1};
    struct analysis analysis;
    if (!gather(&gathering, request->paths.count ? &request->paths : &here, error))
        return false;
    analyse(arena, &project, &request->criteria, &analysis);
    if (request->fix) {
        struct fixed_files fixed = fix_project(arena, &project, &request->criteria, &analysis);
        if (write_fixes(arena, &fixed, report))
            analyse(arena, &project, &request->criteria, &analysis);
    }
    exports_check(&project, &request->criteria, request->fix, report);
    lint_report_analysis(arena, report, &analysis);
    return true;
}
