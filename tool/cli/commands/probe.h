#ifndef ARCHPOLICY_CLI_COMMANDS_PROBE_H
#define ARCHPOLICY_CLI_COMMANDS_PROBE_H

#include "cli/options/command.h"

extern const struct command command_probe;

#endif
