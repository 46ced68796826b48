#include "lint/resolve/stated.h"

static bool take_stated(struct passage text, size_t at, struct stated_toolkit *found) {
    struct span rest = span_slice(passage_span(text), at, SIZE_MAX);
    struct version_range range;
    if (at >= text.length)
        return false;
    *found = (struct stated_toolkit){VERSIONS_ALL, text.origins[at]};
    if (text.data[at] == MARK_UNKNOWN)
        return true;
    /* Smaller numbers are more often compute capabilities than toolkits. */
    if (!version_range_take(&rest, &range) || range.low < 1000)
        return false;
    if (versions_between(range.low, range.high))
        found->versions = versions_between(range.low, range.high);
    return true;
}

bool stated_by_value(struct passage value, struct stated_toolkit *found) {
    value = passage_unquote(value);
    return passage_until(value, 0, ";, " BREAK) == value.length && take_stated(value, 0, found) &&
           found->versions != VERSIONS_ALL;
}

/* `start` is where one of the words that lead to a version may begin. */
static bool take_after_lead(struct passage text, size_t start, const char *lead, size_t *at,
                            struct stated_toolkit *found) {
    struct span rest = span_slice(passage_span(text), start, SIZE_MAX);
    if (!span_take_prefix_any_case(&rest, lead))
        return false;
    /* The value of an option may be the next word. */
    bool is_option = start && text.data[start - 1] == '-';
    size_t version =
        passage_skip(text, text.length - rest.length, is_option ? "-=\"' " BREAK : "-=:\"'");
    if (!take_stated(text, version, found))
        return false;
    struct span tag =
        span_slice(passage_span(text), version,
                   passage_until(passage_slice(text, 0, version + 64), version, WHITESPACE BREAK));
    *at = version;
    return !span_holds_any(tag, "-runtime -base-"); /* such an image has no compiler */
}

bool stated_in_text(struct passage text, size_t *at, bool is_image, struct stated_toolkit *found) {
    static const char *const leads[] = {
        "nvidia/cuda:",  "cuda-toolkit",        "cudatoolkit",  "cuda-nvcc",
        "cuda-compiler", "cuda-version",        "cuda_version", "cuda-minimal-build",
        "local/cuda-",   "label/cuda-",         "cuda\\v",      "cuda/v",
        "cuda_",         ("load" BREAK "cuda/")};
    for (; *at < text.length; ++*at) {
        bool starts_name = *at == 0 || !is_name_character(text.data[*at - 1]) ||
                           (*at > 1 && passage_has_at(text, *at - 2, "-D"));
        if (!starts_name || !is_one_of(text.data[*at], "cCnl"))
            continue;
        for (size_t i = 0; i < COUNT_OF(leads); i++)
            if (take_after_lead(text, *at, leads[i], at, found))
                return true;
        /* The package `cuda=12.8` and the option `--cuda 12.8`, but not `libcudnn+cuda12.2`. */
        bool is_argument = (*at && text.data[*at - 1] == MARK_BREAK &&
                            is_one_of(passage_at(text, *at + 4), "=-")) ||
                           (*at > 1 && passage_has_at(text, *at - 2, "--"));
        if ((is_image || is_argument) && take_after_lead(text, *at, "cuda", at, found))
            return true;
    }
    return false;
}
