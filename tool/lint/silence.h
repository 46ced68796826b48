/* `archpolicy: allow RULE` in a comment. */
#ifndef ARCHPOLICY_LINT_SILENCE_H
#define ARCHPOLICY_LINT_SILENCE_H

#include "lint/program.h"
#include "lint/source.h"
#include "model/finding.h"

/* For each line from 1, the rules that are allowed on it; NULL if the file has no such comment.
 * A comment covers its own line and that line's continuations; one on a line of its own covers
 * the next line of code too. A word that is no rule gets a note. */
const struct rule_set *silence_read(struct arena *arena, const struct source *source,
                                    struct notes *notes);

#endif
