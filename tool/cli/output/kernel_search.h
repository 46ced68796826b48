/* inspect --kernel: finds kernels by name, and shows what each GPU has of them. */
#ifndef ARCHPOLICY_CLI_OUTPUT_KERNEL_SEARCH_H
#define ARCHPOLICY_CLI_OUTPUT_KERNEL_SEARCH_H

#include "base/emitter.h"
#include "cli/options/command.h"
#include "model/rules/criteria.h"
#include "model/verdict/artifact.h"

extern const struct option option_kernel;

struct kernel_match {
    const struct artifact *artifact;
    const struct group *group;
    const struct kernel *kernel;
    const char *name; /* demangled, if that is possible */
};

struct kernel_matches {
    struct kernel_match *items;
    size_t count, capacity;
};

/* Fails if a pattern matches nothing. */
bool kernels_search(struct invocation *invocation, const struct artifacts *files,
                    struct kernel_matches *matches);

void kernel_matches_text(struct arena *arena, const struct kernel_matches *matches,
                         const struct criteria *criteria);
/* Writes the key "kernels" with those of one file. */
void kernel_matches_json(struct arena *arena, struct emitter *json,
                         const struct kernel_matches *matches, const struct artifact *artifact,
                         const struct criteria *criteria);

#endif
