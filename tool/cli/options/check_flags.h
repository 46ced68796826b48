/* check --flags: what a source gets from a list and from compiler flags together. */
#ifndef ARCHPOLICY_CLI_OPTIONS_CHECK_FLAGS_H
#define ARCHPOLICY_CLI_OPTIONS_CHECK_FLAGS_H

#include "base/emitter.h"
#include "cli/options/command.h"
#include "model/list/compilation.h"
#include "model/rules/criteria.h"

extern const struct option option_flags;

struct given_flags {
    struct compilation compilation;
    struct strings target_flags; /* those that name targets, as they were written */
};

/* Adds the images of every --flags to `list`, with extra-image or default-arch. */
void given_flags_apply(struct invocation *invocation, const struct criteria *criteria,
                       struct list *list, struct given_flags *flags, struct findings *findings);
/* Writes the key "flags". */
void given_flags_json(struct emitter *json, const struct given_flags *flags);

#endif
