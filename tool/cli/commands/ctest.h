#ifndef ARCHPOLICY_CLI_COMMANDS_CTEST_H
#define ARCHPOLICY_CLI_COMMANDS_CTEST_H

#include "cli/options/command.h"

extern const struct command command_ctest;

#endif
