/* A constraint says when a value or a statement applies. Inside `if cuda >= 13 and DEBUG`, it has
 * the versions from 13.0 on, and the assumption that DEBUG is true. */
#ifndef ARCHPOLICY_LINT_RESOLVE_CONSTRAINT_H
#define ARCHPOLICY_LINT_RESOLVE_CONSTRAINT_H

#include "lint/program/doubt.h"
#include "model/hardware/version_set.h"

/* "`subject` is `value`", or is not; both are numbers that stand for names. */
struct assumption {
    uint32_t subject, value;
    bool holds;
};

enum { ASSUMPTION_LIMIT = 8 };

/* All of its parts hold. With no version left it is impossible. */
struct constraint {
    version_set versions;
    int at_least; /* the X of a condition `version >= X`, or 0 */
    doubt_set doubts;
    size_t count;
    struct assumption assumptions[ASSUMPTION_LIMIT];
};

struct constraint constraint_of(version_set versions);
struct constraint constraint_assuming(struct assumption assumption, doubt_set doubts);
struct constraint constraint_both(const struct constraint *a, const struct constraint *b);
bool constraint_equals(const struct constraint *a, const struct constraint *b);
/* Whether `a` assumes all that `b` does. */
bool constraint_implies(const struct constraint *a, const struct constraint *b);
/* Whether it asks for nothing but versions. */
bool constraint_is_plain(const struct constraint *when);

#endif
