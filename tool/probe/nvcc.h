/* Finds nvcc and asks it what it can build. */
#ifndef ARCHPOLICY_PROBE_NVCC_H
#define ARCHPOLICY_PROBE_NVCC_H

#include "model/hardware/toolkit.h"

struct nvcc {
    const char *path;
    struct toolkit toolkit;
};

/* The compiler that CMake would choose: $CUDACXX, then PATH, then $CUDA_PATH/bin. NULL if there is
 * none. What $CUDACXX names is returned even if it is missing, so that asking it fails. */
const char *nvcc_find(struct arena *arena);

/* The version costs a second run of nvcc. Without it, toolkit.version is 0. */
enum nvcc_question { NVCC_TARGETS, NVCC_TARGETS_AND_VERSION };

/* `name` is a path, or a program on PATH. */
bool nvcc_ask(struct arena *arena, const char *name, enum nvcc_question question, struct nvcc *nvcc,
              struct error *error);

#endif
