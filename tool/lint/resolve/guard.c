#include "lint/resolve/guard.h"

#include "model/hardware/toolkit.h"

version_set versions_of_row(size_t row) {
    return (version_set)2 << row;
}

version_set versions_between(int low, int high) {
    size_t rows = toolkit_count();
    version_set versions = low < toolkit_version_at(0) && low <= high ? VERSIONS_OLDER : 0;
    for (size_t row = 0; row < rows; row++)
        if (toolkit_version_at(row) >= low && toolkit_version_at(row) <= high)
            versions |= versions_of_row(row);
    if (high > toolkit_version_at(rows - 1) && low <= high)
        versions |= ~(versions_of_row(rows) - 1);
    return versions;
}

static bool take_separated_number(struct span *text, char separator, int *number) {
    struct span rest = span_slice(*text, 1, SIZE_MAX);
    if (!text->length || text->data[0] != separator || !span_take_number(&rest, number))
        return false;
    *text = rest;
    return true;
}

bool version_range_take(struct span *text, struct version_range *range) {
    struct span rest = *text;
    int major, minor = -1, patch;
    if (!span_take_prefix_any_case(&rest, "cuda") && !span_take_prefix_any_case(&rest, "cu"))
        span_take_prefix_any_case(&rest, "v");
    if (!span_take_number(&rest, &major))
        return false;
    char separator = (char)(rest.length && is_one_of(rest.data[0], "-_") ? rest.data[0] : '.');
    if (major >= 1000) { /* 12080, or 1208 */
        minor = major >= 5000 ? major % 1000 / 10 : major % 100;
        major /= major >= 5000 ? 1000 : 100;
    } else if (major >= 50) {
        minor = major % 10;
        major /= 10;
    } else if (take_separated_number(&rest, separator, &minor)) {
        take_separated_number(&rest, separator, &patch);
    }
    if (major < 5 || major > 30 || minor > 99)
        return false;
    *range = minor < 0 ? (struct version_range){major * 100, major * 100 + 99}
                       : (struct version_range){major * 100 + minor, major * 100 + minor};
    *text = rest;
    return true;
}

bool version_range_parse(struct span text, struct version_range *range) {
    return version_range_take(&text, range) && text.length == 0;
}

struct guard guard_of(version_set versions) {
    return (struct guard){.versions = versions};
}

struct guard guard_assuming(struct assumption assumption, enum doubt doubt) {
    return (struct guard){VERSIONS_ALL, .doubt = doubt, .count = 1, .assumptions = {assumption}};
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
        guard->doubt = DOUBT_TOOLKIT;
}

struct guard guard_both(const struct guard *a, const struct guard *b) {
    struct guard both = *a;
    both.versions &= b->versions;
    both.floor = a->floor > b->floor ? a->floor : b->floor;
    both.doubt = a->doubt > b->doubt ? a->doubt : b->doubt;
    for (size_t i = 0; i < b->count; i++)
        assume(&both, b->assumptions[i]);
    return both;
}

bool guard_equals(const struct guard *a, const struct guard *b) {
    if (a->versions != b->versions || a->doubt != b->doubt || a->count != b->count)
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
           a->doubt >= b->doubt;
}

bool guard_is_plain(const struct guard *guard) {
    return guard->count == 0 && guard->doubt == DOUBT_NONE;
}
