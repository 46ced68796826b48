#ifndef ARCHPOLICY_CLI_COMMANDS_FEATURES_H
#define ARCHPOLICY_CLI_COMMANDS_FEATURES_H

#include "cli/options/command.h"

extern const struct command command_features;

#endif
