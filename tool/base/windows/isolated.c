#include "base/isolated.h"

/* Windows cannot fork. */
bool isolated_start(isolated_function function, void *context, struct isolated *isolated) {
    (void)function;
    (void)context;
    (void)isolated;
    return false;
}

const char *isolated_call(struct arena *arena, struct isolated isolated, const char *text) {
    (void)arena;
    (void)isolated;
    (void)text;
    return NULL;
}
