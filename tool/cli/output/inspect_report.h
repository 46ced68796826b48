/* The report of inspect, as text, Markdown and JSON. */
#ifndef ARCHPOLICY_CLI_OUTPUT_INSPECT_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_INSPECT_REPORT_H

#include "binary/judge/inspection.h"
#include "cli/output/kernel_search.h"
#include "cli/output/report.h"

void inspection_print_text(struct arena *arena, const struct inspection *inspection,
                           const struct kernel_matches *matches);
/* The same with a row for each package, even if there is only one file. */
void inspection_print_summary(struct arena *arena, const struct inspection *inspection);
void inspection_print_markdown(struct arena *arena, const struct inspection *inspection);
void inspection_print_json(const struct invocation *invocation, const struct inspection *inspection,
                           const struct kernel_matches *matches);

#endif
