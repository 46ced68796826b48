#include "lint/read/services/inherit.h"

/* `own` over `base`. GitLab merges the mappings inside too; `<<` does not. */
static const struct node *overlay(struct pipeline *pipeline, const struct node *base,
                                  const struct node *own, bool deeply) {
    if (!base || base->kind != NODE_MAPPING || own->kind != NODE_MAPPING ||
        !pipeline_spend(pipeline, (base->count + 16) * (own->count + 16)) ||
        !build_descend(pipeline->builder))
        return own;
    struct arena *arena = pipeline->builder->arena;
    struct node *merged = arena_allocate(arena, 1, sizeof *merged);
    *merged = (struct node){NODE_MAPPING, .offset = own->offset};
    for (size_t i = 0; i < base->count; i++)
        *PUSH(arena, merged) = base->items[i];
    for (size_t i = 0; i < own->count; i++) {
        struct member member = own->items[i];
        size_t at = 0;
        while (at < base->count &&
               !span_same(node_text(base->items[at].key), node_text(member.key)))
            at++;
        if (at < base->count && deeply)
            member.value = overlay(pipeline, pipeline_inherit(pipeline, base->items[at].value),
                                   pipeline_inherit(pipeline, member.value), true);
        *(at < base->count ? &merged->items[at] : PUSH(arena, merged)) = member;
    }
    build_ascend(pipeline->builder);
    return merged;
}

static const struct node *mapping_named(struct pipeline *pipeline, const struct node *name) {
    pipeline_spend(pipeline, pipeline->root->count);
    return node_get(pipeline->root, span_copy(pipeline->builder->arena, node_text(name)));
}

const struct node *pipeline_inherit(struct pipeline *pipeline, const struct node *mapping) {
    static const struct {
        const char *key;
        unsigned services;
        bool by_name, last_wins;
    } ways[] = {{"<<", ~0u, false, false}, {"extends", SERVICE_GITLAB, true, true}};
    if (!mapping || mapping->kind != NODE_MAPPING ||
        !pipeline_spend(pipeline, mapping->count + 1) || !build_descend(pipeline->builder))
        return mapping;
    const struct node *own = mapping;
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        const struct node *parents = node_get(own, ways[way].key);
        size_t count = ways[way].services & pipeline->service ? node_item_count(parents) : 0;
        for (size_t i = 0; i < count && pipeline_spend(pipeline, 1); i++) {
            const struct node *parent = node_item(parents, ways[way].last_wins ? count - 1 - i : i);
            if (ways[way].by_name)
                parent = mapping_named(pipeline, parent);
            mapping =
                overlay(pipeline, pipeline_inherit(pipeline, parent), mapping, ways[way].by_name);
        }
    }
    build_ascend(pipeline->builder);
    return mapping;
}
