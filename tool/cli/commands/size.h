/* archpolicy size */
#ifndef ARCHPOLICY_CLI_COMMANDS_SIZE_H
#define ARCHPOLICY_CLI_COMMANDS_SIZE_H

#include "cli/options/command.h"

extern const struct command command_size;

#endif
