/* The hash table. A key is a number and a name together; a table that needs only one of them passes
 * 0 or NO_NAME for the other. */
#ifndef ARCHPOLICY_BASE_TABLE_H
#define ARCHPOLICY_BASE_TABLE_H

#include "base/text.h"

#define NO_NAME ((struct span){"", 0})

/* Starts as {0}. It borrows the names. */
struct table {
    struct table_entry **buckets;
    size_t count, capacity;
    bool ignores_case; /* in names; set before the first key is added */
};

/* NULL if the key is absent. */
void *table_find(const struct table *table, uint64_t number, struct span name);
/* Where the key's item is kept. A new key gets NULL there. The place never moves. */
void **table_place(struct arena *arena, struct table *table, uint64_t number, struct span name);
/* The key's item. A new key gets a zeroed one of `size` bytes. */
void *table_item(struct arena *arena, struct table *table, uint64_t number, struct span name,
                 size_t size);
/* For a table that is a set: adds the key, and says whether it is new. */
bool table_mark(struct arena *arena, struct table *table, uint64_t number, struct span name);

/* Not the same on every machine, so it must not be stored. */
uint64_t table_hash(uint64_t number, struct span name);

#endif
