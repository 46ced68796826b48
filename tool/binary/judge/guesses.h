/* What a name suggests about a kernel or a library. A guess lowers a finding by one step, and never
 * drops it. */
#ifndef ARCHPOLICY_BINARY_JUDGE_GUESSES_H
#define ARCHPOLICY_BINARY_JUDGE_GUESSES_H

#include "model/verdict/artifact.h"

/* Whether the name says that the kernel has no work to do on this GPU. */
bool guess_stub_is_meant(const struct kernel *kernel, enum kernel_state state, int capability);

enum maker { MAKER_OWN, MAKER_NVIDIA, MAKER_PROFILER };

/* Whether a library is named like one of NVIDIA's that packages bundle. */
enum maker guess_maker(const struct artifact *library);

#endif
