/* Lists the kernels of one image, and tells the stubs among them. */
#ifndef ARCHPOLICY_BINARY_FORMAT_KERNEL_READERS_H
#define ARCHPOLICY_BINARY_FORMAT_KERNEL_READERS_H

#include "base/error.h"
#include "base/view.h"
#include "binary/format/fatbin.h"
#include "binary/format/function_behaviour.h"

enum { LONGEST_KERNEL_NAME = 64 * 1024 };

struct kernel_body {
    struct span name; /* borrowed from the image */
    enum kernel_state state;
    uint64_t size;
    struct kernel_block block;
};

struct kernel_bodies {
    struct kernel_body *items;
    size_t count, capacity;
};

bool cubin_list_kernels(struct arena *arena, struct view image, int target_number,
                        struct kernel_bodies *kernels, struct error *error);
bool ptx_list_kernels(struct arena *arena, struct view image, struct kernel_bodies *kernels,
                      struct error *error);
/* Notes in the entry of that PTX what would keep it from compiling. */
void ptx_find_faults(struct view image, struct fatbin_entry *entry);

#endif
