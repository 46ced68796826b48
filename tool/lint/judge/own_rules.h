/* The rules about how a file hands a list on. The model has those about the list itself. */
#ifndef ARCHPOLICY_LINT_JUDGE_OWN_RULES_H
#define ARCHPOLICY_LINT_JUDGE_OWN_RULES_H

#include "lint/judge/placed.h"
#include "lint/judge/reading.h"

void judge_quoting(struct arena *arena, const struct sighting *sighting,
                   const struct reading *reading, struct placed_findings *found);
/* native, numbers that YAML changes, and what one version of torch refuses. */
void judge_delivery(struct arena *arena, const struct program *program,
                    const struct sighting *sighting, const struct reading *reading,
                    struct placed_findings *found);
struct placed_finding judge_hazard(struct arena *arena, const struct units *units,
                                   struct hazard hazard);

#endif
