/* The rule stale-export: checks each exported file against the declaration. */
#ifndef ARCHPOLICY_LINT_EXPORTS_H
#define ARCHPOLICY_LINT_EXPORTS_H

#include "lint/report.h"

/* With `fix`, writes a stale file anew instead of reporting it. */
void exports_check(const struct project *project, const struct criteria *criteria, bool fix,
                   struct lint_report *report);

#endif
