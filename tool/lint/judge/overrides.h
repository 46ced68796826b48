/* A caller that lint cannot follow, such as a Python script or a Jenkinsfile, may still override a
 * default toolkit. */
#ifndef ARCHPOLICY_LINT_JUDGE_OVERRIDES_H
#define ARCHPOLICY_LINT_JUDGE_OVERRIDES_H

#include "lint/program/units.h"

/* Whether another file seems to set the default `name` of `unit`. `reads_programs` searches Python
 * files and the like too, which is slow. */
bool may_be_overridden(const struct units *units, const struct unit *unit, struct span name,
                       bool reads_programs);

#endif
