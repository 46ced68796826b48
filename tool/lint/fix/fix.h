/* --fix. A fix is safe if it replaces one literal, takes code from no GPU, and suits every job that
 * uses the literal. Afterwards lint must find less, and nothing new. */
#ifndef ARCHPOLICY_LINT_FIX_FIX_H
#define ARCHPOLICY_LINT_FIX_FIX_H

#include "lint/analysis.h"

struct applied_fix {
    size_t line;
    enum rule rule;
    const char *replacement;
};

struct fixed_file {
    struct project_file *file;
    struct span before;
    struct applied_fix *items; /* by line */
    size_t count, capacity;
};

struct fixed_files {
    struct fixed_file **items;
    size_t count, capacity;
};

/* Changes the texts of the project's files until no safe fix is left, and writes nothing.
 * `analysis` then describes the new texts. */
struct fixed_files fix_project(struct arena *arena, const struct project *project,
                               const struct criteria *criteria, struct analysis *analysis);

#endif
