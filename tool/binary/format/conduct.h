/* What a function does when it runs, as far as its instructions show. */
#ifndef ARCHPOLICY_BINARY_FORMAT_CONDUCT_H
#define ARCHPOLICY_BINARY_FORMAT_CONDUCT_H

#include "model/verdict/kernel.h"

struct conduct {
    bool works;      /* it reads or writes memory beyond its own, waits, or loops */
    bool is_unclear; /* it has an instruction or a call whose effect is not known */
    bool prints, asserts, traps;
    bool calls; /* another function, which the reader is yet to look at */
};

/* Adds what a callee does. */
void conduct_add(struct conduct *conduct, struct conduct more);
/* False unless `name` is the runtime's function behind printf or assert. */
bool conduct_of_runtime_call(struct span name, struct conduct *conduct);
enum kernel_state state_of_conduct(struct conduct conduct);

#endif
