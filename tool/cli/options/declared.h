/* Gives a command the values of the project's declaration, where the user has given none. */
#ifndef ARCHPOLICY_CLI_OPTIONS_DECLARED_H
#define ARCHPOLICY_CLI_OPTIONS_DECLARED_H

#include "cli/options/command.h"

/* Call after command_parse. It leaves alone a command that has a --config of its own. */
bool declared_supply(struct invocation *invocation);

#endif
