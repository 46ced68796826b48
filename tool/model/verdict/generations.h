/* Guesses which code is meant for other generations of GPUs, and which is a real gap. */
#ifndef ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H
#define ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H

#include "model/verdict/group_verdict.h"

/* How much of an artifact's code is for one GPU, and how much is not. */
struct code_balance {
    int capability;
    size_t sets;            /* different sets of images, counted up to four */
    int widest;             /* the most major versions in any set */
    bool has_most;          /* the GPU has most of the code */
    bool is_too_new;        /* most of the code is from lists that end below the GPU */
    bool has_special_image; /* an `a` or `f` image serves the GPU */
};

struct code_balance code_balance_of(const struct artifact *artifact, int capability);
/* Whether a group has nothing for the GPU of `balance`, and looks meant for other generations. */
bool group_is_for_others(const struct artifact *artifact, const struct group *group,
                         const struct code_balance *balance, int driver);

/* The bytes of its device code; for a list, its fatbins. */
uint64_t artifact_weight(const struct artifact *artifact);
/* `side` has nothing for the GPU, and `other` has. Whether `side` looks like an extra library for
 * other GPUs, such as Hopper kernels beside the main library. */
bool artifact_is_addition(const struct artifact *side, const struct artifact *other,
                          int capability);

#endif
