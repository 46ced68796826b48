#include "lint/program/names.h"

#include "document/traced.h"
#include "model/hardware/version_set.h"

enum { NAME_LENGTH_LIMIT = 96 };

static const struct {
    const char *name;
    enum dialect dialect;
    bool from_environment;
} standard_names[] = {
    {"CMAKE_CUDA_ARCHITECTURES", DIALECT_CMAKE, false},
    {"CUDAARCHS", DIALECT_CMAKE, true},
    {"TORCH_CUDA_ARCH_LIST", DIALECT_TORCH, true},
    {"NVCC_GENCODE", DIALECT_NVCC, true},
    {"HERMETIC_CUDA_COMPUTE_CAPABILITIES", DIALECT_BAZEL, true},
    {"TF_CUDA_COMPUTE_CAPABILITIES", DIALECT_BAZEL, true},
};

struct span name_last_part(struct span name) {
    size_t start = name.length;
    while (start && name.data[start - 1] != '.')
        start--;
    return span_slice(name, start, SIZE_MAX);
}

/* The last word says what a name is about: sm_scale is a scale. Digits and "list" do not count. */
static struct span last_main_word(struct span name) {
    struct span last = span_of("");
    for (struct span word; take_name_word(&name, &word);)
        last = is_digit(word.data[0]) || clue_is(CLUE_LIST_ENDING, word) ? last : word;
    return last;
}

bool name_has_targets(struct span name) {
    return clue_in(CLUE_TARGETS, name) || clue_in(CLUE_NVIDIA_TARGETS, name);
}

bool name_may_be_own_list(struct span name) {
    return clue_in(CLUE_NVIDIA, name) || clue_in(CLUE_NVIDIA_TARGETS, name);
}

const struct request_row request_rows[] = {
    {"POLICY", 1, "ARCHPOLICY"},
    {"GPUS", SIZE_MAX, "ARCHPOLICY_GPUS"},
    {"OPTIONAL_GPUS", SIZE_MAX, "ARCHPOLICY_OPTIONAL_GPUS"},
    {"MIN", 1, "ARCHPOLICY_MIN"},
    {"DRIVER", 1, "ARCHPOLICY_DRIVER"},
    {"REQUIRES", SIZE_MAX, "ARCHPOLICY_REQUIRES"},
    {"ALSO", SIZE_MAX, "ARCHPOLICY_ALSO"},
    {"CLOSED", 0, "ARCHPOLICY_CLOSED"},
    {"ALLOW", SIZE_MAX, "ARCHPOLICY_ALLOW"},
    {"CONFIG", 1, NULL},
    {"SOURCES", SIZE_MAX, NULL},
    {"FALLBACK", 1, NULL},
    {"OPTION", 1, NULL},
    {"COMPILER", 1, NULL},
    {"OUTPUT", 1, NULL},
    {"FORMAT", 1, NULL},
    {"STRICT", 0, NULL},
    {"NUMBERS", 0, NULL},
};

enum request_keyword request_keyword_of(struct span word) {
    enum request_keyword row = 0;
    while (row < REQUEST_NONE && !span_equals(word, request_rows[row].keyword) &&
           !(row < REQUEST_CONFIG && span_equals(word, request_rows[row].variable)))
        row++;
    return row;
}

