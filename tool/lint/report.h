/* What lint has to say, by file, line and column. */
#ifndef ARCHPOLICY_LINT_REPORT_H
#define ARCHPOLICY_LINT_REPORT_H

#include "lint/analysis.h"

struct lint_list {
    const char *path;
    struct position position;
    const char *text;
    const char *name;    /* that it goes by, or NULL */
    const char *toolkit; /* "12.8", "13.0 or later", or NULL */
    enum dialect dialect;
    const struct image *images;
    size_t image_count;
    bool is_whole;             /* it was judged as everything that a build gets */
    bool is_piece;             /* a literal inside other lists, which is not counted */
    const char *toolkit_place; /* "Dockerfile:3", or NULL */
    bool checked[CHECK_COUNT];
    const char *why_not; /* or NULL */
};

struct lint_report {
    struct findings findings; /* notes too */
    struct findings fixed;    /* by --fix; each message is the new text */
    struct strings skipped;   /* the folders that were skipped by name */
    struct {
        struct lint_list *items;
        size_t count, capacity;
    } lists;
    size_t exports;                      /* exported files that were looked at */
    size_t files;                        /* that were read */
    size_t in_full, in_part, not_at_all; /* how many lists were checked that far */
};

/* Adds a finding about a whole file, unless `allowed` or the settings silence it. */
void lint_report_file(struct lint_report *report, const struct project *project,
                      const struct project_file *file, struct rule_set allowed,
                      struct finding finding);
void lint_report_analysis(struct arena *arena, struct lint_report *report,
                          const struct analysis *analysis);
const char *check_name(enum check check);

#endif
