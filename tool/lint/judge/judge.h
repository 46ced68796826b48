/* The third stage: tells the model what is known about a sighting, and places its findings. A rule
 * is applied only as far as the sighting is sure, because an error has to mean that something
 * breaks. */
#ifndef ARCHPOLICY_LINT_JUDGE_JUDGE_H
#define ARCHPOLICY_LINT_JUDGE_JUDGE_H

#include "lint/judge/placed.h"
#include "lint/judge/reading.h"
#include "model/rules/criteria.h"

enum check { CHECK_SYNTAX, CHECK_TOOLKIT, CHECK_COVERAGE, CHECK_COUNT };

/* For each check, why it was not made; NULL if it was. */
struct omissions {
    const char *why_not[CHECK_COUNT];
};

struct omissions omit_everything(const char *reason);

/* The criteria's toolkit is for a list whose files state none. */
struct omissions judge_sighting(struct arena *arena, const struct units *units,
                                const struct resolution *resolution, struct criteria criteria,
                                const struct sighting *sighting, const struct reading *reading,
                                struct placed_findings *found);

#endif
