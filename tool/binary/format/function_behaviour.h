/* What a device function does when it runs, as far as its instructions show. A kernel that does no
 * work is a stub. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FUNCTION_BEHAVIOUR_H
#define ARCHPOLICY_BINARY_FORMAT_FUNCTION_BEHAVIOUR_H

#include "model/verdict/kernel.h"

struct behaviour {
    bool does_work;  /* it reads or writes memory beyond its own, waits, or loops */
    bool is_unclear; /* it has an instruction or a call whose effect is not known */
    bool prints, asserts, traps;
    bool calls; /* another function, which the reader is yet to look at */
};

/* Adds what a callee does. */
void behaviour_add(struct behaviour *behaviour, struct behaviour more);
/* Sets `behaviour` if `name` is the runtime's function behind printf or assert. Otherwise false. */
bool behaviour_of_runtime_call(struct span name, struct behaviour *behaviour);
/* Real, unknown, or the kind of stub. */
enum kernel_state state_of_behaviour(struct behaviour behaviour);

#endif
