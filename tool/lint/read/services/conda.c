#include "lint/read/services/conda.h"

#include "base/path.h"
#include "lint/program/names.h"

static bool bears_on_list(struct span key) {
    return name_as_toolkit(key).part != VERSION_NONE || name_as_list(key).kind >= NAME_VAGUE ||
           span_equals(key, "target_platform");
}

/* Keys that `zip_keys` ties together get the same number; any other gets 0. */
static size_t group_of(const struct node *groups, struct span key) {
    for (size_t i = 0; i < node_count(groups); i++) {
        const struct node *group = groups->items[i].value;
        if (span_same(node_text(group), key))
            return 1;
        for (size_t j = 0; j < group->count; j++)
            if (span_same(node_text(group->items[j].value), key))
                return i + 1;
    }
    return 0;
}

static struct matrix *read_variants(struct pipeline *pipeline) {
    struct builder *builder = pipeline->builder;
    const struct node *root = pipeline->root, *groups = node_get(root, "zip_keys");
    struct matrix *matrix = arena_allocate(builder->arena, 1, sizeof *matrix);
    size_t *axes =
        arena_allocate(builder->arena, node_count(groups) + 1, sizeof *axes); /* from 1 */
    for (size_t i = 0; i < root->count; i++) {
        struct member member = root->items[i];
        if (!bears_on_list(node_text(member.key)) || !node_holds_only_scalars(member.value) ||
            !pipeline_spend(pipeline, 1024))
            continue;
        size_t group = group_of(groups, node_text(member.key));
        if (!group || !axes[group]) {
            (void)PUSH(builder->arena, &matrix->axes);
            axes[group] = matrix->axes.count;
        }
        struct rows *axis = &matrix->axes.items[axes[group] - 1];
        for (size_t j = 0; j == 0 || j < member.value->count; j++) {
            const struct node *value =
                member.value->count ? node_item(member.value, j) : member.value;
            struct block *row = j < axis->count ? &axis->items[j] : PUSH(builder->arena, axis);
            *PUSH(builder->arena, row) =
                build_detached(builder, STATEMENT_ASSIGN, value->offset, node_text(member.key),
                               value->text, TRAIT_MATRIX | TRAIT_DECLARED | TRAIT_EXPORTED);
        }
    }
    return matrix;
}

bool pipeline_conda(struct pipeline *pipeline, struct span text) {
    struct builder *builder = pipeline->builder;
    struct span name = path_base_name(builder->surroundings.path),
                folder = path_folder(builder->surroundings.path);
    bool is_rendered = span_equals(path_base_name(folder), ".ci_support");
    if (pipeline->root->kind != NODE_MAPPING ||
        (!is_rendered && !span_is_among(name, "conda_build_config.yaml variants.yaml")))
        return false;
    const char *scripts = !is_rendered                     ? "*"
                          : span_take_prefix(&name, "win") ? "../recipe/*.bat"
                                                           : "../recipe/*.sh";
    /* A selector, which is a comment to YAML, keeps a value from some platforms. */
    if (span_contains(text, "# ["))
        build_if(builder, expression_unknown(builder, span_of("selector")));
    build_scope(builder, STATEMENT_JOB)->matrices = read_variants(pipeline);
    bool names_toolkit = false;
    for (size_t i = 0; i < pipeline->root->count; i++)
        names_toolkit |=
            name_as_toolkit(node_text(pipeline->root->items[i].key)).part != VERSION_NONE;
    if (!names_toolkit)
        return true;
    const char *pattern =
        span_copy(builder->arena, path_follow(builder->arena, folder, span_of(scripts)));
    build_action(builder, STATEMENT_CALL,
                 traced_invent(builder->arena, pattern, pipeline->root->offset))
        ->call = CALL_RECIPE;
    return true;
}
