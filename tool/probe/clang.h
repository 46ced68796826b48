/* Asks clang which CUDA targets it can build. */
#ifndef ARCHPOLICY_PROBE_CLANG_H
#define ARCHPOLICY_PROBE_CLANG_H

#include "model/hardware/toolkit.h"

/* Narrows `toolkit`, whose ptxas clang runs, to the targets that both have. `name` is a path, or
 * a program on PATH. */
bool clang_ask(struct arena *arena, const char *name, struct toolkit *toolkit, struct error *error);

#endif
