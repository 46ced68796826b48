/* What one GPU loses from one side of a comparison to the other, and the words for it. */
#ifndef ARCHPOLICY_BINARY_JUDGE_LOSSES_H
#define ARCHPOLICY_BINARY_JUDGE_LOSSES_H

#include "binary/judge/holdings.h"

/* The first three are errors. */
enum loss_kind {
    LOSS_ALL,
    LOSS_PART,
    LOSS_KERNELS,
    LOSS_BLOCKS,
    LOSS_CUBIN,
    LOSS_FEATURES,
    LOSS_DRIVER,
    LOSS_NEW_GAP, /* fatbins were added that the GPU lacks */
    LOSS_PERHAPS,
    LOSS_COUNT
};

struct loss {
    uint64_t count;       /* of fatbins or kernels; 0 if there is no such loss */
    struct strings names; /* of those that have one */
    int old_driver, new_driver;
    enum kernel_state state; /* that a lost kernel is now in */
};

/* `gpu` is an index of the fleet. Fills every kind but LOSS_KERNELS and LOSS_BLOCKS, which are the
 * next one's. */
void losses_between(struct arena *arena, const struct holdings *before,
                    const struct holdings *after, size_t gpu, struct loss losses[LOSS_COUNT]);
void losses_of_kernels(struct arena *arena, const struct holdings *before,
                       const struct holdings *after, size_t gpu, struct loss losses[LOSS_COUNT]);

/* "loses its code", to follow the names of one GPU or of several. Sorts the loss's names. */
const char *loss_in_words(struct arena *arena, enum loss_kind kind, struct loss *loss, bool several,
                          bool all_names);

#endif
