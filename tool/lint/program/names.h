/* What the name of a variable, a key or an option says about its value. */
#ifndef ARCHPOLICY_LINT_PROGRAM_NAMES_H
#define ARCHPOLICY_LINT_PROGRAM_NAMES_H

#include "lint/program/clues.h"
#include "model/list/list.h"

/* Ordered from NAME_OTHER on: a larger value says more surely that the value is a list. */
enum name_kind {
    NAME_NO_LIST, /* another vendor's targets, or prose */
    NAME_OTHER,
    NAME_VAGUE,    /* arch, sm: a list only if the value looks like one */
    NAME_OWN,      /* CUDA_ARCHS: a list, in a dialect that the name does not tell */
    NAME_STANDARD, /* read by CMake, PyTorch or Bazel */
};

struct list_name {
    enum name_kind kind;
    enum dialect dialect;  /* for NAME_STANDARD, or DIALECT_COUNT; a hint for NAME_OWN */
    bool from_environment; /* its tool reads the environment */
    bool is_table;         /* SUPPORTED_ARCHS, MIN_ARCH: not what gets built */
    bool is_variant;       /* ARCHS_CUDA13, LEGACY_ARCHS: one of several, for some toolkit */
    bool is_request;       /* to our own module: ARCHPOLICY_GPUS; see judge/request.h */
    bool is_described;     /* the settings say that it is a list that gets built */
};

enum version_part { VERSION_NONE, VERSION_WHOLE, VERSION_MAJOR, VERSION_MINOR };

struct toolkit_name {
    enum version_part part;
    bool has_patch;   /* 12.8.93, which is greater than 12.8 */
    bool is_location; /* CUDA_HOME, or an image: the value may hold a version */
};

#define REQUEST_NAME "archpolicy_select"

/* The keywords of that call. Those after REQUEST_CONFIG change no GPU's coverage. */
enum request_keyword {
    REQUEST_POLICY,
    REQUEST_GPUS,
    REQUEST_OPTIONAL_GPUS,
    REQUEST_MIN,
    REQUEST_DRIVER,
    REQUEST_REQUIRES,
    REQUEST_ALSO,
    REQUEST_CLOSED,
    REQUEST_ALLOW,
    REQUEST_CONFIG,
    REQUEST_NONE = REQUEST_CONFIG + 9
};

struct request_row {
    const char *keyword;
    size_t most_values;
    const char *variable; /* with which whoever builds replaces its values, or NULL */
};
extern const struct request_row request_rows[REQUEST_NONE];

/* The row whose keyword or variable is exactly this word, or REQUEST_NONE. */
enum request_keyword request_keyword_of(struct span word);

/* The part after the last dot: `matrix.config.cuda` is named by `cuda`. */
struct span name_last_part(struct span name);
struct list_name name_as_list(struct span name);

/* Whether it has a word such as "arch"; for the second, one such as "cuda". */
bool name_has_targets(struct span name);
bool name_may_be_own_list(struct span name);
/* Whether even a lone `= 90` in code is a list under this name: CUDA_ARCH, but not cuda_cc. */
bool name_is_sure_list(struct span name);
struct toolkit_name name_as_toolkit(struct span name);

/* Whether a condition that is not understood may be asking about the toolkit. */
bool words_suggest_toolkit(struct span condition);
/* USE_CUDA, CUDAToolkit_FOUND: true in every build that has a use for a list. */
bool name_is_cuda_switch(struct span name);

#endif
