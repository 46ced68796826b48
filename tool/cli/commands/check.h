#ifndef ARCHPOLICY_CLI_COMMANDS_CHECK_H
#define ARCHPOLICY_CLI_COMMANDS_CHECK_H

#include "cli/options/command.h"

extern const struct command command_check;

#endif
