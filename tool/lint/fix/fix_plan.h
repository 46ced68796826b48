/* Which findings have a fix that can be put into the file, and where it goes. */
#ifndef ARCHPOLICY_LINT_FIX_FIX_PLAN_H
#define ARCHPOLICY_LINT_FIX_FIX_PLAN_H

#include "lint/analysis.h"

struct edit {
    struct project_file *file;
    size_t start, end; /* in the file's text */
    size_t line;
    const char *text;
    const struct finding *finding;
    bool joins_previous; /* the two fix parallel lists, so both are made or neither */
};

struct edits {
    struct edit *items;
    size_t count, capacity;
};

/* In the order of the files and their text; no two overlap. */
struct edits plan_edits(struct arena *arena, const struct criteria *criteria,
                        const struct analysis *analysis);
/* Whether a quote of either kind is open at that position, on its line. */
bool is_in_quotes(struct span text, size_t at);

#endif
