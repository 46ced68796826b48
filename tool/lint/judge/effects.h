/* What lint's doubts do: leave out a check and say so, or lower a finding and say why. */
#ifndef ARCHPOLICY_LINT_JUDGE_EFFECTS_H
#define ARCHPOLICY_LINT_JUDGE_EFFECTS_H

#include "lint/program/doubt.h"
#include "model/rules/criteria.h"

enum check { CHECK_SYNTAX, CHECK_TOOLKIT, CHECK_COVERAGE, CHECK_COUNT };

/* For each check, why it was not made; NULL if it was. */
struct omissions {
    const char *why_not[CHECK_COUNT];
};

struct omissions omit_everything(const char *reason);
struct omissions doubts_omit(doubt_set doubts);
/* The `guess` for a finding of that rule, or NULL. */
const char *doubts_guess(doubt_set doubts, enum rule rule);
/* Sets the extent, the rules that do not apply, and the guesses. */
void doubts_apply(doubt_set doubts, struct list_context *context);

#endif
