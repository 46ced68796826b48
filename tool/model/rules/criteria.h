/* What a list or an artifact is chosen for and judged against. */
#ifndef ARCHPOLICY_MODEL_RULES_CRITERIA_H
#define ARCHPOLICY_MODEL_RULES_CRITERIA_H

#include "model/hardware/toolkit.h"
#include "model/rules/finding.h"
#include "model/verdict/coverage.h"

/* How much of what gets built a list shows. */
enum extent {
    EXTENT_WHOLE,   /* every image */
    EXTENT_TARGETS, /* every target, but not which of them get PTX */
    EXTENT_PART,    /* some targets; others are added elsewhere */
};

/* What is known about a list beyond its text. {0} is a whole list that is meant for every GPU. */
struct list_context {
    enum extent extent;
    bool may_be_job;                 /* in CI, where a list for one GPU may be meant for it alone */
    bool is_builders;                /* --builder: whoever builds chose it, not the project */
    bool is_for_one_target;          /* of a build, whose other targets may serve the other GPUs */
    struct rule_set inapplicable;    /* not raised, such as no-ptx for a part of a list */
    const char *guesses[RULE_COUNT]; /* the `guess` of each rule's findings, or NULL */
    const char *toolkit_source;      /* "the toolkit is that of Dockerfile:3", or NULL */
};

/* {0} is no toolkit, no named GPU, x86_64. */
struct criteria {
    const struct toolkit *toolkit; /* NULL if none is named */
    struct fleet named;            /* --gpus; empty for the default fleet */
    struct fleet optional;         /* --optional-gpus: those of `named` that a toolkit may lack */
    int minimum;                   /* --min, or 0 */
    enum platform platform;
    int driver;              /* --driver, or 0 */
    bool closed;             /* --closed: GPUs outside the fleet do not matter */
    struct rule_set allowed; /* --allow: dropped by grade_findings, and not demanded of a fix */
    bool is_strict;          /* --strict */
    struct list_context context;
    const struct fleet *excused; /* GPUs that another file of the package is for, or NULL */
    bool wants_details;          /* --details: like findings are not merged */
};

/* Names a GPU that must work wherever the toolkit can build for it. False if the fleet is full. */
bool criteria_add_optional(struct criteria *criteria, struct gpu gpu);
/* Takes an optional GPU out of `named` if the toolkit has no cubin for it, or if it needs an Arm
 * CPU and the platform is x86_64. If that would leave no GPU, they all stay. */
void criteria_drop_optional(struct criteria *criteria);
/* The same for built files, which tell their own toolkit and CPU: an optional GPU counts if it does
 * for any of them. */
struct artifact;
void criteria_fit_optional(struct criteria *criteria, const struct artifact *files, size_t count);
/* The GPUs that must work: the named ones, or else the default fleet. */
struct fleet criteria_fleet(const struct criteria *criteria);
/* The rows of a report: the named GPUs, or else all of the platform and CAPABILITY_FUTURE. */
struct fleet criteria_rows(const struct criteria *criteria);
/* Whether the GPU is among the `excused` ones. */
bool criteria_excuse(const struct criteria *criteria, int capability);
/* The toolkits to try for a fix, by index: the named one, or else the table's from the oldest. */
bool criteria_toolkit_at(const struct criteria *criteria, size_t index, struct toolkit *toolkit);
/* Whether the oldest driver compiles the toolkit's PTX; true if either is unknown. */
bool criteria_allow_jit(const struct criteria *criteria);

#endif
