/* Findings as GitHub's workflow commands, which it shows beside the lines of a pull request. */
#ifndef ARCHPOLICY_CLI_OUTPUT_FULL_ANNOTATIONS_H
#define ARCHPOLICY_CLI_OUTPUT_FULL_ANNOTATIONS_H

#include "model/rules/finding.h"

void annotations_print(struct arena *arena, const struct findings *findings);

/* One printable line in a form that the runner cannot take for a command. */
const char *annotations_plain_line(struct arena *arena, const char *line);

#endif
