/* Tests on values that are known, by the rules of each language. */
#ifndef ARCHPOLICY_LINT_RESOLVE_COMPARE_H
#define ARCHPOLICY_LINT_RESOLVE_COMPARE_H

#include "lint/program/program.h"

struct test {
    enum operation operation;
    enum comparing comparing;
    bool is_negated; /* as in an expression */
};

/* False if the test cannot be made. */
bool test_values(struct test test, struct span left, struct span right, bool *holds);

#endif
