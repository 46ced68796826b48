/* What is wrong, as data. */
#ifndef ARCHPOLICY_MODEL_FINDING_H
#define ARCHPOLICY_MODEL_FINDING_H

#include "model/image.h"

enum rule {
    /* lists */
    RULE_SYNTAX,
    RULE_UNSUPPORTED_ARCH,
    RULE_CONFLICT,
    RULE_SPECIFIC_PTX_TAIL,
    RULE_UNCOVERED_GPU,
    RULE_OLD_DRIVER,
    RULE_NO_PTX,
    RULE_GAP,
    RULE_NEWER_GPU,
    RULE_JIT_ONLY,
    RULE_UNRESOLVED,
    RULE_MISSING_FEATURE,
    /* lint */
    RULE_UNQUOTED_LIST,
    RULE_SET_AFTER_PROJECT,
    RULE_NATIVE_IN_CI,
    /* inspect */
    RULE_MISSING_IMAGE,
    RULE_EXTRA_IMAGE,
    RULE_PARTIAL_COVERAGE,
    RULE_UNKNOWN_COVERAGE,
    /* diff */
    RULE_LOST_GPU,
    RULE_LOST_CUBIN,
    /* verify */
    RULE_LOAD_FAILED,
    RULE_WRONG_RESULT,
    RULE_NOTHING_TESTED,
    RULE_MODEL_MISMATCH,
    RULE_COUNT
};

enum severity { SEVERITY_WARNING, SEVERITY_ERROR };

/* Starts as {0}. */
struct rule_set {
    bool has[RULE_COUNT];
};

struct finding {
    enum rule rule;
    enum severity severity;
    const char *message;
    const char *fix;     /* a list in the dialect of the input, or NULL */
    const char *path;    /* or NULL */
    size_t line, column; /* from 1; 0 if there is none */
};

struct findings {
    struct finding *items;
    size_t count, capacity;
};

const char *rule_name(enum rule rule);
/* One sentence that says what the rule reports. */
const char *rule_summary(enum rule rule);
bool rule_parse(struct span name, enum rule *rule);
const char *severity_name(enum severity severity);

/* The result is good until the next addition. */
struct finding *finding_add(struct arena *arena, struct findings *findings, enum rule rule,
                            enum severity severity, const char *format, ...) PRINTF_LIKE(5);
void findings_remove(struct findings *findings, const struct rule_set *rules);
size_t findings_count(const struct findings *findings, enum severity severity);

#endif
