#ifndef ARCHPOLICY_CLI_FEATURES_H
#define ARCHPOLICY_CLI_FEATURES_H

#include "cli/command.h"

extern const struct command command_features;

#endif
