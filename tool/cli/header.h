#ifndef ARCHPOLICY_CLI_HEADER_H
#define ARCHPOLICY_CLI_HEADER_H

#include "cli/command.h"

extern const struct command command_header;

#endif
