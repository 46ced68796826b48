/* What one GPU loses from one side of a comparison to the other, and the words for it. */
#ifndef ARCHPOLICY_BINARY_JUDGE_LOSSES_H
#define ARCHPOLICY_BINARY_JUDGE_LOSSES_H

#include "binary/judge/inventory.h"

/* The first three are errors. */
enum loss_kind {
    LOSS_ALL,      /* it has no code any more */
    LOSS_PART,     /* some fatbins no longer serve it */
    LOSS_KERNELS,  /* real kernels became stubs, or absent */
    LOSS_BLOCKS,   /* kernels no longer take a block of 1,024 threads */
    LOSS_CUBIN,    /* it now needs JIT */
    LOSS_FEATURES, /* it runs a plain image in place of an a or f one */
    LOSS_DRIVER,   /* it needs a newer driver */
    LOSS_NEW_GAP,  /* fatbins were added that the GPU lacks */
    LOSS_PERHAPS,  /* one side's status is unknown */
    LOSS_COUNT
};

struct loss {
    uint64_t count;       /* of fatbins or kernels; 0 if there is no such loss */
    struct strings names; /* of those that have one */
    int old_driver, new_driver;
    enum kernel_state state; /* that a lost kernel is now in */
};

/* Fills in every kind but LOSS_KERNELS and LOSS_BLOCKS. `gpu` is an index into the fleet. */
void losses_between(struct arena *arena, const struct inventory *before,
                    const struct inventory *after, size_t gpu, struct loss losses[LOSS_COUNT]);
/* Fills in those two kinds. Call it after losses_between. */
void losses_of_kernels(struct arena *arena, const struct inventory *before,
                       const struct inventory *after, size_t gpu, struct loss losses[LOSS_COUNT]);

/* "loses its code", to follow the names of one GPU or of several. Sorts the loss's names. */
const char *loss_in_words(struct arena *arena, enum loss_kind kind, struct loss *loss, bool several,
                          bool all_names);

#endif
