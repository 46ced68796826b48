/* What code_path.c and instruction_use.c work out, for the rules about sources to report. */
#ifndef ARCHPOLICY_MODEL_LIST_GPU_PATH_H
#define ARCHPOLICY_MODEL_LIST_GPU_PATH_H

#include "model/list/code_path.h"

/* What a GPU runs, and what it could run. For an H100 under the list `80`, the four images are
 * compute_80, 80, 90 and 90a. */
struct gpu_path {
    struct gpu gpu;
    struct image image;    /* that it runs */
    struct image compiled; /* the target that the sources saw */
    struct image own;      /* the same with the GPU's own number */
    struct image best;     /* its `a` target, if there is one */
};

struct gpu_paths {
    size_t count;
    struct gpu_path items[FLEET_LIMIT];
};

struct guard_positions {
    size_t *items;
    size_t count, capacity;
};

/* The GPUs that are judged. */
struct gpu_paths gpu_paths_of(const struct list *list, const struct criteria *criteria);

/* The guards at which two targets take different branches. One case does not count: code for the
 * family of 100f is right for 10.3, even if 103f would leave it out. */
struct guard_positions guards_between(struct arena *arena, const struct code_guards *guards,
                                      struct image a, struct image b);
/* The guards whose code the GPU gets only from an `a` or `f` target. Sets `needed` to that target.
 */
struct guard_positions special_guards_missed(struct arena *arena, const struct code_guards *guards,
                                             const struct gpu_path *path, struct image *needed);

/* How certain it is that an instruction keeps its source from compiling for a target. */
enum certainty use_refuses(const struct code_guards *guards, const struct instruction_use *use,
                           struct image target);
/* The first instruction for which that is `least` or more, or NULL. */
const struct instruction_use *uses_refusing(const struct code_guards *guards, struct image target,
                                            enum certainty least);
/* Replaces the images that do not compile. Needs a toolkit. On failure the list is unchanged. Under
 * CERTAINTY_LIKELY it fails if any GPU would lose its cubin or its code. Under CERTAINTY_SURE it
 * fails only if a named GPU, or every GPU, would lose its code. */
bool uses_fix_list(const struct code_guards *guards, enum certainty least,
                   const struct criteria *criteria, struct list *list);
/* Adds required-feature and unread-guard for the instructions in inline PTX. */
void instruction_uses_check(struct arena *arena, const struct code_guards *guards,
                            const struct list *list, const struct criteria *criteria,
                            struct findings *findings);

/* "kernel.cu:12" */
const char *guard_place(struct arena *arena, const struct code_guard *guard);

#endif
