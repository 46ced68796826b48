#include "lint/read/bake.h"

struct bake_target *bake_add(struct arena *arena, struct bake *bake, struct traced name) {
    struct bake_target *target = arena_allocate(arena, 1, sizeof *target);
    target->build = (struct image_build){traced_offset(name, 0), .file_is_in_context = true};
    *table_place(arena, &bake->by_name, 0, traced_span(name)) = target;
    return *PUSH(arena, bake) = target;
}

void bake_set(struct bake_target *target, struct span key, struct traced value) {
    target->has_tags |= span_equals(key, "tags");
    if (span_equals(key, "context"))
        target->build.context = value;
    else if (span_equals(key, "dockerfile"))
        target->build.file = value;
    else if (span_equals(key, "target"))
        target->build.target = value;
    else if (span_equals(key, "inherits"))
        target->inherits = value;
}

/* Takes the next of the targets that `names` has. */
static struct bake_target *next_parent(const struct bake *bake, struct span *names) {
    struct bake_target *parent = NULL;
    for (struct span name; !parent && span_take_word(names, BREAK, &name);)
        parent = table_find(&bake->by_name, 0, name);
    return parent;
}

/* What comes later wins, as on Docker's command line. `steps` ends a circle. */
static void overlay(struct arena *arena, const struct bake *bake, const struct bake_target *target,
                    struct image_build *build, size_t *steps) {
    struct span names = traced_span(target->inherits);
    for (const struct bake_target *parent; *steps && (parent = next_parent(bake, &names));) {
        --*steps;
        overlay(arena, bake, parent, build, steps);
    }
    const struct image_build *own = &target->build;
    build->context = own->context.length ? own->context : build->context;
    build->file = own->file.length ? own->file : build->file;
    build->target = own->target.length ? own->target : build->target;
    for (size_t i = 0; i < own->arguments.count && build->arguments.count < 256; i++)
        *PUSH(arena, &build->arguments) = own->arguments.items[i];
}

void bake_emit(struct builder *builder, const struct bake *bake) {
    for (size_t i = 0; i < bake->count; i++) {
        struct span names = traced_span(bake->items[i]->inherits);
        for (struct bake_target *parent; (parent = next_parent(bake, &names));)
            parent->has_child = true;
    }
    for (size_t i = 0; i < bake->count; i++) {
        const struct bake_target *target = bake->items[i];
        struct image_build build = {target->build.offset, .file_is_in_context = true};
        size_t steps = 16;
        /* A base of other targets is built by itself only if it has a tag. */
        if (target->has_child && !target->has_tags)
            continue;
        overlay(builder->arena, bake, target, &build, &steps);
        command_image_build(builder, &build);
    }
}
