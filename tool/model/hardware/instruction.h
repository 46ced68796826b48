/* The PTX instructions of each feature, for the readers of built PTX and of inline PTX. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_INSTRUCTION_H
#define ARCHPOLICY_MODEL_HARDWARE_INSTRUCTION_H

#include "model/hardware/feature.h"

struct instruction {
    const char *start;     /* how its name begins */
    const char *qualifier; /* a later part that the name must have, or "" */
    const char *feature;
};

/* Ends with a NULL start. */
extern const struct instruction instruction_table[];

/* Moves past the next statement of PTX that is in the table, and returns its row; else NULL. */
const struct instruction *instruction_take(struct span *ptx);
const struct feature *instruction_feature(const struct instruction *instruction);
/* "wgmma", or "mma with .bf16" */
const char *instruction_describe(struct arena *arena, const struct instruction *instruction);

#endif
