/* Memory. Whatever a function returns lives in the arena that it was given, until arena_free. */
#ifndef ARCHPOLICY_BASE_ARENA_H
#define ARCHPOLICY_BASE_ARENA_H

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts as {0}. */
struct arena {
    struct arena_block *blocks;
    unsigned char *next; /* the unused end of the newest shared block */
    size_t room;
    size_t size; /* of all its blocks */
};

/* Zeroed memory for `count` items. Never fails: running out of memory ends the process with 2. */
void *arena_allocate(struct arena *arena, size_t count, size_t size);

/* Releases everything. The arena can be used again. */
void arena_free(struct arena *arena);

/* Moves all the memory of `other` into `arena`, and leaves `other` empty. */
void arena_adopt(struct arena *arena, struct arena *other);

/* Returns `items`, or a larger copy of it, with room for one more than `count`. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t *capacity, size_t size);

/* Appends a zeroed element to a struct with `items`, `count` and `capacity`, and points to it.
 * `array` is evaluated more than once, and earlier pointers into it go stale. */
#define PUSH(arena, array)                                                                    \
    ((array)->items = arena_grow((arena), (array)->items, (array)->count, &(array)->capacity, \
                                 sizeof *(array)->items),                                     \
     &(array)->items[(array)->count++])

/* Sorts such an array. qsort must not get the NULL of an empty one. */
#define SORT(array, compare)                                                                 \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) \
                    : (void)0)

#endif
