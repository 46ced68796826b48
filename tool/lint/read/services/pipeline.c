#include "lint/read/services/pipeline.h"

bool pipeline_spend(struct pipeline *pipeline, size_t work) {
    pipeline->work -= work < pipeline->work ? work : pipeline->work;
    pipeline->builder->incomplete |= pipeline->work == 0;
    return pipeline->work > 0;
}

enum language pipeline_language(const struct pipeline *pipeline) {
    return pipeline->service == SERVICE_GITHUB    ? LANGUAGE_GITHUB
           : pipeline->service == SERVICE_AZURE   ? LANGUAGE_AZURE
           : pipeline->service == SERVICE_PRESETS ? LANGUAGE_CMAKE
                                                  : LANGUAGE_SHELL;
}

struct traced pipeline_expand(struct pipeline *pipeline, struct traced text) {
    return pipeline_spend(pipeline, text.length + 8)
               ? references_expand(pipeline->builder, pipeline_language(pipeline), text)
               : (struct traced){0};
}

struct traced pipeline_value(struct pipeline *pipeline, const struct node *node) {
    struct command_line words = {0};
    if (node->kind == NODE_SCALAR)
        return pipeline_expand(pipeline, node->text);
    for (size_t i = 0; i < node->count && pipeline->work; i++)
        *PUSH(pipeline->builder->arena, &words) =
            pipeline_expand(pipeline, node->items[i].value->text);
    return command_join(pipeline->builder->arena, &words, 0, MARK_BREAK);
}

struct traced pipeline_name(struct pipeline *pipeline, const char *prefix, const struct node *key) {
    struct arena *arena = pipeline->builder->arena;
    return traced_join(arena, traced_invent(arena, prefix, key->offset),
                       traced_slice(key->text, 0, 256));
}

unsigned pipeline_value_traits(const struct pipeline *pipeline, const struct node *value) {
    struct span rest = node_text(value);
    int whole;
    bool is_number =
        pipeline->service == SERVICE_GITHUB && value->is_plain && span_take_number(&rest, &whole) &&
        (!rest.length ||
         (span_take_prefix(&rest, ".") && span_take_number(&rest, &whole) && !rest.length));
    return TRAIT_DECLARED | (is_number ? TRAIT_NUMBER : 0);
}
