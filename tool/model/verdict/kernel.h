/* A kernel of a fatbin, and what it does in each of the fatbin's images. */
#ifndef ARCHPOLICY_MODEL_VERDICT_KERNEL_H
#define ARCHPOLICY_MODEL_VERDICT_KERNEL_H

#include "base/text.h"

#include <stdint.h>

/* Saved reports hold these letters. */
enum kernel_state {
    KERNEL_ABSENT = '-',
    KERNEL_UNKNOWN = '?',
    KERNEL_REAL = 'r',
    /* stubs */
    KERNEL_EMPTY = 'e',
    KERNEL_PRINTS = 'p',
    KERNEL_ASSERTS = 'a',
    KERNEL_TRAPS = 't',
    KERNEL_PRINTS_AND_TRAPS = 'b',
};

struct kernel {
    uint64_t key;
    const char *name;      /* mangled; as a rule NULL for one that is real in every image */
    const char *source;    /* or NULL */
    const char *states;    /* an enum kernel_state for each image of the fatbin, in their order */
    bool has_real_sibling; /* another instance of its template is real in every image */
    uint64_t bytes, packed_bytes;
};

struct kernels {
    struct kernel *items;
    size_t count, capacity;
};

/* The same for a kernel in every build of its source. Saved reports hold it, so it never changes.
 */
uint64_t kernel_key(struct span name);
bool kernel_is_always(const struct kernel *kernel, enum kernel_state state);

bool kernel_state_is_stub(enum kernel_state state);
/* real, stub, absent or unknown */
const char *kernel_state_name(enum kernel_state state);
/* "only prints"; NULL unless it is a stub. */
const char *kernel_state_deed(enum kernel_state state, bool several);

#endif
