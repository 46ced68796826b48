/* What the CMake module runs. It is no interface for people, and may change in any release. */
#ifndef ARCHPOLICY_CLI_COMMANDS_CMAKE_H
#define ARCHPOLICY_CLI_COMMANDS_CMAKE_H

#include "cli/options/command.h"

extern const struct command command_cmake;

#endif
