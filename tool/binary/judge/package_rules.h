/* Applies the rules to each file of each package, for the GPUs that need that file. */
#ifndef ARCHPOLICY_BINARY_JUDGE_PACKAGE_RULES_H
#define ARCHPOLICY_BINARY_JUDGE_PACKAGE_RULES_H

#include "binary/judge/package_verdict.h"

void packages_check(struct arena *arena, const struct packages *packages,
                    const struct criteria *criteria, struct findings *findings);

#endif
