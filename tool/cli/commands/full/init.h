#ifndef ARCHPOLICY_CLI_COMMANDS_FULL_INIT_H
#define ARCHPOLICY_CLI_COMMANDS_FULL_INIT_H

#include "cli/options/command.h"

extern const struct command command_init;

#endif
