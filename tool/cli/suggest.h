#ifndef ARCHPOLICY_CLI_SUGGEST_H
#define ARCHPOLICY_CLI_SUGGEST_H

#include "cli/command.h"

extern const struct command command_suggest;

#endif
