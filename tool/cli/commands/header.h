#ifndef ARCHPOLICY_CLI_COMMANDS_HEADER_H
#define ARCHPOLICY_CLI_COMMANDS_HEADER_H

#include "cli/options/command.h"

extern const struct command command_header;

#endif
