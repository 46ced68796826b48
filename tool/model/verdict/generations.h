/* Guesses which code is meant for other generations of GPUs, and which is a real gap. */
#ifndef ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H
#define ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H

#include "model/verdict/group_verdict.h"

/* An artifact's image sets, as they bear on one GPU. */
struct mix {
    int capability;
    size_t sets;       /* that differ, counted as far as it matters */
    int widest;        /* the most generations of any */
    bool has_most;     /* the GPU has most of the code */
    bool is_too_new;   /* most of the code is from lists that end below the GPU */
    bool has_own_path; /* an `a` or `f` image serves the GPU */
};

struct mix mix_of(const struct artifact *artifact, int capability);
/* Whether a group has nothing for the GPU of `mix`, and looks meant for other generations. */
bool group_is_for_others(const struct artifact *artifact, const struct group *group,
                         const struct mix *mix, int driver);

/* The bytes of its device code; for a list, its fatbins. */
uint64_t artifact_weight(const struct artifact *artifact);
/* Whether `side`, which has nothing for the GPU, looks like an addition to `other`, which has. */
bool artifact_is_addition(const struct artifact *side, const struct artifact *other,
                          int capability);

#endif
