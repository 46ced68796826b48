/* The known GPUs. Only gpu.c, gpu_key.c and gpu_names.c read this. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_GPU_TABLE_H
#define ARCHPOLICY_MODEL_HARDWARE_GPU_TABLE_H

#include "model/hardware/gpu.h"

/* Where a GPU counts without being named: a bit for each enum platform. */
enum { ONLY_IF_NAMED = 0, ON_AARCH64 = 1 << PLATFORM_AARCH64, ON_BOTH = ON_AARCH64 | 1 };

struct gpu_kind {
    int capability;
    int platforms;
    bool is_isolated; /* see capability_is_isolated */
    const char *generation;
    const char *shown;    /* the products that reports name, best known first */
    const char *products; /* every name that --gpus takes, with ',' between */
};

/* Ascending; ends with a capability of 0. */
extern const struct gpu_kind gpu_table[];

struct cloud_machine {
    const char *prefix, *product; /* of the machine type's name, and its GPU */
};

/* Ends with a NULL prefix. */
extern const struct cloud_machine cloud_machines[];

#endif
