/* Finds the project's files on the disk and reads them. What it cannot read, it reports. */
#ifndef ARCHPOLICY_LINT_FILES_GATHER_H
#define ARCHPOLICY_LINT_FILES_GATHER_H

#include "lint/report.h"

/* The caller sets all but `bytes`. */
struct gathering {
    struct project *project;
    struct lint_report *report;
    const struct rule_set *allowed;
    char *bytes; /* for one file after another; only the pages that are used cost anything */
};

/* Adds the files under the operands, and then the others that may tell how those are built. Fails
 * only if an operand does not exist. */
bool gather(struct gathering *gathering, const struct strings *operands, struct error *error);

#endif
