/* What the code asks of a list: --sources, --requires and --also, for suggest and check. */
#ifndef ARCHPOLICY_CLI_OPTIONS_LIST_NEEDS_H
#define ARCHPOLICY_CLI_OPTIONS_LIST_NEEDS_H

#include "cli/options/command.h"
#include "model/rules/needs.h"

extern const struct option option_sources, option_sources_from, option_include_dir, option_define,
    option_requires, option_also;

#define LIST_NEEDS_OPTIONS                                                                        \
    &option_sources, &option_sources_from, &option_include_dir, &option_define, &option_requires, \
        &option_also

/* Adds the options and the sources to `needs`. A feature that only `a` or `f` targets have sets
 * criteria->closed, since no PTX for later GPUs can be built then. */
bool list_needs_read(struct invocation *invocation, struct criteria *criteria, struct needs *needs);

#endif
