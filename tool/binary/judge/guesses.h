/* What a name suggests about a kernel or a library. A guess lowers a finding by one step, and never
 * drops it. */
#ifndef ARCHPOLICY_BINARY_JUDGE_GUESSES_H
#define ARCHPOLICY_BINARY_JUDGE_GUESSES_H

#include "model/verdict/artifact.h"

/* Why a kernel that is real in no image may be a stub on purpose; or NULL. */
const char *guess_stub_is_meant(const struct kernel *kernel, enum kernel_state state,
                                int capability);
/* Why a kernel may be left out of some images on purpose; or NULL. */
const char *guess_absence_is_meant(const struct kernel *kernel);

/* Whose library it is: the package's own, one of NVIDIA's, or NVIDIA's profiler. */
enum maker { MAKER_OWN, MAKER_NVIDIA, MAKER_PROFILER };

/* Whether a library is named like one of NVIDIA's that packages bundle. */
enum maker guess_maker(const struct artifact *library);

#endif
