/* A hash table from a hash to the items that have it. The caller compares the items. */
#ifndef ARCHPOLICY_LINT_PROGRAM_INDEX_H
#define ARCHPOLICY_LINT_PROGRAM_INDEX_H

#include "base/arena.h"

#include <stdint.h>

struct index_entry {
    uint32_t hash;
    void *item;
    struct index_entry *next;
};

/* Starts as {0}. */
struct index {
    struct index_entry **buckets;
    size_t count, capacity;
};

void index_add(struct arena *arena, struct index *index, uint32_t hash, void *item);
/* The entries with that hash, newest first: `for (e = index_first(...); e; e = index_next(e))`. */
const struct index_entry *index_first(const struct index *index, uint32_t hash);
const struct index_entry *index_next(const struct index_entry *entry);

#endif
