#ifndef ARCHPOLICY_CLI_COMMANDS_VERIFY_H
#define ARCHPOLICY_CLI_COMMANDS_VERIFY_H

#include "cli/options/command.h"

extern const struct command command_verify;

#endif
