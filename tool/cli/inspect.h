#ifndef ARCHPOLICY_CLI_INSPECT_H
#define ARCHPOLICY_CLI_INSPECT_H

#include "cli/command.h"

extern const struct command command_inspect;

#endif
