/* Takes a project through read, resolve and judge. The only I/O is the project's `load`. */
#ifndef ARCHPOLICY_LINT_ANALYSIS_H
#define ARCHPOLICY_LINT_ANALYSIS_H

#include "lint/judge/collect.h"

struct analysis {
    struct units units;
    struct resolution resolution;
    struct collection found;
};

/* `result` must stay where it is. */
void analyse(struct arena *arena, const struct project *project, const struct criteria *criteria,
             struct analysis *result);

#endif
