/* Whether each GPU runs the code that the sources have for it. */
#ifndef ARCHPOLICY_MODEL_LIST_CODE_PATH_H
#define ARCHPOLICY_MODEL_LIST_CODE_PATH_H

#include "model/hardware/instruction.h"
#include "model/list/list.h"
#include "model/rules/criteria.h"

/* A condition on the target, such as `#if __CUDA_ARCH__ >= 890`. */
struct code_guard {
    const char *path;
    size_t line;
    const char *text;
    /* By position in code_guards.targets: whether that target's compilation gets this far, and a
     * value that two targets share if they go the same way here. 0 is "no". */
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

enum reach { REACH_NO, REACH_MAYBE, REACH_YES };

/* That an instruction is compiled, or that it keeps a source from compiling. */
enum certainty {
    CERTAINTY_NONE,
    CERTAINTY_OPEN, /* code that is not followed decides, such as a function's callers */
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

/* Replaces the images that the sources do not compile for. Then adds the fewest cubins with which
 * each GPU takes its own side of every guard, as far as its number decides that. Says why in
 * `notes`. Needs a toolkit. */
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
