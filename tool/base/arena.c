#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer sees an overrun only where each allocation is a block of its own. */
#ifdef ARCHPOLICY_SANITIZE
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 4096 };
#endif
enum { SHARED_BLOCK_SIZE = 64 * 1024, ARENA_ALIGNMENT = 16 };

struct arena_block {
    _Alignas(ARENA_ALIGNMENT) struct arena_block *next;
};

static _Noreturn void out_of_memory(void) {
    fputs("archpolicy: out of memory\n", stderr);
    exit(2);
}

static void *add_block(struct arena *arena, size_t size) {
    struct arena_block *block = calloc(1, sizeof *block + size);
    if (!block)
        out_of_memory();
    arena->size += size;
    block->next = arena->blocks;
    arena->blocks = block;
    return block + 1;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size)
        out_of_memory();
    size_t bytes = count * size;
    if (bytes == 0 || bytes > LARGEST_SHARED)
        return add_block(arena, bytes);
    bytes = (bytes + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (bytes > arena->room) {
        arena->next = add_block(arena, SHARED_BLOCK_SIZE);
        arena->room = SHARED_BLOCK_SIZE;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

void arena_free(struct arena *arena) {
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (struct arena){0};
}

void arena_adopt(struct arena *arena, struct arena *other) {
    struct arena_block **end = &other->blocks;
    while (*end)
        end = &(*end)->next;
    *end = arena->blocks;
    arena->blocks = other->blocks;
    arena->size += other->size;
    *other = (struct arena){0};
}

void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (count < *capacity) {
        memset((unsigned char *)items + count * size, 0, size);
        return items;
    }
    *capacity = count ? count * 2 : 4;
    void *larger = arena_allocate(arena, *capacity, size);
    if (count)
        memcpy(larger, items, count * size);
    return larger;
}
