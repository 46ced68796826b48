/* What one side of a comparison has for each GPU, source by source and kernel by kernel. */
#ifndef ARCHPOLICY_BINARY_JUDGE_HOLDINGS_H
#define ARCHPOLICY_BINARY_JUDGE_HOLDINGS_H

#include "model/verdict/verdict.h"

/* Counts of fatbins. */
struct serving {
    int64_t missing, by_jit, by_cubin;
    int64_t special; /* of those that are served, by an a or f image */
};

void serving_add(struct serving *sum, struct serving more, int64_t times);

struct gpu_holding {
    enum status status;
    int driver;                   /* or 0 */
    struct serving all, of_files; /* the second for the fatbins that have a source file's name */
};

struct held_source {
    const char *name;
    struct serving *gpus;
};

struct held_kernel {
    const struct kernel *kernel;
    uint64_t real, gone;     /* a bit for each GPU on which it is real; a stub or absent */
    enum kernel_state state; /* on one of the latter */
    /* The same for BLOCK_FULL and BLOCK_SMALL, and for a block that is full on an older GPU only.
     */
    uint64_t full, small, shrunk;
};

/* GPUs are in the order of the fleet. */
struct holdings {
    struct gpu_holding *gpus;
    struct {
        struct held_source *items; /* by name, each once */
        size_t count, capacity;
    } sources;
    struct {
        struct held_kernel *items; /* by key */
        size_t count, capacity;
    } kernels;
    bool is_list;
    bool has_unnamed;  /* a fatbin whose source file is not known */
    uint64_t nameless; /* those that have not even a kernel's name */
};

struct holdings holdings_of(struct arena *arena, const struct artifacts *artifacts,
                            const struct fleet *fleet, int driver);
/* NULL if it has none of that name. */
const struct held_source *holdings_source(const struct holdings *holdings, const char *name);
/* The bits of all its kernels with that key, together. */
struct held_kernel holdings_kernel(const struct holdings *holdings, uint64_t key);

#endif
