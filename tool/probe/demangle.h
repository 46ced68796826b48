/* Turns a C++ symbol into its signature, through the system's C++ runtime. */
#ifndef ARCHPOLICY_PROBE_DEMANGLE_H
#define ARCHPOLICY_PROBE_DEMANGLE_H

#include "base/isolated.h"

struct demangler {
    bool is_open; /* not where there is no such runtime, as on Windows */
    struct isolated process;
};

struct demangler demangler_open(void);
/* NULL if the symbol is not mangled, cannot be read, or has too long a signature. */
const char *demangler_name(struct arena *arena, struct demangler demangler, const char *symbol);

#endif
