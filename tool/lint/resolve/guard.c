#include "lint/resolve/guard.h"

struct guard guard_of(version_set versions) {
    return (struct guard){.versions = versions};
}

struct guard guard_assuming(struct assumption assumption, doubt_set doubts) {
    return (struct guard){VERSIONS_ALL, .doubts = doubts, .count = 1, .assumptions = {assumption}};
}

static void assume(struct guard *guard, struct assumption added) {
    for (size_t i = 0; i < guard->count; i++) {
        struct assumption old = guard->assumptions[i];
        if (old.subject != added.subject)
            continue;
        if (old.value == added.value ? old.holds != added.holds : old.holds && added.holds)
            guard->versions = 0;
        if (old.value == added.value || old.holds)
            return;
    }
    if (guard->count < ASSUMPTION_LIMIT)
        guard->assumptions[guard->count++] = added;
    else
        guard->doubts |= DOUBT_TOOLKIT;
}

struct guard guard_both(const struct guard *a, const struct guard *b) {
    struct guard both = *a;
    both.versions &= b->versions;
    both.floor = a->floor > b->floor ? a->floor : b->floor;
    both.doubts |= b->doubts;
    for (size_t i = 0; i < b->count; i++)
        assume(&both, b->assumptions[i]);
    return both;
}

bool guard_equals(const struct guard *a, const struct guard *b) {
    if (a->versions != b->versions || a->doubts != b->doubts || a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++) {
        struct assumption left = a->assumptions[i], right = b->assumptions[i];
        if (left.subject != right.subject || left.value != right.value || left.holds != right.holds)
            return false;
    }
    return true;
}

bool guard_implies(const struct guard *a, const struct guard *b) {
    return a->count < ASSUMPTION_LIMIT && guard_both(a, b).count == a->count &&
           !(b->doubts & ~a->doubts);
}

bool guard_is_plain(const struct guard *guard) {
    return guard->count == 0 && !guard->doubts;
}
