#ifndef ARCHPOLICY_CLI_COMMANDS_EXPORT_H
#define ARCHPOLICY_CLI_COMMANDS_EXPORT_H

#include "cli/options/command.h"

extern const struct command command_export;

#endif
