#include "lint/program/index.h"

static void link_entry(struct index *index, struct index_entry *entry) {
    struct index_entry **bucket = &index->buckets[entry->hash % index->capacity];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow_index(struct arena *arena, struct index *index) {
    struct index old = *index;
    index->capacity = old.capacity * 4 + 31;
    index->buckets = arena_allocate(arena, index->capacity, sizeof *index->buckets);
    for (size_t i = 0; i < old.capacity; i++) {
        struct index_entry *oldest_first = NULL;
        for (struct index_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = oldest_first;
            oldest_first = entry;
        }
        for (struct index_entry *entry = oldest_first, *next; entry; entry = next) {
            next = entry->next;
            link_entry(index, entry);
        }
    }
}

void index_add(struct arena *arena, struct index *index, uint32_t hash, void *item) {
    if (index->count++ >= index->capacity)
        grow_index(arena, index);
    struct index_entry *entry = arena_allocate(arena, 1, sizeof *entry);
    *entry = (struct index_entry){hash, item, NULL};
    link_entry(index, entry);
}

static const struct index_entry *first_with_hash(const struct index_entry *entry, uint32_t hash) {
    while (entry && entry->hash != hash)
        entry = entry->next;
    return entry;
}

const struct index_entry *index_first(const struct index *index, uint32_t hash) {
    return index->capacity ? first_with_hash(index->buckets[hash % index->capacity], hash) : NULL;
}

const struct index_entry *index_next(const struct index_entry *entry) {
    return first_with_hash(entry->next, entry->hash);
}
