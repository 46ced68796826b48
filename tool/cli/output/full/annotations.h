/* Findings as GitHub's workflow commands, which it shows beside the lines of a pull request. */
#ifndef ARCHPOLICY_CLI_OUTPUT_FULL_ANNOTATIONS_H
#define ARCHPOLICY_CLI_OUTPUT_FULL_ANNOTATIONS_H

#include "model/rules/finding.h"

void annotations_print(struct arena *arena, const struct findings *findings);

#endif
