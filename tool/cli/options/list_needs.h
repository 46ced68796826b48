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

/* Reads the options and the sources into `needs`, beside what it has. A requirement that no plain
 * PTX meets closes `criteria`. */
bool list_needs_read(struct invocation *invocation, struct criteria *criteria, struct needs *needs);

#endif
