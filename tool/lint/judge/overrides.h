/* A caller that lint cannot follow, such as a Python script or a Jenkinsfile, may still override a
 * default toolkit. */
#ifndef ARCHPOLICY_LINT_JUDGE_OVERRIDES_H
#define ARCHPOLICY_LINT_JUDGE_OVERRIDES_H

#include "lint/program/units.h"

/* Whether another file has the look of setting the default `name` of `unit`. Reading every program
 * for that takes long. */
bool may_be_overridden(const struct units *units, const struct unit *unit, struct span name,
                       bool reads_programs);

#endif
