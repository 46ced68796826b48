/* Checks that each device link of a plan has the same targets as the objects that it links. */
#ifndef ARCHPOLICY_COMMANDS_DEVICE_LINKS_H
#define ARCHPOLICY_COMMANDS_DEVICE_LINKS_H

#include "commands/plan.h"

/* Adds link-mismatch. Objects that reach a link inside a static library cannot be traced. */
void plan_check_links(struct plan *plan);

#endif
