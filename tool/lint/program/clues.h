/* Every guess that lint makes from a name or a text is a row of words in clues.c. Words match whole
 * and in any case: "integration" has no "tegra". A word ends at punctuation, where letters meet
 * digits, and where camelCase turns. */
#ifndef ARCHPOLICY_LINT_PROGRAM_CLUES_H
#define ARCHPOLICY_LINT_PROGRAM_CLUES_H

#include "base/text.h"

enum clue {
    /* paths and images */
    CLUE_SKIPPED_FOLDER, /* docs and test data, which lint does not read */
    CLUE_TEST,
    CLUE_DEMO, /* examples, benchmarks and copies of other projects */
    CLUE_RELEASE,
    CLUE_JETSON,
    CLUE_IMAGE_WITH_TOOLKIT, /* whose tag does not name its version */
    CLUE_IMAGE_WITHOUT_LIST, /* known to set no list in its environment */
    /* the name of a list */
    CLUE_NVIDIA,
    CLUE_TARGETS,
    CLUE_NVIDIA_TARGETS, /* both of the above in one word */
    CLUE_WEAK_TARGETS,   /* these count only beside CLUE_NVIDIA */
    CLUE_LIST_ENDING,    /* ARCH_LIST is named by ARCH */
    CLUE_NO_LIST,
    CLUE_TABLE,   /* SUPPORTED_ARCHS is not what gets built */
    CLUE_VARIANT, /* LEGACY_ARCHS is for some toolkits only */
    CLUE_TORCH_LIST,
    CLUE_FLAGS,
    CLUE_ADDED_FLAGS, /* they come on top of those of a build system */
    CLUE_OTHER_FLAGS, /* for another compiler than nvcc */
    /* the name of a toolkit */
    CLUE_TOOLKIT,
    CLUE_VERSION,
    CLUE_VERSION_FILLER, /* may stand in the name of a toolkit's version */
    CLUE_TOOLKIT_PLACE,  /* its value is a path that may hold a version */
    CLUE_IMAGE,
    CLUE_PYTHON,
    CLUE_HANDS_ON_TOOLKIT, /* a file with one may give a toolkit to another */
    /* conditions */
    CLUE_CONDITION,
    CLUE_ASKS_SUPPORT, /* as in `if compiler_supports sm_90` */
    CLUE_ASKS_NVCC,
    CLUE_ASKS_SYSTEM,
    CLUE_CALLERS_CHOICE, /* whoever starts the pipeline sets it */
    CLUE_AGE,            /* IS_LEGACY may be about the toolkit */
    CLUE_CUDA,
    CLUE_SWITCH_ENDING, /* the last word of USE_CUDA or CUDA_FOUND */
    /* commands */
    CLUE_PRINTER,
    CLUE_LOG, /* a file that nothing reads a list from */
    CLUE_RUNS_COMMAND,
    CLUE_TAKES_FLAGS,
    CLUE_REWRITES_JSON, /* so the matrix is not the file as it stands */
    /* what a file or a script is */
    CLUE_PIPELINE,
    CLUE_JOBS,
    CLUE_REUSABLE, /* another pipeline calls it */
    CLUE_READS_OPTIONS,
    CLUE_NAMES_OWN_TARGETS, /* a setup.py that needs no TORCH_CUDA_ARCH_LIST */
    CLUE_BUILDS_WITH_CMAKE,
    CLUE_GIVES_BUILD_ARGUMENT,
    CLUE_POSIX_SHELL,
    CLUE_POSIX_RUNNER,
    CLUE_POSIX_SCRIPT,
    CLUE_WINDOWS_RUNNER,
    CLUE_BATCH_SCRIPT,
    CLUE_COUNT
};

/* Ends with NULL. */
typedef const char *const *word_list;
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

word_list clue_words(enum clue clue);
/* Whether `word` is one of them. */
bool clue_is(enum clue clue, struct span word);
/* Whether a name, a path or a condition has one. */
bool clue_in(enum clue clue, struct span text);
/* The same for a file or a script, whose comments do not count. */
bool clue_in_code(enum clue clue, struct span code);

/* Like clue_in and clue_in_code, for words that are no guess, such as keywords. */
bool has_word(struct span text, word_list words);
bool code_has_word(struct span code, word_list words);

/* Moves the next word of a name from `rest` to `word`. Digits are words too. */
bool take_name_word(struct span *rest, struct span *word);
/* Whether a comment in any of lint's languages has begun on the line, before that position. */
bool is_in_comment(struct span code, size_t at);
size_t end_of_line(struct span code, size_t at);

#endif
