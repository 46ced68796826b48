/* Has the model apply its rules to one sighting. A rule is left out or lowered where the sighting
 * is unsure, since an error must mean that something breaks. */
#ifndef ARCHPOLICY_LINT_JUDGE_JUDGE_H
#define ARCHPOLICY_LINT_JUDGE_JUDGE_H

#include "lint/judge/effects.h"
#include "lint/judge/placed.h"
#include "lint/judge/reading.h"

/* The criteria's toolkit is for a list whose files state none. `suggested` has the doubts that
 * names raise, less those that the settings answer. */
struct omissions judge_sighting(struct arena *arena, const struct units *units,
                                const struct resolution *resolution, struct criteria criteria,
                                const struct sighting *sighting, const struct reading *reading,
                                doubt_set suggested, struct placed_findings *found);

#endif
