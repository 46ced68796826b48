/* Which of inspect's findings a person is shown. */
#ifndef ARCHPOLICY_CLI_OUTPUT_INSPECT_FINDINGS_H
#define ARCHPOLICY_CLI_OUTPUT_INSPECT_FINDINGS_H

#include "binary/judge/inspection.h"

/* Errors first, and one finding for each package and cause. `has_rows` is for a report with a row
 * for each package. `hidden` counts the warnings that are left out. */
struct findings findings_to_show(struct arena *arena, const struct inspection *inspection,
                                 bool has_rows, size_t *hidden);

#endif
