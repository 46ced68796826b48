/* An inventory is what one side of a comparison has for each GPU: in total, for each source file,
 * and for each kernel. */
#ifndef ARCHPOLICY_BINARY_JUDGE_INVENTORY_H
#define ARCHPOLICY_BINARY_JUDGE_INVENTORY_H

#include "model/verdict/verdict.h"

/* How many fatbins have no image for one GPU, how many need JIT, and how many have a cubin. */
struct fatbin_counts {
    int64_t missing, by_jit, by_cubin;
    int64_t special; /* how many of the last two use an a or f image */
};

/* Adds `more` to `sum`, `times` times; -1 subtracts it. */
void fatbin_counts_add(struct fatbin_counts *sum, struct fatbin_counts more, int64_t times);

struct gpu_inventory {
    enum status status;
    int driver;                         /* the oldest that will do, or 0 */
    struct fatbin_counts all, of_files; /* `of_files`: those whose source file is known */
};

/* The fatbins with one name, which is a source file's or else a kernel's. */
struct source_entry {
    const char *name;
    struct fatbin_counts *gpus;
};

/* Each mask has a bit for each GPU. */
struct kernel_entry {
    const struct kernel *kernel;
    uint64_t real, gone;     /* where it is real; where it is a stub or absent */
    enum kernel_state state; /* on one of the GPUs of `gone` */
    /* Where a block of 1,024 threads fits, where it does not, and where it does not though it fits
     * on an older GPU. */
    uint64_t full, small, shrunk;
};

/* GPUs are in the order of the fleet. */
struct inventory {
    struct gpu_inventory *gpus;
    struct {
        struct source_entry *items; /* by name, each once */
        size_t count, capacity;
    } sources;
    struct {
        struct kernel_entry *items; /* by key */
        size_t count, capacity;
    } kernels;
    bool is_list;      /* the side is a list, not a built file */
    bool has_unnamed;  /* some fatbin's source file is not known */
    uint64_t nameless; /* how many fatbins have no name at all */
};

/* `driver` is --driver, or 0. */
struct inventory inventory_of(struct arena *arena, const struct artifacts *artifacts,
                              const struct fleet *fleet, int driver);
/* NULL if it has none of that name. */
const struct source_entry *inventory_find_source(const struct inventory *inventory,
                                                 const char *name);
/* The union of the masks of all kernels with that key. */
struct kernel_entry inventory_find_kernel(const struct inventory *inventory, uint64_t key);

#endif
