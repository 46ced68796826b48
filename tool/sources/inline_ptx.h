/* Finds the instructions that only some targets have, such as wgmma, in a source's asm
 * statements. */
#ifndef ARCHPOLICY_SOURCES_INLINE_PTX_H
#define ARCHPOLICY_SOURCES_INLINE_PTX_H

#include "model/hardware/instruction.h"

enum inline_place {
    INLINE_IN_KERNEL,   /* compiled whenever the preprocessor keeps it */
    INLINE_IF_USED,     /* in a device function, a template or a macro */
    INLINE_UNDER_CHECK, /* after a test of the target in code, such as NV_IF_TARGET */
};

struct inline_instruction {
    const struct instruction *instruction;
    size_t line;
    enum inline_place place;
};

struct inline_instructions {
    struct inline_instruction *items;
    size_t count, capacity;
    bool beside_kernel; /* the file has a kernel too */
};

/* `whole` is as for directives_scan. */
struct inline_instructions inline_ptx_scan(struct arena *arena, struct span whole);

#endif
