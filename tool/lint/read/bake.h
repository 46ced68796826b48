/* The targets of a bake file, as the builds that they stand for. */
#ifndef ARCHPOLICY_LINT_READ_BAKE_H
#define ARCHPOLICY_LINT_READ_BAKE_H

#include "base/table.h"
#include "lint/read/readers.h"

struct bake_target {
    struct image_build build;
    struct traced inherits; /* names, with MARK_BREAK between */
    bool has_child, has_tags;
};

/* Starts as {0}. */
struct bake {
    struct bake_target **items;
    size_t count, capacity;
    struct table by_name;
};

struct bake_target *bake_add(struct arena *arena, struct bake *bake, struct traced name);
/* A key of the target's own block. */
void bake_set(struct bake_target *target, struct span key, struct traced value);
/* Emits each target that no other is made from. */
void bake_emit(struct builder *builder, const struct bake *bake);

#endif
