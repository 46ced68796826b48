/* The policy and the options from which a list is suggested. */
#ifndef ARCHPOLICY_CLI_OPTIONS_LIST_REQUEST_H
#define ARCHPOLICY_CLI_OPTIONS_LIST_REQUEST_H

#include "cli/options/list_needs.h"
#include "model/rules/suggestion.h"

#if defined(__aarch64__) || defined(_M_ARM64)
#define OWN_PLATFORM PLATFORM_AARCH64
#else
#define OWN_PLATFORM PLATFORM_X86_64
#endif

extern const struct option option_list_format, option_fallback, option_targets;

/* Reads the operand POLICY, --format, --fallback, --feature, --targets and the needs.
 * suggestion->criteria must have been read. */
bool list_request_read(struct invocation *invocation, struct suggestion *suggestion);

#endif
