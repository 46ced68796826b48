/* What code_path.c works out about each GPU, for code_path_rule.c to report. */
#ifndef ARCHPOLICY_MODEL_LIST_GPU_PATH_H
#define ARCHPOLICY_MODEL_LIST_GPU_PATH_H

#include "model/list/code_path.h"

/* What a GPU runs, and what it could. All but `image` are targets. */
struct gpu_path {
    struct gpu gpu;
    struct image image;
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

/* The guards at which two targets part. Code that is there for the `f` target `a` is for its whole
 * family, so a later `f` target `b` that leaves it out gains nothing. */
struct guard_positions guards_between(struct arena *arena, const struct code_guards *guards,
                                      struct image a, struct image b);
/* The guards that an `a` or `f` target decides for a GPU, and the target that has their code. */
struct guard_positions special_guards_missed(struct arena *arena, const struct code_guards *guards,
                                             const struct gpu_path *path, struct image *cure);

/* How certain it is that an instruction keeps its source from compiling for a target. */
enum certainty use_refuses(const struct code_guards *guards, const struct instruction_use *use,
                           struct image target);
/* The first for which that is at least so certain, or NULL. */
const struct instruction_use *uses_refusing(const struct code_guards *guards, struct image target,
                                            enum certainty least);
/* Puts images that compile in place of those that do not. Needs a toolkit. Fails, and changes
 * nothing, if a GPU would lose its cubin or its code; for CERTAINTY_SURE, only if a named GPU or
 * every GPU would lose its code. */
bool uses_mend_list(const struct code_guards *guards, enum certainty least,
                    const struct criteria *criteria, struct list *list);
void instruction_uses_check(struct arena *arena, const struct code_guards *guards,
                            const struct list *list, const struct criteria *criteria,
                            struct findings *findings);

/* "kernel.cu:12" */
const char *guard_place(struct arena *arena, const struct code_guard *guard);

#endif
