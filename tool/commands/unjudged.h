/* Says which commands were not judged, so that none with architecture flags is passed over. */
#ifndef ARCHPOLICY_COMMANDS_UNJUDGED_H
#define ARCHPOLICY_COMMANDS_UNJUDGED_H

#include "commands/plan.h"

#define UNKNOWN_COMPILER "its compiler is neither nvcc nor clang"

/* An unread-file finding, unless the source is excluded. Of warnings, only the first is kept: a
 * build's commands all have the same trouble. */
void unjudged_add(struct plan *plan, enum severity severity, struct span source, size_t line,
                  const char *why);
/* The same, once, for a command that is judged, though some of its arguments are not known. */
void unjudged_add_doubt(struct plan *plan, size_t line, const char *why);

/* Why an argument may stand for others, or NULL. */
const char *unjudged_variable(struct arena *arena, const struct spans *arguments);

/* For a run of nvcc in which no CUDA source was found. */
void unjudged_check_sourceless(struct plan *plan, struct arena *scratch,
                               const struct compiler_command *command,
                               const struct compilation *compilation, size_t line);
/* For words that run no known compiler. `line` is 0 in a database. */
void unjudged_check_other(struct plan *plan, struct arena *scratch, const struct spans *words,
                          size_t line);

#endif
