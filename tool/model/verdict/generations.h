/* Tells kernels that are meant for other generations of GPUs from a real gap. */
#ifndef ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H
#define ARCHPOLICY_MODEL_VERDICT_GENERATIONS_H

#include "model/verdict/artifact.h"

/* How many majors the targets have. */
int image_set_generations(const struct image_set *images);

/* An artifact's image sets, as they bear on one GPU. */
struct mix {
    int capability;
    size_t sets; /* that differ, counted as far as it matters */
    int widest;  /* the most generations of any */
    uint64_t fatbins, served;
    bool has_own_path; /* an `a` or `f` image serves the GPU */
};

struct mix mix_of(const struct artifact *artifact, int capability);
/* Whether fatbins with these images, none of which fits the GPU, look meant for others. */
bool mix_has_for_others(const struct mix *mix, const struct image_set *images);

/* Whether all of it is one generation's special path. */
bool artifact_is_specialised(const struct artifact *artifact);

#endif
