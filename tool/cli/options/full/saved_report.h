/* Reads back what inspect, check and suggest print under --json. */
#ifndef ARCHPOLICY_CLI_OPTIONS_FULL_SAVED_REPORT_H
#define ARCHPOLICY_CLI_OPTIONS_FULL_SAVED_REPORT_H

#include "cli/options/diff_side.h"

/* Takes the report's images and not its verdicts, so that it answers for any fleet and driver, and
 * for GPUs that were unknown when it was saved. Keys that it does not know are passed over. */
bool saved_report_read(struct arena *arena, struct span text, struct side *side,
                       struct error *error);

#endif
