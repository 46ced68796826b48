#ifndef ARCHPOLICY_CLI_DIFF_H
#define ARCHPOLICY_CLI_DIFF_H

#include "cli/command.h"

extern const struct command command_diff;

#endif
