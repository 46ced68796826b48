/* How many threads a block of a cubin's kernel may have. */
#ifndef ARCHPOLICY_BINARY_FORMAT_CUBIN_LIMITS_H
#define ARCHPOLICY_BINARY_FORMAT_CUBIN_LIMITS_H

#include "binary/format/elf.h"
#include "model/verdict/kernel.h"

/* By the index of each function's symbol; zeroed where the cubin gives no registers. */
const struct kernel_block *cubin_blocks(struct arena *arena, struct region file,
                                        const struct sections *sections,
                                        const struct elf_symbols *symbols, int target_number);

#endif
