/* Reports the commands that could not be judged, so that none with architecture flags is skipped
 * silently. */
#ifndef ARCHPOLICY_COMMANDS_UNJUDGED_H
#define ARCHPOLICY_COMMANDS_UNJUDGED_H

#include "commands/plan.h"

#define UNKNOWN_COMPILER "its compiler is neither nvcc nor clang"

/* Adds an unread-file finding, unless the source is excluded. Only the first warning is kept, since
 * a build's commands tend to have the same problem. */
void unjudged_add(struct plan *plan, enum severity severity, struct span source, size_t line,
                  const char *why);
/* Warns, once, that a command was judged though some of its arguments are not known. */
void unjudged_add_incomplete(struct plan *plan, size_t line, const char *why);

/* If an argument is an unexpanded variable such as $FLAGS, a message about it; else NULL. */
const char *unjudged_variable(struct arena *arena, const struct spans *arguments);

/* For a run of nvcc in which no CUDA source was found. */
void unjudged_check_sourceless(struct plan *plan, struct arena *scratch,
                               const struct compiler_command *command,
                               const struct compilation *compilation, size_t line);
/* For words that run no known compiler. `line` is 0 in a database. */
void unjudged_check_other(struct plan *plan, struct arena *scratch, const struct spans *words,
                          size_t line);

#endif
