#ifndef ARCHPOLICY_CLI_CHECK_H
#define ARCHPOLICY_CLI_CHECK_H

#include "cli/command.h"

extern const struct command command_check;

#endif
