#include "lint/read/services/calls.h"

#include "base/path.h"
#include "lint/read/services/inherit.h"

static struct traced text_of(struct pipeline *pipeline, const struct node *mapping,
                             const char *key) {
    const struct node *node = node_get(mapping, key);
    return node && node->kind == NODE_SCALAR ? pipeline_value(pipeline, node) : (struct traced){0};
}

/* A path that starts at the top of the project, or at the file's own folder. */
static struct traced anchored(struct pipeline *pipeline, struct traced path, bool is_beside,
                              uint32_t offset) {
    struct arena *arena = pipeline->builder->arena;
    struct span folder =
        is_beside ? path_folder(pipeline->builder->surroundings.path) : span_of("");
    const char *start = text_format(arena, TOP_FOLDER "/%s/", span_copy(arena, folder));
    return traced_at(path, 0) == MARK_REFERENCE
               ? path
               : traced_join(arena, traced_invent(arena, start, offset), path);
}

static void emit_call(struct pipeline *pipeline, enum call_kind kind, struct traced path,
                      const struct node *inputs, const char *prefix) {
    struct builder *builder = pipeline->builder;
    struct statement *call = build_action(builder, STATEMENT_CALL, path);
    call->call = kind;
    inputs = pipeline_inherit(pipeline, inputs);
    for (size_t i = 0;
         i < node_count(inputs) && inputs->kind == NODE_MAPPING && pipeline_spend(pipeline, 32);
         i++) {
        struct member input = inputs->items[i];
        /* Azure's conditions and objects are not followed into a template. */
        bool is_directive = traced_has_at(input.key->text, 0, "${{");
        for (size_t j = 0; j < (is_directive ? input.value->count : 1); j++) {
            const struct node *key = is_directive ? input.value->items[j].key : input.key;
            if (!key)
                continue;
            struct traced value = !is_directive && node_holds_only_scalars(input.value)
                                      ? pipeline_value(pipeline, input.value)
                                      : traced_unknown(builder->arena, key->offset);
            *PUSH(builder->arena, &call->body) =
                build_detached(builder, STATEMENT_ASSIGN, key->offset,
                               traced_span(pipeline_name(pipeline, prefix, key)), value,
                               TRAIT_COPY | pipeline_value_traits(pipeline, input.value));
        }
    }
}

/* A mapping, a sequence of NAME=value, or lines of that. */
static struct command_line build_arguments(struct pipeline *pipeline, const struct node *node) {
    struct arena *arena = pipeline->builder->arena;
    struct command_line arguments = {0};
    node = pipeline_inherit(pipeline, node);
    if (node && node->kind == NODE_SCALAR)
        *PUSH(arena, &arguments) = pipeline_value(pipeline, node);
    for (size_t i = 0; i < node_count(node) && pipeline_spend(pipeline, 8); i++) {
        struct member item = node->items[i];
        if (item.value->kind != NODE_SCALAR)
            continue;
        struct traced value = pipeline_value(pipeline, item.value);
        *PUSH(arena, &arguments) = !item.key      ? value
                                   : value.length ? command_pair(arena, item.key->text, value)
                                                  : item.key->text;
    }
    return arguments;
}

static bool call_from_github(struct pipeline *pipeline, const struct node *uses,
                             const struct node *with) {
    struct span name = node_text(uses);
    if (span_take_prefix(&name, "./")) {
        bool is_workflow = span_take_suffix(&name, ".yml") || span_take_suffix(&name, ".yaml");
        emit_call(pipeline, is_workflow ? CALL_WORKFLOW : CALL_ACTION,
                  anchored(pipeline, uses->text, false, uses->offset), with, "inputs.");
        return true;
    }
    bool is_bake = span_contains(name, "docker/bake-action");
    if (is_bake || span_contains(name, "pypa/cibuildwheel")) {
        struct arena *arena = pipeline->builder->arena;
        const char *start = is_bake ? "docker" BREAK "bake" BREAK "--file=" : "cibuildwheel";
        struct traced files = traced_trim(text_of(pipeline, with, "files"), WHITESPACE);
        struct traced command = traced_join(arena, traced_invent(arena, start, uses->offset),
                                            traced_slice(files, 0, traced_until(files, 0, ",\n")));
        build_use(pipeline->builder, span_of(""), command, TRAIT_COMMAND | TRAIT_COPY);
        return true;
    }
    if (!span_contains(name, "build-push-action"))
        return false;
    command_image_build(
        pipeline->builder,
        &(struct image_build){uses->offset, text_of(pipeline, with, "context"),
                              text_of(pipeline, with, "file"), text_of(pipeline, with, "target"),
                              false, build_arguments(pipeline, node_get(with, "build-args"))});
    return true;
}

static bool call_from_azure(struct pipeline *pipeline, const struct node *template,
                            const struct node *parameters) {
    struct traced path = pipeline_value(pipeline, template);
    size_t repository = traced_until(path, 0, "@");
    if (repository < path.length && !traced_has_at(path, repository, "@self"))
        return false;
    path = anchored(pipeline, traced_slice(path, 0, repository), traced_at(path, 0) != '/',
                    template->offset);
    emit_call(pipeline, CALL_TEMPLATE, path, parameters, "parameters.");
    return true;
}

bool pipeline_call(struct pipeline *pipeline, const struct node *mapping) {
    if (pipeline->service == SERVICE_GITHUB && node_get(mapping, "uses"))
        return call_from_github(pipeline, node_get(mapping, "uses"),
                                pipeline_inherit(pipeline, node_get(mapping, "with")));
    if (pipeline->service == SERVICE_AZURE && node_text(node_get(mapping, "template")).length)
        return call_from_azure(pipeline, node_get(mapping, "template"),
                               node_get(mapping, "parameters"));
    const struct node *build = pipeline_inherit(pipeline, node_get(mapping, "build"));
    if (!build || !pipeline->jobs || pipeline->service != SERVICE_NONE)
        return false;
    struct traced context = build->kind == NODE_SCALAR ? pipeline_value(pipeline, build)
                                                       : text_of(pipeline, build, "context");
    command_image_build(pipeline->builder,
                        &(struct image_build){build->offset,
                                              anchored(pipeline, context, true, build->offset),
                                              text_of(pipeline, build, "dockerfile"),
                                              text_of(pipeline, build, "target"), true,
                                              build_arguments(pipeline, node_get(build, "args"))});
    return true;
}
