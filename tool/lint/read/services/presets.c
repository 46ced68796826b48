#include "lint/read/services/presets.h"

#include "base/path.h"
#include "base/table.h"
#include "lint/files/prefilter.h"
#include "lint/program/names.h"

enum { INCLUDE_LIMIT = 32 };

struct preset {
    const struct node *node;
    struct block variables; /* its own and the inherited ones; only those that bear on a list */
    enum { PRESET_UNREAD, PRESET_READING, PRESET_READ } state;
    bool has_child;
};

struct presets {
    struct pipeline *pipeline;
    struct table by_name;
    struct preset **items;
    size_t count, capacity;
    size_t includes;
};

static void add_presets(struct presets *presets, const struct node *root, struct span path) {
    struct builder *builder = presets->pipeline->builder;
    const struct node *all = node_get(root, "configurePresets"),
                      *includes = node_get(root, "include");
    for (size_t i = 0; i < node_count(all); i++) {
        struct preset *preset = arena_allocate(builder->arena, 1, sizeof *preset);
        preset->node = all->items[i].value;
        *PUSH(builder->arena, presets) = preset;
        *table_place(builder->arena, &presets->by_name, 0,
                     node_text(node_get(preset->node, "name"))) = preset;
    }
    for (size_t i = 0; i < node_count(includes) && builder->surroundings.tree &&
                       presets->includes++ < INCLUDE_LIMIT;
         i++) {
        struct span other =
            path_follow(builder->arena, path_folder(path), node_text(includes->items[i].value));
        add_presets(presets, builder->surroundings.tree(builder->surroundings.context, other),
                    other);
    }
}

static bool bears_on_list(const struct pipeline *pipeline, struct span name, struct span value) {
    return pipeline->builder->surroundings.is_described || name_as_list(name).kind >= NAME_VAGUE ||
           span_contains_any(name, "cu gpu nv arch") || span_contains_any(value, "cuda") ||
           text_may_hold_list(pipeline->builder->program->prefilter, value, false);
}

/* The first to give a name a value wins. */
static void add_variable(struct pipeline *pipeline, struct block *variables,
                         const struct statement *variable) {
    for (size_t i = 0; i < variables->count; i++)
        if (variables->items[i]->traits == variable->traits &&
            span_same(variables->items[i]->name, variable->name))
            return;
    if (pipeline_spend(pipeline, variables->count / 4 + 1))
        *PUSH(pipeline->builder->arena, variables) = variable;
}

static void add_own(struct pipeline *pipeline, struct preset *preset, const char *key,
                    unsigned traits) {
    const struct node *mapping = node_get(preset->node, key);
    for (size_t i = 0; i < node_count(mapping) && mapping->kind == NODE_MAPPING; i++) {
        struct member member = mapping->items[i];
        const struct node *value =
            member.value->kind == NODE_MAPPING ? node_get(member.value, "value") : member.value;
        struct span name = node_text(member.key);
        if (!value || !bears_on_list(pipeline, name, node_text(value)))
            continue;
        bool is_null = value->is_plain && span_equals(node_text(value), "null");
        add_variable(pipeline, &preset->variables,
                     build_detached(pipeline->builder, STATEMENT_ASSIGN, member.key->offset, name,
                                    is_null ? (struct traced){0} : pipeline_value(pipeline, value),
                                    traits | TRAIT_DECLARED));
    }
}

/* Collects the own and the inherited variables of a preset, once. */
static void read_preset(struct presets *presets, struct preset *preset) {
    struct pipeline *pipeline = presets->pipeline;
    if (preset->state != PRESET_UNREAD || !build_descend(pipeline->builder))
        return;
    preset->state = PRESET_READING;
    add_own(pipeline, preset, "environment", TRAIT_EXPORTED);
    add_own(pipeline, preset, "cacheVariables", TRAIT_CMAKE);
    const struct node *parents = node_get(preset->node, "inherits");
    for (size_t i = 0; i < node_item_count(parents); i++) {
        struct preset *parent = table_find(&presets->by_name, 0, node_text(node_item(parents, i)));
        if (!parent)
            continue;
        parent->has_child = true;
        read_preset(presets, parent);
        for (size_t j = 0;
             parent->state == PRESET_READ && j < parent->variables.count && pipeline->work; j++)
            add_variable(pipeline, &preset->variables, parent->variables.items[j]);
    }
    preset->state = PRESET_READ;
    build_ascend(pipeline->builder);
}

void pipeline_presets(struct pipeline *pipeline) {
    struct builder *builder = pipeline->builder;
    struct presets presets = {.pipeline = pipeline};
    add_presets(&presets, pipeline->root, builder->surroundings.path);
    for (size_t i = 0; i < presets.count; i++)
        read_preset(&presets, presets.items[i]);
    for (size_t i = 0; i < presets.count; i++) {
        const struct preset *preset = presets.items[i];
        if (preset->has_child && span_equals(node_text(node_get(preset->node, "hidden")), "true"))
            continue;
        struct statement *job = build_scope(builder, STATEMENT_JOB);
        job->part =
            part_of(builder, preset_part(builder->arena, node_text(node_get(preset->node, "name"))),
                    span_of(""));
        for (int is_cached = 0; is_cached < 2; is_cached++)
            for (size_t j = preset->variables.count; j-- > 0;)
                if (!(preset->variables.items[j]->traits & TRAIT_CMAKE) == !is_cached)
                    build_place(builder, preset->variables.items[j]);
        build_end(builder);
    }
}
