/* Gathers the kernels of one fatbin from each of its images. */
#ifndef ARCHPOLICY_BINARY_FORMAT_KERNEL_TABLE_H
#define ARCHPOLICY_BINARY_FORMAT_KERNEL_TABLE_H

#include "base/table.h"
#include "binary/format/image_loader.h"
#include "model/verdict/artifact.h"

enum { KERNEL_TABLE_IMAGES = 48 }; /* further images stay unread */

/* Starts as {0}; end it with kernel_table_close. All of it is private. */
struct kernel_table {
    struct arena scratch;
    struct image images[KERNEL_TABLE_IMAGES]; /* those that have been read */
    bool has_unclear[KERNEL_TABLE_IMAGES];
    size_t image_count;
    struct {
        struct kernel_row **items;
        size_t count, capacity;
    } rows;
    struct table by_key;
    size_t last_row;
};

/* Whether the entry is PTX that need not be read, because the cubin of the same target has shown
 * the state of every kernel. */
bool kernel_table_can_skip(const struct kernel_table *table, const struct fatbin_entry *entry);
/* Adds the kernels of one image. For PTX, also notes in the entry what would not compile. */
bool kernel_table_add(struct kernel_table *table, struct image_loader *loader, struct region file,
                      struct fatbin_entry *entry, struct error *error);
/* Gives the fatbin its kernels. */
void kernel_table_finish(struct arena *arena, struct kernel_table *table, bool keeps_all_names,
                         struct fatbin *fatbin);
void kernel_table_close(struct kernel_table *table);

#endif
