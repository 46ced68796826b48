#include "lint/read/services/matrices.h"

#include "base/path.h"
#include "lint/read/services/inherit.h"

/* A value may be an object, whose fields are read as matrix.key.field. */
static void add_values(struct pipeline *pipeline, struct block *row, struct traced name,
                       const struct node *value) {
    struct builder *builder = pipeline->builder;
    if (!pipeline_spend(pipeline, 64 + name.length) || !build_descend(builder))
        return;
    value = pipeline_inherit(pipeline, value);
    if (value->kind != NODE_MAPPING)
        *PUSH(builder->arena, row) =
            build_detached(builder, STATEMENT_ASSIGN, value->offset, traced_span(name),
                           pipeline_value(pipeline, value),
                           TRAIT_MATRIX | pipeline_value_traits(pipeline, value) |
                               (pipeline->service == SERVICE_GITHUB ? 0 : TRAIT_EXPORTED));
    const char *prefix =
        text_format(builder->arena, "%s%s", span_copy(builder->arena, traced_span(name)),
                    name.length ? "." : "");
    for (size_t i = 0; i < value->count && value->kind == NODE_MAPPING; i++)
        if (!span_equals(node_text(value->items[i].key), "<<"))
            add_values(pipeline, row, pipeline_name(pipeline, prefix, value->items[i].key),
                       value->items[i].value);
    build_ascend(builder);
}

static void add_rows(struct pipeline *pipeline, struct rows *rows, struct traced name,
                     const struct node *choices) {
    struct arena *arena = pipeline->builder->arena;
    if (choices->kind == NODE_SCALAR)
        add_values(pipeline, PUSH(arena, rows), name, choices);
    for (size_t i = 0; i < choices->count && pipeline_spend(pipeline, 8); i++)
        add_values(pipeline, PUSH(arena, rows), name, choices->items[i].value);
}

/* Reads the job and the output of `needs.plan.outputs.matrix`, where `lead` is "needs.". */
static bool read_output(struct arena *arena, struct span text, const char *lead, const char **owner,
                        const char **output) {
    struct span rest = text, words[3];
    if (!span_skip_past(&rest, lead))
        return false;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!span_take_word(&rest, ".)} ", &words[i]))
            return false;
    *owner = span_copy(arena, words[0]);
    *output = span_copy(arena, words[2]);
    return span_equals(words[1], "outputs");
}

/* What `cat ci/matrix.json` or `jq -c .wheels ci/matrix.json` prints; NULL for anything else. */
static const struct node *printed_json(struct pipeline *pipeline, struct span line) {
    struct builder *builder = pipeline->builder;
    const struct surroundings *around = &builder->surroundings;
    const struct node *tree = NULL;
    struct span keys = span_of("");
    if (!around->tree || clue_in_code(CLUE_REWRITES_JSON, line) ||
        !has_word(line, WORDS("cat", "jq", "<")))
        return NULL;
    for (struct span word; span_take_word(&line, " \t\"'()<`", &word);) {
        struct span stem = word;
        if (span_take_suffix(&stem, ".json"))
            tree = around->tree(around->context, path_follow(builder->arena, span_of(""), word));
        else if (word.data[0] == '.' && keys.length)
            return NULL;
        else if (word.data[0] == '.')
            keys = word;
    }
    for (struct span key; span_take_word(&keys, ".", &key);)
        tree = node_get(tree, span_copy(builder->arena, key));
    return tree;
}

/* A matrix, or one of its keys, that an earlier job prints from a JSON file; or else `node`. */
static const struct node *from_json_file(struct pipeline *pipeline, const struct node *node) {
    struct arena *arena = pipeline->builder->arena;
    const char *owner, *output;
    if (pipeline->service != SERVICE_GITHUB || !span_contains_any(node_text(node), "fromJSON") ||
        !read_output(arena, node_text(node), "needs.", &owner, &output))
        return node;
    const struct node *job = node_get(node_get(pipeline->root, "jobs"), owner),
                      *steps = node_get(job, "steps");
    if (!read_output(arena, node_text(node_get(node_get(job, "outputs"), output)), "steps.", &owner,
                     &output))
        return node;
    for (size_t i = 0; i < node_count(steps) && pipeline_spend(pipeline, 8); i++) {
        struct span script = node_text(node_get(steps->items[i].value, "run")), line, only = script;
        if (!span_equals(node_text(node_get(steps->items[i].value, "id")), owner) ||
            !pipeline_spend(pipeline, script.length))
            continue;
        size_t readers = 0;
        const struct node *tree = NULL;
        for (struct span rest = script; !tree && span_take_word(&rest, "\n", &line);) {
            if (!code_has_word(line, WORDS(".json")))
                continue;
            readers++;
            only = line;
            if (span_contains(line, "GITHUB_OUTPUT") &&
                span_contains(line, text_format(arena, "%s=", output)))
                tree = printed_json(pipeline, line);
        }
        /* matrix=$(cat ...), and a line that prints the variable */
        if (!tree && readers == 1 && !clue_in_code(CLUE_REWRITES_JSON, script))
            tree = printed_json(pipeline, only);
        if (tree && tree->kind != NODE_SCALAR)
            return tree;
    }
    return node;
}

static struct matrix *read_axes(struct pipeline *pipeline, const struct node *node,
                                const char *root) {
    struct arena *arena = pipeline->builder->arena;
    struct matrix *matrix = arena_allocate(arena, 1, sizeof *matrix);
    struct traced root_name = traced_invent(arena, root, 0);
    matrix->absent_is_empty = pipeline->service == SERVICE_GITHUB;
    node = pipeline_inherit(pipeline, node);
    for (size_t i = 0; i < node->count && node->kind == NODE_MAPPING; i++) {
        struct member member = node->items[i];
        struct span key = node_text(member.key);
        member.value = from_json_file(pipeline, member.value);
        bool is_computed = member.value->kind == NODE_SCALAR && pipeline->service == SERVICE_GITHUB;
        if (span_is_among(key, "include exclude")) {
            /* With rows that are computed, any cell may be excluded or changed. */
            if (is_computed)
                matrix->absent_is_empty = false;
            add_rows(pipeline, span_equals(key, "include") ? &matrix->include : &matrix->exclude,
                     root_name, member.value);
        } else if (!span_equals(key, "<<") && (member.value->count || member.value->text.length)) {
            struct rows *axis = PUSH(arena, &matrix->axes);
            add_rows(pipeline, axis, pipeline_name(pipeline, *root ? "matrix." : "", member.key),
                     member.value);
            if (is_computed && axis->count && axis->items[0].count) {
                matrix->absent_is_empty = false;
                axis->items[0].count = 0;
            }
        }
    }
    return matrix;
}

struct matrix *pipeline_matrix(struct pipeline *pipeline, const struct node *node) {
    struct arena *arena = pipeline->builder->arena;
    struct matrix *first = NULL, **last = &first;
    node = node ? from_json_file(pipeline, node) : NULL;
    if (!node || node->kind == NODE_SCALAR)
        return NULL;
    if (pipeline->service == SERVICE_AZURE) { /* named legs, each with its variables */
        first = arena_allocate(arena, 1, sizeof *first);
        add_rows(pipeline, &first->include, (struct traced){0}, node);
        return first;
    }
    if (node->kind == NODE_MAPPING)
        return read_axes(pipeline, node, "matrix");
    for (size_t i = 0; i < node->count && pipeline_spend(pipeline, 64); i++) {
        *last = read_axes(pipeline, node->items[i].value, "");
        last = &(*last)->next;
    }
    return first;
}
