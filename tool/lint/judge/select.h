/* One list is seen many times: where it is written, where it is handed on, and once for each file
 * that leads to it. This chooses the sightings that say most. */
#ifndef ARCHPOLICY_LINT_JUDGE_SELECT_H
#define ARCHPOLICY_LINT_JUDGE_SELECT_H

#include "lint/resolve/resolve.h"

/* Sets `selected` in each, and adds DOUBT_OVERRIDDEN. */
void select_sightings(const struct resolution *resolution);

/* Steps through the offsets of a list's entries. `*at` starts at 0. */
bool next_entry_offset(struct traced text, size_t *at, uint32_t *offset);

#endif
