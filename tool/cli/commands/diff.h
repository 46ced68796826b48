#ifndef ARCHPOLICY_CLI_COMMANDS_DIFF_H
#define ARCHPOLICY_CLI_COMMANDS_DIFF_H

#include "cli/options/command.h"

extern const struct command command_diff;

#endif
