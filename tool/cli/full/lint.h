/* archpolicy lint */
#ifndef ARCHPOLICY_CLI_FULL_LINT_H
#define ARCHPOLICY_CLI_FULL_LINT_H

#include "cli/command.h"

extern const struct command command_lint;

#endif
