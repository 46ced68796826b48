/* Findings as SARIF 2.1.0, for code scanning. */
#ifndef ARCHPOLICY_CLI_OUTPUT_FULL_SARIF_H
#define ARCHPOLICY_CLI_OUTPUT_FULL_SARIF_H

#include "model/rules/finding.h"

void sarif_print(struct arena *arena, const struct findings *findings);

#endif
