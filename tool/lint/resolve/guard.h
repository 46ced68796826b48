/* Guards: what must be so for a value to be the one in force. */
#ifndef ARCHPOLICY_LINT_RESOLVE_GUARD_H
#define ARCHPOLICY_LINT_RESOLVE_GUARD_H

#include "lint/program/doubt.h"
#include "model/hardware/version_set.h"

/* "`subject` is `value`", or is not; both are numbers that stand for names. */
struct assumption {
    uint32_t subject, value;
    bool holds;
};

enum { ASSUMPTION_LIMIT = 8 };

/* All of its parts hold. With no version left it is impossible. */
struct guard {
    version_set versions;
    int floor; /* the highest version that a condition asks for by name, or 0 */
    doubt_set doubts;
    size_t count;
    struct assumption assumptions[ASSUMPTION_LIMIT];
};

struct guard guard_of(version_set versions);
struct guard guard_assuming(struct assumption assumption, doubt_set doubts);
struct guard guard_both(const struct guard *a, const struct guard *b);
bool guard_equals(const struct guard *a, const struct guard *b);
/* Whether `a` assumes all that `b` does. */
bool guard_implies(const struct guard *a, const struct guard *b);
/* Whether it asks for nothing but versions. */
bool guard_is_plain(const struct guard *guard);

#endif
