#include "lint/resolve/constraint.h"

struct constraint constraint_of(version_set versions) {
    return (struct constraint){.versions = versions};
}

struct constraint constraint_assuming(struct assumption assumption, doubt_set doubts) {
    return (struct constraint){VERSIONS_ALL, .doubts = doubts, .count = 1,
                               .assumptions = {assumption}};
}

static void assume(struct constraint *when, struct assumption added) {
    for (size_t i = 0; i < when->count; i++) {
        struct assumption old = when->assumptions[i];
        if (old.subject != added.subject)
            continue;
        if (old.value == added.value ? old.holds != added.holds : old.holds && added.holds)
            when->versions = 0;
        if (old.value == added.value || old.holds)
            return;
    }
    if (when->count < ASSUMPTION_LIMIT)
        when->assumptions[when->count++] = added;
    else
        when->doubts |= DOUBT_TOOLKIT;
}

struct constraint constraint_both(const struct constraint *a, const struct constraint *b) {
    struct constraint both = *a;
    both.versions &= b->versions;
    both.at_least = a->at_least > b->at_least ? a->at_least : b->at_least;
    both.doubts |= b->doubts;
    for (size_t i = 0; i < b->count; i++)
        assume(&both, b->assumptions[i]);
    return both;
}

bool constraint_equals(const struct constraint *a, const struct constraint *b) {
    if (a->versions != b->versions || a->doubts != b->doubts || a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        struct assumption left = a->assumptions[i], right = b->assumptions[i];
        if (left.subject != right.subject || left.value != right.value || left.holds != right.holds)
            return false;
    }
    return true;
}

bool constraint_implies(const struct constraint *a, const struct constraint *b) {
    return a->count < ASSUMPTION_LIMIT && constraint_both(a, b).count == a->count &&
           !(b->doubts & ~a->doubts);
}

bool constraint_is_plain(const struct constraint *when) {
    return when->count == 0 && !when->doubts;
}
