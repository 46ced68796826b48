/* The last lines of a report: whether everything that was inspected runs on one GPU. */
#ifndef ARCHPOLICY_BINARY_JUDGE_ANSWER_H
#define ARCHPOLICY_BINARY_JUDGE_ANSWER_H

#include "binary/judge/inspection.h"

/* The worst first. */
enum outcome {
    OUTCOME_FAILS,
    OUTCOME_IN_PART,
    OUTCOME_MAY_FAIL,
    OUTCOME_UNKNOWN,
    OUTCOME_RUNS,
    OUTCOME_COUNT
};

struct answer {
    struct strings packages[OUTCOME_COUNT]; /* such as "torch 2.8.0" */
    int driver;                             /* the oldest that suits every package, or 0 */
    uint64_t ptx_bytes;                     /* that the driver would compile */
};

/* Call it after inspection_judge. */
struct answer answer_for_gpu(struct arena *arena, const struct inspection *inspection,
                             int capability);

#endif
