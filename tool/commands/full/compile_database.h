/* compile_commands.json, as CMake, Meson, Ninja and Bear write it. */
#ifndef ARCHPOLICY_COMMANDS_FULL_COMPILE_DATABASE_H
#define ARCHPOLICY_COMMANDS_FULL_COMPILE_DATABASE_H

#include "base/error.h"
#include "commands/plan.h"

bool database_read(struct plan *plan, struct span text, struct error *error);

#endif
