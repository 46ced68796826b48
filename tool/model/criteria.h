/* What a list or an artifact is chosen for and judged against. */
#ifndef ARCHPOLICY_MODEL_CRITERIA_H
#define ARCHPOLICY_MODEL_CRITERIA_H

#include "model/coverage.h"
#include "model/finding.h"
#include "model/toolkit.h"

/* {0} is no toolkit, no named GPU, x86_64. */
struct criteria {
    const struct toolkit *toolkit; /* NULL if none is named */
    struct fleet named;            /* --gpus; empty for the default fleet */
    int minimum;                   /* --min, or 0 */
    enum platform platform;
    int driver; /* --driver, or 0 */
    bool closed;
    struct rule_set allowed; /* neither reported nor demanded of a fix */
};

/* The GPUs that must work: the named ones, or else the default fleet. */
struct fleet criteria_fleet(const struct criteria *criteria);
/* The rows of a report: the named GPUs, or else all of the platform and CAPABILITY_FUTURE. */
struct fleet criteria_rows(const struct criteria *criteria);
/* Whether the oldest driver compiles the toolkit's PTX; true if either is unknown. */
bool criteria_allow_jit(const struct criteria *criteria);

#endif
