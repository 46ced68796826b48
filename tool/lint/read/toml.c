/* TOML and HCL: keys with strings or arrays, in tables and blocks. */
#include "lint/program/names.h"
#include "lint/read/bake.h"
#include "lint/read/tokens.h"

struct toml {
    struct builder *builder;
    struct tokens tokens;
    struct traced variable; /* the label of the open `variable` block of a bake file */
    bool defines;           /* the open table holds CMake's variables */
    struct bake bake;
    struct bake_target *target; /* whose block is open, or NULL */
    size_t target_depth;
    bool in_arguments;
};

static struct traced read_value(struct toml *file, size_t first) {
    const struct tokens *tokens = &file->tokens;
    struct builder *builder = file->builder;
    size_t end = tokens->items[first].partner ? tokens->items[first].partner : first + 1;
    struct command_line items = {0};
    for (size_t i = first; i < end; i++) {
        const struct token *token = &tokens->items[i];
        if (token->kind == TOKEN_STRING || is_digit(traced_at(token->text, 0)))
            *PUSH(builder->arena, &items) = token_value(builder, token, NULL);
        else if (token->kind == TOKEN_NAME)
            *PUSH(builder->arena, &items) =
                traced_variable(builder, traced_span(token->text), traced_offset(token->text, 0));
    }
    return command_join(builder->arena, &items, 0, MARK_BREAK);
}

/* Reads `key = value` at `index`, and returns the index of its last token. */
static size_t read_pair(struct toml *file, size_t index) {
    const struct tokens *tokens = &file->tokens;
    struct traced key = tokens->items[index].text;
    bool defines = file->defines || has_word(traced_span(key), WORDS("define"));
    unsigned traits = TRAIT_DECLARED | (defines ? TRAIT_CMAKE : 0);
    key = traced_slice(key, key.length - name_last_part(traced_span(key)).length, SIZE_MAX);
    if (span_equals(traced_span(key), "default") && file->variable.length) {
        key = file->variable;
        traits |= TRAIT_DEFAULT | TRAIT_NO_TOOLKIT;
    }
    if (token_is(tokens, index + 2, "{")) {
        /* scikit-build-core's NAME = {env = "...", default = "..."} */
        if (token_is(tokens, index + 3, "env default"))
            file->variable = key;
        file->in_arguments = span_equals(traced_span(key), "args");
        build_scope(file->builder, STATEMENT_STEP);
        return index + 2;
    }
    struct arena *arena = file->builder->arena;
    struct traced value = read_value(file, index + 2);
    /* A bake file's variable takes its value from the environment. */
    if (traits & TRAIT_DEFAULT && !defines)
        build_default(file->builder, key, value, TRAIT_DECLARED | TRAIT_NO_TOOLKIT);
    else
        build_assign(file->builder, key, value, traits);
    /* A call or a condition is not followed. */
    if (token_is(tokens, index + 3, "( ? == !="))
        value = traced_unknown(arena, traced_offset(key, 0));
    if (file->target && file->in_arguments)
        *PUSH(arena, &file->target->build.arguments) = command_pair(arena, key, value);
    else if (file->target && file->builder->depth == file->target_depth)
        bake_set(file->target, traced_span(key), value);
    size_t partner = tokens->items[index + 2].partner;
    return partner ? partner : index + 2;
}

void read_toml(struct builder *builder, struct traced text) {
    struct toml file = {.builder = builder};
    struct lexer lexer = {builder->arena, text, 0, false};
    const struct tokens *tokens = &file.tokens;
    struct bookmark top = build_enter(builder, 0);
    while (!builder->incomplete && lexer_next_statement(&lexer, &file.tokens)) {
        if (token_is(tokens, 0, "[")) {
            build_leave(builder, top);
            build_enter(builder, 0);
            struct span header = span_slice(traced_span(text), tokens->items[0].start,
                                            tokens->items[tokens->count - 1].end);
            bool reaches_cmake = span_contains_any(header, "scikit-build py-build-cmake") &&
                                 !span_contains_any(header, "overrides");
            build_scope(builder, STATEMENT_JOB)->part =
                reaches_cmake ? part_of(builder, span_of(PACKAGE_PART), span_of("")) : NULL;
            file.defines = has_word(header, WORDS("define"));
            continue;
        }
        for (size_t i = 0; i < tokens->count; i++) {
            if (token_is(tokens, i + 1, "=") && i + 2 < tokens->count) {
                i = read_pair(&file, i);
            } else if (token_is(tokens, i, "variable") && token_is(tokens, i + 2, "{")) {
                file.variable = tokens->items[i + 1].text;
                i += 2;
            } else if (token_is(tokens, i, "{")) {
                build_scope(builder, STATEMENT_JOB);
                if (i == 2 && token_is(tokens, 0, "target")) {
                    file.target = bake_add(builder->arena, &file.bake, tokens->items[1].text);
                    file.target_depth = builder->depth;
                }
            } else if (token_is(tokens, i, "}")) {
                if (builder->depth > builder->floor)
                    build_end(builder);
                file.variable.length = 0;
                file.in_arguments = false;
                file.target = builder->depth < file.target_depth ? NULL : file.target;
            }
        }
    }
    build_leave(builder, top);
    bake_emit(builder, &file.bake);
}
