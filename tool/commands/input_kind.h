/* What a compiler takes an input to be, by the ending of its name. */
#ifndef ARCHPOLICY_COMMANDS_INPUT_KIND_H
#define ARCHPOLICY_COMMANDS_INPUT_KIND_H

#include "base/text.h"

enum input_kind {
    INPUT_UNKNOWN,
    INPUT_CUDA_SOURCE,
    INPUT_PTX,
    INPUT_HOST_SOURCE, /* unless -x says that it is CUDA */
    INPUT_BUILT,       /* an object or a library: its images are settled */
};

enum input_kind input_kind_of(struct span path);
/* The first of that kind; empty if there is none. */
struct span inputs_find(const struct spans *inputs, enum input_kind kind);

#endif
