/* A kernel of a fatbin, and what it does in each of the fatbin's images. */
#ifndef ARCHPOLICY_MODEL_VERDICT_KERNEL_H
#define ARCHPOLICY_MODEL_VERDICT_KERNEL_H

#include "model/hardware/image.h"

#include <stdint.h>

/* Saved reports hold these letters. */
enum kernel_state {
    KERNEL_ABSENT = '-',
    KERNEL_UNKNOWN = '?',
    KERNEL_REAL = 'r',
    /* A stub is a kernel whose body was compiled out. It does only this: */
    KERNEL_EMPTY = 'e',
    KERNEL_PRINTS = 'p',
    KERNEL_ASSERTS = 'a',
    KERNEL_TRAPS = 't',
    KERNEL_PRINTS_AND_TRAPS = 'b',
};

/* What limits the threads of a block. Saved reports hold these letters too. */
enum block_state {
    BLOCK_UNKNOWN = '?', /* no finished cubin has the kernel */
    BLOCK_FULL = 'f',    /* nothing but the hardware's 1,024 */
    BLOCK_BOUND = 'b',   /* its source, by __launch_bounds__ */
    BLOCK_SMALL = 's',   /* its registers */
};

struct kernel_block {
    char state;           /* enum block_state */
    uint8_t registers;    /* of a thread */
    uint16_t max_threads; /* 0 where it is not known, as in a saved report */
};

struct kernel {
    uint64_t key;
    uint64_t family; /* see kernel_family */
    /* Mangled. As a rule NULL for one that is real in every image, with no small block. */
    const char *name;
    const char *source; /* or NULL */
    const char *states; /* an enum kernel_state for each image of the fatbin, in their order */
    const struct kernel_block *blocks; /* likewise; NULL in a report of 0.2 */
    bool has_real_sibling;             /* one of its family is real in an image of the file */
    bool is_beside_real;               /* some kernel of its fatbin is real */
    uint64_t bytes, packed_bytes;
};

struct kernels {
    struct kernel *items;
    size_t count, capacity;
};

/* The same for a kernel in every build of its source. Saved reports hold it, so it never changes.
 */
uint64_t kernel_key(struct span name);
/* The same for the instances of a template, unless their arguments name different architectures, as
 * those of CUTLASS do. 0 for no template. */
uint64_t kernel_family(struct span name);
bool kernel_is_always(const struct kernel *kernel, enum kernel_state state);
/* For a kernel whose block is small in images->items[used]: the newest older cubin in which it is
 * full, as an index. Otherwise SIZE_MAX. */
size_t kernel_larger_block(const struct kernel *kernel, const struct image_set *images,
                           size_t used);

bool kernel_state_is_stub(enum kernel_state state);
/* real, stub, absent or unknown */
const char *kernel_state_name(enum kernel_state state);
/* What a stub does, such as "only prints"; NULL for any other state. `several` gives the plural. */
const char *kernel_stub_behaviour(enum kernel_state state, bool several);

#endif
