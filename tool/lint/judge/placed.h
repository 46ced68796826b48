/* Findings that are not yet a file, a line and a column. */
#ifndef ARCHPOLICY_LINT_JUDGE_PLACED_H
#define ARCHPOLICY_LINT_JUDGE_PLACED_H

#include "lint/resolve/resolve.h"
#include "model/rules/finding.h"

struct placed_finding {
    struct finding finding;
    uint32_t offset;
    const struct sighting *sighting;   /* or NULL */
    const struct statement *statement; /* that it is about */
    int toolkit;                       /* the version that it was judged against, or 0 */
    uint64_t order;                    /* in the report */
};

struct placed_findings {
    struct placed_finding *items;
    size_t count, capacity;
};

#endif
