/* A quick look that spares most files the readers. Lint's speed rests on it. */
#ifndef ARCHPOLICY_LINT_FILES_PREFILTER_H
#define ARCHPOLICY_LINT_FILES_PREFILTER_H

#include "base/text.h"

/* True of a text that has a list's name or a list's shape in it. In a program, which has many
 * numbers and many things called arch, only the surest names and shapes count. */
bool text_may_hold_list(struct span text, bool is_program);
/* True of a text that may state a toolkit, hand one on, or take its matrix from a file. */
bool text_may_name_toolkit(struct span text);

#endif
