#include "lint/resolve/toolkit_clue.h"

static bool take_version(struct traced text, size_t at, struct toolkit_clue *found) {
    struct span rest = span_slice(traced_span(text), at, SIZE_MAX);
    struct version_range range;
    if (at >= text.length)
        return false;
    *found = (struct toolkit_clue){VERSIONS_ALL, text.origins[at], false};
    if (text.data[at] == MARK_UNKNOWN)
        return true;
    /* Smaller numbers are more often compute capabilities than toolkits. */
    if (!version_range_take(&rest, &range) || range.low < 1000)
        return false;
    if (versions_between(range.low, range.high))
        found->versions = versions_between(range.low, range.high);
    return true;
}

bool toolkit_clue_in_value(struct traced value, struct toolkit_clue *found) {
    value = traced_unquote(value);
    return traced_until(value, 0, ";, " BREAK) == value.length && take_version(value, 0, found);
}

/* Reads `lead` at `start`, and the version after it, as in cuda-toolkit-12-8. */
static bool take_after_lead(struct traced text, size_t start, const char *lead, size_t *at,
                            struct toolkit_clue *found) {
    struct span rest = span_slice(traced_span(text), start, SIZE_MAX);
    if (!span_take_prefix_any_case(&rest, lead))
        return false;
    /* The value of an option may be the next word. */
    bool is_option = start && text.data[start - 1] == '-';
    size_t version =
        traced_skip(text, text.length - rest.length, is_option ? "-=\"' " BREAK : "-=:\"'");
    if (!take_version(text, version, found))
        return false;
    struct span tag =
        span_slice(traced_span(text), version,
                   traced_until(traced_slice(text, 0, version + 64), version, WHITESPACE BREAK));
    *at = version;
    found->is_path = span_is_among(span_of(lead), "local/cuda- cuda\\v cuda/v cuda_");
    return !span_contains_any(tag, "-runtime -base-"); /* such an image has no compiler */
}

bool toolkit_clue_in_text(struct traced text, size_t *at, bool is_image,
                          struct toolkit_clue *found) {
    static const char *const leads[] = {
        "nvidia/cuda:",  "cuda-toolkit",        "cudatoolkit",  "cuda-nvcc",
        "cuda-compiler", "cuda-version",        "cuda_version", "cuda-minimal-build",
        "local/cuda-",   "label/cuda-",         "cuda\\v",      "cuda/v",
        "cuda_",         ("load" BREAK "cuda/")};
    for (; *at < text.length; ++*at) {
        bool starts_name = *at == 0 || !is_name_character(text.data[*at - 1]) ||
                           (*at > 1 && traced_has_at(text, *at - 2, "-D"));
        if (!starts_name || !is_one_of(text.data[*at], "cCnl"))
            continue;
        for (size_t i = 0; i < COUNT_OF(leads); i++)
            if (take_after_lead(text, *at, leads[i], at, found))
                return true;
        /* The package `cuda=12.8` and the option `--cuda 12.8`, but not `libcudnn+cuda12.2`. */
        bool is_argument = (*at && text.data[*at - 1] == MARK_BREAK &&
                            is_one_of(traced_at(text, *at + 4), "=-")) ||
                           (*at > 1 && traced_has_at(text, *at - 2, "--"));
        if ((is_image || is_argument) && take_after_lead(text, *at, "cuda", at, found))
            return true;
    }
    return false;
}

int torch_version_in_text(struct span text) {
    static const char *const leads[] = {BREAK "torch==", "pytorch/pytorch:"};
    for (size_t i = 0; i < COUNT_OF(leads); i++) {
        struct span rest = text;
        int major, minor;
        if (span_skip_past(&rest, leads[i]) && span_take_number(&rest, &major) &&
            span_take_prefix(&rest, ".") && span_take_number(&rest, &minor) && major < 100 &&
            minor < 100)
            return major * 100 + minor;
    }
    return 0;
}
