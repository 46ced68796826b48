#include "binary/format/function_behaviour.h"

void behaviour_add(struct behaviour *behaviour, struct behaviour more) {
    behaviour->does_work |= more.does_work;
    behaviour->is_unclear |= more.is_unclear;
    behaviour->prints |= more.prints;
    behaviour->asserts |= more.asserts;
    behaviour->traps |= more.traps;
}

bool behaviour_of_runtime_call(struct span name, struct behaviour *behaviour) {
    bool prints = span_equals(name, "vprintf"), asserts = span_equals(name, "__assertfail");
    if (prints || asserts)
        *behaviour = (struct behaviour){.prints = prints, .asserts = asserts};
    return prints || asserts;
}

enum kernel_state state_of_behaviour(struct behaviour behaviour) {
    if (behaviour.does_work || behaviour.is_unclear)
        return behaviour.does_work ? KERNEL_REAL : KERNEL_UNKNOWN;
    if (behaviour.asserts)
        return KERNEL_ASSERTS;
    if (behaviour.prints)
        return behaviour.traps ? KERNEL_PRINTS_AND_TRAPS : KERNEL_PRINTS;
    return behaviour.traps ? KERNEL_TRAPS : KERNEL_EMPTY;
}
