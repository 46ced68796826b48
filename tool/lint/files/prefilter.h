/* A quick test of whether a file is worth parsing. Most are not, which makes lint fast. It takes
 * its words from program/clues.c, and comments do not count. */
#ifndef ARCHPOLICY_LINT_FILES_PREFILTER_H
#define ARCHPOLICY_LINT_FILES_PREFILTER_H

#include "base/text.h"

const struct prefilter *prefilter_make(struct arena *arena);
/* True of a text that has a list's name or a list's shape in it. In a program, which has many
 * numbers and many things called arch, only the surest names and shapes count. */
bool text_may_hold_list(const struct prefilter *prefilter, struct span text, bool is_program);
/* True of a text that may state a toolkit, hand one on, or take its matrix from a file. */
bool text_may_name_toolkit(struct span text);

#endif
