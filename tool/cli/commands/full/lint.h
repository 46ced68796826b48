/* archpolicy lint */
#ifndef ARCHPOLICY_CLI_COMMANDS_FULL_LINT_H
#define ARCHPOLICY_CLI_COMMANDS_FULL_LINT_H

#include "cli/options/command.h"

extern const struct command command_lint;

#endif
