#include "lint/resolve/compare.h"

#include "base/wildcard.h"

/* Part by part. False if either is no version. */
static bool compare_versions(struct span a, struct span b, int *order) {
    *order = 0;
    if (!a.length || !b.length)
        return false;
    while (a.length || b.length) {
        int left = 0, right = 0;
        if ((a.length && !span_take_number(&a, &left)) ||
            (b.length && !span_take_number(&b, &right)))
            return false;
        span_take_prefix(&a, ".");
        span_take_prefix(&b, ".");
        if (*order == 0)
            *order = (left > right) - (left < right);
    }
    return true;
}

static bool read_number(struct span text, enum comparing comparing, double *number) {
    int whole = 0;
    text = span_trim(text, WHITESPACE);
    bool is_negative = span_take_prefix(&text, "-");
    if (!span_take_number(&text, &whole) && (text.length || comparing != COMPARING_NUMBERS))
        return false;
    double digits = whole, scale = is_negative ? -1 : 1;
    if (comparing != COMPARING_INTEGERS && span_take_prefix(&text, "."))
        for (; text.length && is_digit(text.data[0]); text = span_slice(text, 1, SIZE_MAX)) {
            digits = digits * 10 + (text.data[0] - '0');
            scale *= 10;
        }
    *number = digits / scale;
    return !text.length || comparing == COMPARING_LEADING_NUMBERS;
}

static int compare_any_case(struct span a, struct span b) {
    for (size_t i = 0; i < a.length && i < b.length; i++)
        if (to_lower(a.data[i]) != to_lower(b.data[i]))
            return to_lower(a.data[i]) - to_lower(b.data[i]);
    return (a.length > b.length) - (a.length < b.length);
}

/* False if the two have no order. */
static bool compare(enum comparing comparing, struct span a, struct span b, int *order) {
    double left, right;
    if (comparing == COMPARING_VERSIONS)
        return compare_versions(a, b, order);
    if (comparing == COMPARING_TEXTS || comparing == COMPARING_TEXTS_ANY_CASE)
        *order = comparing == COMPARING_TEXTS ? span_compare(a, b) : compare_any_case(a, b);
    else if (read_number(a, comparing, &left) && read_number(b, comparing, &right))
        *order = (left > right) - (left < right);
    else
        return false;
    return true;
}

bool test_values(struct test test, struct span left, struct span right, bool *holds) {
    int order;
    if (test.operation < OPERATION_EQUAL) {
        *holds = left.length && (test.operation == OPERATION_FILLED ||
                                 !span_is_among(left, "false off no 0 null none"));
    } else if (test.operation == OPERATION_MATCHES) {
        *holds = wildcard_matches(
            test.comparing == COMPARING_TEXTS ? WILDCARDS_SHELL : WILDCARDS_WINDOWS, right, left);
    } else if (compare(test.comparing, left, right, &order)) {
        *holds = test.operation == OPERATION_EQUAL  ? order == 0
                 : test.operation == OPERATION_LESS ? order < 0
                                                    : order > 0;
    } else if (test.comparing == COMPARING_VERSIONS) {
        *holds = span_same_any_case(left, right);
        return test.operation == OPERATION_EQUAL;
    } else {
        /* What is no number is neither less than 13, nor 13 or more. A shell's `-ne` fails too. */
        *holds = test.is_negated &&
                 (test.operation != OPERATION_EQUAL || test.comparing == COMPARING_INTEGERS);
    }
    return true;
}
