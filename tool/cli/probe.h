#ifndef ARCHPOLICY_CLI_PROBE_H
#define ARCHPOLICY_CLI_PROBE_H

#include "cli/command.h"

extern const struct command command_probe;

#endif
