/* Runs a test of archpolicy_add_tests. It is no interface for people, and may change. */
#ifndef ARCHPOLICY_CLI_COMMANDS_CTEST_H
#define ARCHPOLICY_CLI_COMMANDS_CTEST_H

#include "cli/options/command.h"

extern const struct command command_ctest;

#endif
