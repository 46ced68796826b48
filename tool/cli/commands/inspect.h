#ifndef ARCHPOLICY_CLI_COMMANDS_INSPECT_H
#define ARCHPOLICY_CLI_COMMANDS_INSPECT_H

#include "cli/options/command.h"

extern const struct command command_inspect;

#endif
