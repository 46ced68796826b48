#include "binary/format/kernel_table.h"

#include "binary/format/kernel_readers.h"

#include <string.h>

struct kernel_row {
    struct kernel kernel;
    size_t index;
    char states[KERNEL_TABLE_IMAGES]; /* by the table's slots; 0 for absent */
    struct kernel_block blocks[KERNEL_TABLE_IMAGES];
};

/* The slot of an image, or KERNEL_TABLE_IMAGES if it has none. */
static size_t kernel_table_slot(const struct kernel_table *table, struct image image) {
    size_t slot = 0;
    while (slot < table->image_count && image_compare(table->images[slot], image) != 0)
        slot++;
    return slot < table->image_count ? slot : KERNEL_TABLE_IMAGES;
}

static struct kernel_row *kernel_table_row(struct kernel_table *table, struct span name) {
    /* Images list their kernels in much the same order, which spares most of the hashing. */
    size_t next = table->last_row + 1 < table->rows.count ? table->last_row + 1 : 0;
    if (next < table->rows.count && span_equals(name, table->rows.items[next]->kernel.name))
        return table->rows.items[table->last_row = next];
    uint64_t key = kernel_key(name);
    void **place = table_place(&table->scratch, &table->by_key, key, NO_NAME);
    struct kernel_row *row = *place;
    if (!row) {
        *place = row = arena_allocate(&table->scratch, 1, sizeof *row);
        row->kernel = (struct kernel){.key = key, .name = span_copy(&table->scratch, name)};
        row->index = table->rows.count;
        *PUSH(&table->scratch, &table->rows) = row;
    }
    table->last_row = row->index;
    return row;
}

static void kernel_table_add_bodies(struct kernel_table *table, size_t slot,
                                    const struct fatbin_entry *entry,
                                    const struct kernel_bodies *bodies) {
    double total = 0;
    for (size_t i = 0; i < bodies->count; i++)
        total += (double)bodies->items[i].size;
    for (size_t i = 0; i < bodies->count; i++) {
        struct kernel_row *row = kernel_table_row(table, bodies->items[i].name);
        if (row->states[slot] != KERNEL_REAL)
            row->states[slot] = (char)bodies->items[i].state;
        row->blocks[slot] = bodies->items[i].block;
        table->has_unclear[slot] |= bodies->items[i].state == KERNEL_UNKNOWN;
        /* Each kernel gets a part of the whole image's size, in proportion to its code. */
        double fraction = total > 0 ? (double)bodies->items[i].size / total : 0;
        row->kernel.bytes += (uint64_t)(fraction * (double)entry->size);
        row->kernel.packed_bytes += (uint64_t)(fraction * (double)entry->packed_size);
    }
}

bool kernel_table_can_skip(const struct kernel_table *table, const struct fatbin_entry *entry) {
    size_t cubin = kernel_table_slot(table, image_as(entry->image, IMAGE_CUBIN));
    /* Relocatable PTX may have a call that only later GPUs refuse. */
    return entry->image.kind == IMAGE_PTX && !entry->relocatable && cubin < KERNEL_TABLE_IMAGES &&
           !table->has_unclear[cubin];
}

bool kernel_table_add(struct kernel_table *table, struct image_loader *loader, struct region file,
                      struct fatbin_entry *entry, struct error *error) {
    struct view image;
    if (!image_load(loader, file, entry, UINT64_MAX, &image, error))
        return false;
    size_t slot = kernel_table_slot(table, entry->image);
    if (!image.size || (slot == KERNEL_TABLE_IMAGES && table->image_count == slot))
        return true;
    if (slot == KERNEL_TABLE_IMAGES)
        table->images[slot = table->image_count++] = entry->image;
    struct arena scratch = {0};
    struct kernel_bodies bodies = {0};
    bool ok = entry->image.kind == IMAGE_PTX
                  ? ptx_list_kernels(&scratch, image, &bodies, error)
                  : cubin_list_kernels(&scratch, image, entry->image.number, &bodies, error);
    if (entry->image.kind == IMAGE_PTX)
        ptx_find_faults(image, entry);
    if (ok)
        kernel_table_add_bodies(table, slot, entry, &bodies);
    arena_free(&scratch);
    return ok;
}

/* A cubin is compiled from the PTX of its target, so where one does not tell, the other does. */
static char row_state(const struct kernel_table *table, const struct kernel_row *row,
                      struct image image) {
    enum image_kind other = image.kind == IMAGE_CUBIN ? IMAGE_PTX : IMAGE_CUBIN;
    size_t slots[] = {kernel_table_slot(table, image),
                      kernel_table_slot(table, image_as(image, other))};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (slots[i] < KERNEL_TABLE_IMAGES && row->states[slots[i]] != KERNEL_UNKNOWN)
            return (char)(row->states[slots[i]] ? row->states[slots[i]] : KERNEL_ABSENT);
    return KERNEL_UNKNOWN;
}

static struct kernel kernel_of_row(struct arena *arena, const struct kernel_table *table,
                                   const struct kernel_row *row, const struct image_set *images,
                                   bool keeps_name) {
    struct kernel kernel = row->kernel;
    char *states = arena_allocate(arena, images->count + 1, 1);
    struct kernel_block *blocks = arena_allocate(arena, images->count, sizeof *blocks);
    for (size_t i = 0; i < images->count; i++) {
        size_t slot = kernel_table_slot(table, images->items[i]);
        states[i] = row_state(table, row, images->items[i]);
        blocks[i] = slot < KERNEL_TABLE_IMAGES && row->states[slot]
                        ? row->blocks[slot]
                        : (struct kernel_block){.state = BLOCK_UNKNOWN};
        keeps_name |= states[i] != KERNEL_REAL || blocks[i].state == BLOCK_SMALL;
    }
    kernel.states = states;
    kernel.blocks = blocks;
    kernel.family = kernel_family(span_of(kernel.name));
    kernel.name = keeps_name ? span_copy(arena, span_of(kernel.name)) : NULL;
    return kernel;
}

void kernel_table_finish(struct arena *arena, struct kernel_table *table, bool keeps_all_names,
                         struct fatbin *fatbin) {
    const struct image_set *images = &fatbin->shape->images;
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (image.kind != IMAGE_LTO &&
            kernel_table_slot(table, image_as(image, IMAGE_CUBIN)) == KERNEL_TABLE_IMAGES &&
            kernel_table_slot(table, image_as(image, IMAGE_PTX)) == KERNEL_TABLE_IMAGES)
            fatbin->has_unread_images = true;
    }
    fatbin->has_unread_images |= !table->image_count && images->count;
    bool has_real = false;
    for (size_t i = 0; i < table->rows.count; i++) {
        *PUSH(arena, &fatbin->kernels) =
            kernel_of_row(arena, table, table->rows.items[i], images, keeps_all_names);
        has_real |= strchr(fatbin->kernels.items[i].states, KERNEL_REAL) != NULL;
    }
    for (size_t i = 0; i < fatbin->kernels.count; i++)
        fatbin->kernels.items[i].is_beside_real = has_real;
}

void kernel_table_close(struct kernel_table *table) {
    arena_free(&table->scratch);
}
