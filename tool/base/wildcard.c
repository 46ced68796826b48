#include "base/wildcard.h"

/* The length of the pattern's first element if that matches `c`, or else 0. */
static size_t wildcard_element(enum wildcards kind, struct span pattern, char c) {
    if (kind == WILDCARDS_STAR)
        return pattern.data[0] == c;
    if (kind == WILDCARDS_WINDOWS)
        return pattern.data[0] == '?' || to_lower(pattern.data[0]) == to_lower(c);
    if (pattern.data[0] == '\\' && pattern.length > 1)
        return pattern.data[1] == c ? 2 : 0;
    size_t close = pattern.data[0] == '[' ? span_find(span_slice(pattern, 2, 64), "]") : SIZE_MAX;
    if (close == SIZE_MAX)
        return pattern.data[0] == '?' || pattern.data[0] == c;
    struct span set = span_slice(pattern, 1, close + 2);
    bool negated = span_take_prefix(&set, "!") || span_take_prefix(&set, "^"), found = false;
    for (size_t i = 0; i < set.length; i++) {
        char low = set.data[i];
        if (i + 2 < set.length && set.data[i + 1] == '-')
            i += 2;
        found |= c >= low && c <= set.data[i];
    }
    return found != negated ? close + 3 : 0;
}

bool wildcard_matches(enum wildcards kind, struct span pattern, struct span text) {
    size_t at = 0, after_star = SIZE_MAX, retry = 0;
    for (size_t i = 0; i < text.length;) {
        size_t length = 0;
        if (at < pattern.length && pattern.data[at] == '*') {
            after_star = ++at;
            retry = i;
        } else if (at < pattern.length &&
                   (length =
                        wildcard_element(kind, span_slice(pattern, at, SIZE_MAX), text.data[i]))) {
            unsigned point;
            size_t bytes = kind != WILDCARDS_STAR && pattern.data[at] == '?'
                               ? utf8_decode(span_slice(text, i, SIZE_MAX), &point)
                               : 1;
            at += length;
            i += bytes ? bytes : 1;
        } else if (after_star != SIZE_MAX) {
            at = after_star;
            i = ++retry;
        } else {
            return false;
        }
    }
    return span_trim(span_slice(pattern, at, SIZE_MAX), "*").length == 0;
}

bool wildcard_matches_path(struct span pattern, struct span path, bool is_folder) {
    bool needs_folder = span_take_suffix(&pattern, "/");
    /* A pattern with no slash matches at any depth, as if it began with `**`. */
    bool can_retry = !span_contains(pattern, "/");
    span_take_prefix(&pattern, "./");
    struct span retry_pattern = pattern, retry_path = path, wanted, part;
    for (;;) {
        bool has_more = span_take_word(&pattern, "/", &wanted);
        if (has_more && span_equals(wanted, "**")) {
            can_retry = true;
            retry_pattern = pattern;
            retry_path = path;
        } else if (!has_more && (!needs_folder || is_folder || path.length)) {
            return true;
        } else if (!has_more || !span_take_word(&path, "/", &part) ||
                   !wildcard_matches(WILDCARDS_SHELL, wanted, part)) {
            if (!can_retry || !span_take_word(&retry_path, "/", &part))
                return false;
            pattern = retry_pattern;
            path = retry_path;
        }
    }
}
