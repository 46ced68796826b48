/* A request to ArchPolicy's own CMake module: the arguments of archpolicy_select(), or one of the
 * variables ARCHPOLICY, ARCHPOLICY_GPUS and so on. It stands where a list would. */
#ifndef ARCHPOLICY_LINT_JUDGE_REQUEST_H
#define ARCHPOLICY_LINT_JUDGE_REQUEST_H

#include "lint/judge/judge.h"

/* As judge_sighting. The list that the policy gives must suit the toolkit, and serve the GPUs of
 * `criteria` besides the request's own. */
struct omissions judge_request(struct arena *arena, const struct units *units,
                               const struct resolution *resolution, const struct criteria *criteria,
                               const struct sighting *sighting, doubt_set suggested,
                               struct placed_findings *found);

#endif
