/* Reduces a GPU's name to the part that tells its capability. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_GPU_KEY_H
#define ARCHPOLICY_MODEL_HARDWARE_GPU_KEY_H

#include "base/text.h"

struct gpu_key {
    struct span model;      /* "rtx3090" for "NVIDIA GeForce RTX 3090 Ti" and for "rtx3090ti" */
    const char *generation; /* as the table spells it, if the name has one; or NULL */
    bool is_mobile;
};

struct gpu_key gpu_key_of(struct arena *arena, struct span name);

/* The name within a line of `nvidia-smi -L` or lspci, a scheduler's request, or a cloud's machine
 * type. Any other text is left as it is. */
struct span gpu_name_unwrap(struct span text);

#endif
