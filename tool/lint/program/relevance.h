/* Most statements of a build cannot affect any list. This marks them, so that the resolver skips
 * them. */
#ifndef ARCHPOLICY_LINT_PROGRAM_RELEVANCE_H
#define ARCHPOLICY_LINT_PROGRAM_RELEVANCE_H

#include "base/table.h"
#include "lint/program/program.h"

/* The statements from `first` up to `end` are those of one file, and `top` is its outermost block.
 * Adds the names that the file reads to `read_names`; `X="$X more"` is no reading of X. With
 * `keeps_all`, nothing is marked. */
void relevance_mark(struct arena *arena, const struct program *program, size_t first, size_t end,
                    const struct block *top, bool keeps_all, struct table *read_names);

#endif