struct list_name name_as_list(struct span name) {
    if (span_is_among(name, REQUEST_NAME " archpolicy_apply") ||
        (span_contains(name, "ARCHPOLICY") && request_keyword_of(name) < REQUEST_CLOSED))
        return (struct list_name){NAME_STANDARD, DIALECT_CMAKE, .is_request = true};
    struct list_name result = {.kind = NAME_OTHER, .dialect = DIALECT_COUNT};
    struct span own = name_last_part(name);
    if (own.length > NAME_LENGTH_LIMIT)
        return result;
    for (size_t i = 0; i < COUNT_OF(standard_names); i++) {
        if (!span_equals_any_case(own, standard_names[i].name))
            continue;
        bool exact = span_equals(name, standard_names[i].name);
        result.kind = exact ? NAME_STANDARD : NAME_OWN;
        result.dialect = standard_names[i].dialect;
        result.from_environment = exact && standard_names[i].from_environment;
        return result;
    }
    bool names_nvidia = name_may_be_own_list(own);
    if (clue_in(CLUE_NO_LIST, own))
        result.kind = NAME_NO_LIST;
    else if (names_nvidia && name_has_targets(own))
        result.kind = NAME_OWN;
    else if (clue_is(names_nvidia ? CLUE_WEAK_TARGETS : CLUE_TARGETS, last_main_word(own)))
        result.kind = NAME_VAGUE;
    if (result.kind <= NAME_OTHER)
        return result;
    result.dialect = clue_in(CLUE_TORCH_LIST, own) ? DIALECT_TORCH : DIALECT_COUNT;
    result.is_table = clue_in(CLUE_TABLE, own);
    result.is_variant = clue_in(CLUE_VARIANT, own) || span_has_digit(own);
    return result;
}

bool name_is_sure_list(struct span name) {
    bool has_lower = false;
    for (size_t i = 0; i < name.length; i++)
        has_lower |= name.data[i] >= 'a' && name.data[i] <= 'z';
    return name_as_list(name).kind >= NAME_OWN && (!has_lower || span_contains_any(name, "arch"));
}

struct toolkit_name name_as_toolkit(struct span name) {
    struct toolkit_name result = {0};
    struct span own = name_last_part(name);
    /* matrix.cuda.version, matrix.cuda.major */
    if (clue_is(CLUE_VERSION, own) && own.length < name.length) {
        struct span parent = name_last_part(span_slice(name, 0, name.length - own.length - 1));
        own = span_slice(name, name.length - own.length - 1 - parent.length, SIZE_MAX);
    }
    result.is_location = clue_is(CLUE_TOOLKIT_PLACE, own);
    if (own.length > NAME_LENGTH_LIMIT || result.is_location || !clue_in(CLUE_TOOLKIT, own))
        return result;
    enum version_part part = VERSION_WHOLE;
    for (struct span rest = own, word; take_name_word(&rest, &word);) {
        if (span_is_among(word, "major"))
            part = VERSION_MAJOR;
        else if (span_is_among(word, "minor"))
            part = part == VERSION_MAJOR ? VERSION_WHOLE : VERSION_MINOR;
        else if (!clue_is(CLUE_TOOLKIT, word) && !clue_is(CLUE_VERSION_FILLER, word))
            return result;
    }
    result.part = part;
    result.has_patch = span_is_among(own, "CMAKE_CUDA_COMPILER_VERSION CUDAToolkit_VERSION");
    return result;
}

bool words_suggest_toolkit(struct span condition) {
    if (clue_in(CLUE_ASKS_SUPPORT, condition) ||
        (clue_in(CLUE_TOOLKIT, condition) && clue_in(CLUE_VERSION, condition)) ||
        (has_word(condition, WORDS("nvcc")) && clue_in(CLUE_ASKS_NVCC, condition)))
        return true;
    const char *start = condition.data;
    struct span previous = span_of("");
    for (struct span word; take_name_word(&condition, &word); previous = word) {
        char before = (char)(word.data > start ? word.data[-1] : ' ');
        int number;
        struct span digits = word;
        if (!span_take_number(&digits, &number))
            continue;
        /* CUDA13 and `-ge 12`, but not FP16 or Python's 3.12. */
        if (clue_is(CLUE_TOOLKIT, previous) || span_is_among(previous, "sm") ||
            (number_may_be_version(number) && before != '.' &&
             (!is_letter(before) || span_is_among(previous, "v x"))))
            return true;
    }
    return false;
}

bool name_is_cuda_switch(struct span name) {
    return clue_in(CLUE_CUDA, name) && clue_is(CLUE_SWITCH_ENDING, last_main_word(name)) &&
           !words_suggest_toolkit(name) && !clue_in(CLUE_AGE, name);
}
