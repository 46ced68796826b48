/* Whether each GPU runs the code that the sources have for it. */
#ifndef ARCHPOLICY_MODEL_LIST_CODE_PATH_H
#define ARCHPOLICY_MODEL_LIST_CODE_PATH_H

#include "model/hardware/instruction.h"
#include "model/list/list.h"
#include "model/rules/criteria.h"

/* A guard is a condition on the target in a source, such as `#if __CUDA_ARCH__ >= 890`. */
struct code_guard {
    const char *path;
    size_t line;
    const char *text;
    /* Both have an item for each of code_guards.targets. `reached` is whether the preprocessor gets
     * this far. Two targets have equal `sides` if they take the same branch; 0 is false. */
    const bool *reached;
    const uint64_t *sides;
    bool tests_family; /* it asks which `f` target is built */
};

struct unread_guard {
    const char *path;
    size_t line;
    const char *text, *why;
};

struct unread_guards {
    struct unread_guard *items;
    size_t count, capacity;
};

/* Whether the preprocessor keeps a line. */
enum reach { REACH_NO, REACH_MAYBE, REACH_YES };

/* How certain it is that an instruction is compiled, or that it breaks a compilation. */
enum certainty {
    CERTAINTY_NONE,
    CERTAINTY_OPEN, /* it depends on code that is not read, such as a function's callers */
    CERTAINTY_LIKELY,
    CERTAINTY_SURE,
};

/* An instruction of a feature, in inline PTX. */
struct instruction_use {
    const char *path;
    size_t line;
    const struct instruction *instruction;
    const enum reach *reach;  /* by position in code_guards.targets: the preprocessor keeps it */
    enum certainty certainty; /* that it is then compiled */
};

struct code_guards {
    struct code_guard *items;
    size_t count, capacity;
    struct image_set targets;
    int toolkit; /* a version, or 0 */
    struct unread_guards unread;
    struct {
        struct instruction_use *items;
        size_t count, capacity;
    } uses;
};

/* Every target that the functions below ask about, for this list and what they add to it. */
struct image_set code_path_targets(const struct list *list, const struct criteria *criteria);

/* Replaces the images that the sources do not compile for. Then adds the fewest cubins that give
 * each GPU its own branch of every guard: sm_89 for `__CUDA_ARCH__ >= 890`. It adds no `a` or `f`
 * target just for a guard that tests for one. Says why in `notes`. Needs a toolkit. */
void code_path_serve(struct arena *arena, const struct code_guards *guards,
                     const struct criteria *criteria, struct list *list, struct strings *notes);

/* Adds missed-code-path, required-feature and unread-guard. Mends the earlier findings' fixes, if
 * the sources do not compile for them. */
void code_path_check(struct arena *arena, const struct code_guards *guards, const struct list *list,
                     const struct criteria *criteria, struct findings *findings);

/* For each guard, the capabilities of the GPUs that miss it. */
const struct strings *code_path_missed_by(struct arena *arena, const struct code_guards *guards,
                                          const struct list *list, const struct criteria *criteria);

#endif
