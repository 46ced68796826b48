/* `archpolicy: allow RULE` in a comment. */
#ifndef ARCHPOLICY_LINT_JUDGE_SILENCE_H
#define ARCHPOLICY_LINT_JUDGE_SILENCE_H

#include "document/source.h"
#include "lint/program/program.h"
#include "model/rules/finding.h"

/* For each line from 1, the rules that are allowed on it; NULL if the file has no such comment.
 * A comment covers its line, or the next line of code if it stands alone, with that line's
 * continuations and whatever is indented below it. A word that is no rule gets a note. */
const struct rule_set *silence_read(struct arena *arena, const struct source_text *source,
                                    struct notes *notes);

#endif
