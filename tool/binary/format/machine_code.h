/* Reads just enough of a GPU's machine code to tell a stub from a real kernel. */
#ifndef ARCHPOLICY_BINARY_FORMAT_MACHINE_CODE_H
#define ARCHPOLICY_BINARY_FORMAT_MACHINE_CODE_H

#include "base/view.h"
#include "binary/format/function_behaviour.h"

/* `code` is one function's section. `is_debug` is for nvcc -G. */
struct behaviour machine_code_behaviour(struct view code, int target_number, bool is_debug);

#endif
