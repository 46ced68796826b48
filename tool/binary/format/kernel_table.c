#include "binary/format/kernel_table.h"

#include "binary/format/kernel_readers.h"
#include "binary/format/symbol_names.h"

struct kernel_row {
    struct kernel kernel;
    size_t index;
    char states[KERNEL_TABLE_IMAGES]; /* by the table's slots; 0 for absent */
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
        table->has_unclear[slot] |= bodies->items[i].state == KERNEL_UNKNOWN;
        /* An image's tables and notes are shared out like its code. */
        double share = total > 0 ? (double)bodies->items[i].size / total : 0;
        row->kernel.bytes += (uint64_t)(share * (double)entry->size);
        row->kernel.packed_bytes += (uint64_t)(share * (double)entry->packed_size);
    }
}

bool kernel_table_has_twin(const struct kernel_table *table, const struct fatbin_entry *entry) {
    size_t cubin = kernel_table_slot(table, image_as(entry->image, IMAGE_CUBIN));
    return entry->image.kind == IMAGE_PTX && cubin < KERNEL_TABLE_IMAGES &&
           !table->has_unclear[cubin];
}

bool kernel_table_add(struct kernel_table *table, struct image_loader *loader, struct region file,
                      const struct fatbin_entry *entry, struct error *error) {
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

static struct span template_name(struct kernel_table *table, size_t row) {
    const char *name =
        name_of_kernel(&table->scratch, span_of(table->rows.items[row]->kernel.name));
    return span_of(name ? name : "");
}

/* Only of a kernel that is empty in every image is that ever asked. */
static void mark_real_siblings(struct kernel_table *table, struct kernels *kernels) {
    struct table real = {0};
    bool has_looked = false;
    for (size_t i = 0; i < kernels->count; i++) {
        if (!kernel_is_always(&kernels->items[i], KERNEL_EMPTY))
            continue;
        for (size_t j = 0; j < kernels->count && !has_looked; j++)
            if (kernel_is_always(&kernels->items[j], KERNEL_REAL))
                table_mark(&table->scratch, &real, 0, template_name(table, j));
        has_looked = true;
        kernels->items[i].has_real_sibling = table_find(&real, 0, template_name(table, i)) != NULL;
    }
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
    for (size_t i = 0; i < table->rows.count; i++) {
        struct kernel kernel = table->rows.items[i]->kernel;
        char *states = arena_allocate(arena, images->count + 1, 1);
        for (size_t j = 0; j < images->count; j++)
            states[j] = row_state(table, table->rows.items[i], images->items[j]);
        kernel.states = states;
        kernel.name = keeps_all_names || !kernel_is_always(&kernel, KERNEL_REAL)
                          ? span_copy(arena, span_of(kernel.name))
                          : NULL;
        *PUSH(arena, &fatbin->kernels) = kernel;
    }
    mark_real_siblings(table, &fatbin->kernels);
}

void kernel_table_close(struct kernel_table *table) {
    arena_free(&table->scratch);
}
