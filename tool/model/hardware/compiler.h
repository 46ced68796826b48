/* Compilers that a package ships for use on its user's machine, and the GPUs that they know. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_COMPILER_H
#define ARCHPOLICY_MODEL_HARDWARE_COMPILER_H

#include "model/hardware/toolkit.h"

enum shipped_kind {
    SHIPPED_NONE,
    SHIPPED_PTXAS,
    SHIPPED_NVRTC,
    SHIPPED_NVJITLINK,
    SHIPPED_DRIVER, /* a user-mode driver, as cuda-compat has */
};

struct shipped_compiler {
    enum shipped_kind kind;
    int version; /* of its toolkit, or 0 if the file does not tell; of a driver, its branch */
};

/* The kind of compiler that a file's name shows. Only a driver's name shows the version too. */
struct shipped_compiler compiler_of_name(const char *path);
const char *compiler_kind_name(enum shipped_kind kind); /* "nvrtc" */

/* The toolkits that know the target; {0} if none does. */
struct lifetime compiler_versions_for(struct image target);
bool compiler_knows(struct shipped_compiler compiler, struct image target);
/* Whether it knows a target whose cubin runs on the GPU. */
bool compiler_has_fallback(struct shipped_compiler compiler, int capability);

#endif
