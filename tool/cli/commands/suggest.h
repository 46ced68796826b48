#ifndef ARCHPOLICY_CLI_COMMANDS_SUGGEST_H
#define ARCHPOLICY_CLI_COMMANDS_SUGGEST_H

#include "cli/options/command.h"

extern const struct command command_suggest;

#endif
