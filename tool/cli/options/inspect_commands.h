/* inspect --commands: compiler command lines in place of the objects that they make. */
#ifndef ARCHPOLICY_CLI_OPTIONS_INSPECT_COMMANDS_H
#define ARCHPOLICY_CLI_OPTIONS_INSPECT_COMMANDS_H

#include "cli/options/command.h"
#include "model/rules/finding.h"
#include "model/verdict/artifact.h"

extern const struct option option_commands;

/* Appends an object for each CUDA source that the file at `path` compiles, and what is wrong with
 * the flags themselves. `toolkit` may be NULL. */
bool commands_read(struct invocation *invocation, const char *path, const struct toolkit *toolkit,
                   struct artifacts *objects, struct findings *findings);

#endif
