#include "base/table.h"

#include <string.h>

struct table_entry {
    struct table_entry *next;
    uint64_t hash, number;
    struct span name;
    void *item;
};

static uint64_t table_hash_step(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* Eight bytes at a time, since many names are long paths. The bits of `ignored` do not count. */
static uint64_t table_hash_without(uint64_t number, struct span name, uint64_t ignored) {
    uint64_t hash = table_hash_step(name.length, number), word;
    size_t at = 0;
    for (; name.length - at >= sizeof word; at += sizeof word) {
        memcpy(&word, name.data + at, sizeof word);
        hash = table_hash_step(hash, word | ignored);
    }
    for (word = 0; at < name.length; at++)
        word = word << 8 | (unsigned char)name.data[at];
    return table_hash_step(hash, word | ignored);
}

uint64_t table_hash(uint64_t number, struct span name) {
    return table_hash_without(number, name, 0);
}

static uint64_t table_key_hash(const struct table *table, uint64_t number, struct span name) {
    return table_hash_without(number, name, table->ignores_case ? 0x2020202020202020u : 0);
}

static struct table_entry *table_entry_of(const struct table *table, uint64_t hash, uint64_t number,
                                          struct span name) {
    struct table_entry *entry = table->count ? table->buckets[hash & (table->capacity - 1)] : NULL;
    while (entry && !(entry->hash == hash && entry->number == number &&
                      (table->ignores_case ? span_same_any_case : span_same)(entry->name, name)))
        entry = entry->next;
    return entry;
}

static void table_link(struct table *table, struct table_entry *entry) {
    struct table_entry **bucket = &table->buckets[entry->hash & (table->capacity - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void table_grow(struct arena *arena, struct table *table) {
    struct table old = *table;
    table->capacity = old.capacity ? old.capacity * 4 : 16;
    table->buckets = arena_allocate(arena, table->capacity, sizeof(struct table_entry *));
    for (size_t i = 0; i < old.capacity; i++) {
        for (struct table_entry *entry = old.buckets[i], *next; entry; entry = next) {
            next = entry->next;
            table_link(table, entry);
        }
    }
}

void *table_find(const struct table *table, uint64_t number, struct span name) {
    const struct table_entry *entry =
        table_entry_of(table, table_key_hash(table, number, name), number, name);
    return entry ? entry->item : NULL;
}

void **table_place(struct arena *arena, struct table *table, uint64_t number, struct span name) {
    uint64_t hash = table_key_hash(table, number, name);
    struct table_entry *entry = table_entry_of(table, hash, number, name);
    if (entry)
        return &entry->item;
    if (table->count++ >= table->capacity)
        table_grow(arena, table);
    entry = arena_allocate(arena, 1, sizeof *entry);
    *entry = (struct table_entry){.hash = hash, .number = number, .name = name};
    table_link(table, entry);
    return &entry->item;
}

void *table_item(struct arena *arena, struct table *table, uint64_t number, struct span name,
                 size_t size) {
    void **place = table_place(arena, table, number, name);
    return *place ? *place : (*place = arena_allocate(arena, 1, size));
}

bool table_mark(struct arena *arena, struct table *table, uint64_t number, struct span name) {
    void **place = table_place(arena, table, number, name);
    bool is_new = !*place;
    *place = place;
    return is_new;
}
