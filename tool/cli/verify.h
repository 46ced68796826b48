#ifndef ARCHPOLICY_CLI_VERIFY_H
#define ARCHPOLICY_CLI_VERIFY_H

#include "cli/command.h"

extern const struct command command_verify;

#endif
