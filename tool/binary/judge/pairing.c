#include "binary/judge/pairing.h"

#include <stdlib.h>
#include <string.h>

struct keyed_name {
    const char *key;
    size_t index;
    int side;
};

static int compare_keyed_names(const void *a, const void *b) {
    const struct keyed_name *left = a, *right = b;
    int order = strcmp(left->key, right->key);
    if (order || left->side != right->side)
        return order ? order : left->side - right->side;
    return left->index < right->index ? -1 : 1;
}

static const char *key_without(struct arena *arena, const char *name, const char *ignored) {
    struct buffer key = {.arena = arena};
    struct span rest = span_of(name);
    for (struct span part; span_take_word(&rest, ignored, &part);)
        buffer_append(&key, part);
    return buffer_text(&key);
}

static void pair_by_key(struct arena *arena, const struct strings names[SIDE_COUNT],
                        const char *ignored, size_t *partners[SIDE_COUNT]) {
    struct keyed_name *all =
        arena_allocate(arena, names[SIDE_OLD].count + names[SIDE_NEW].count + 1, sizeof *all);
    size_t count = 0;
    for (int side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < names[side].count; i++)
            if (partners[side][i] == SIZE_MAX)
                all[count++] =
                    (struct keyed_name){key_without(arena, names[side].items[i], ignored), i, side};
    qsort(all, count, sizeof *all, compare_keyed_names);
    for (size_t first = 0, end; first < count; first = end) {
        size_t old = 0;
        for (end = first; end < count && !strcmp(all[end].key, all[first].key); end++)
            old += all[end].side == SIDE_OLD;
        /* sm80.so and sm90.so differ only in digits too, so pair only if there is no choice. */
        if (*ignored && (old != 1 || end - first != 2))
            continue;
        for (size_t i = 0; i < old && first + old + i < end; i++) {
            partners[SIDE_OLD][all[first + i].index] = all[first + old + i].index;
            partners[SIDE_NEW][all[first + old + i].index] = all[first + i].index;
        }
    }
}

void names_pair(struct arena *arena, const struct strings names[SIDE_COUNT],
                size_t *partners[SIDE_COUNT]) {
    struct arena scratch = {0};
    for (int side = 0; side < SIDE_COUNT; side++) {
        partners[side] = arena_allocate(arena, names[side].count + 1, sizeof(size_t));
        memset(partners[side], 0xFF, names[side].count * sizeof(size_t));
    }
    pair_by_key(&scratch, names, "", partners);
    pair_by_key(&scratch, names, "0123456789.", partners);
    arena_free(&scratch);
}
