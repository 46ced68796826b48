#include "lint/program/program.h"

const struct statement *writer_of(const struct program *program, struct traced value, size_t at) {
    return program->statements.items[value.origins[at].link];
}

const struct expression *reference_at(const struct program *program, struct traced text,
                                      size_t at) {
    return program->references.items[text.origins[at].link];
}

void builder_start(struct builder *builder, struct arena *arena, struct program *program) {
    *builder = (struct builder){.arena = arena,
                                .program = program,
                                .first_statement = program->statements.count,
                                .first_reference = program->references.count};
    builder->open[0].block = &builder->top;
    /* Index 0 is no statement's, so a link of 0 means that no statement wrote the character. */
    if (!program->statements.count)
        build_detached(builder, STATEMENT_USE, 0, span_of(""), (struct traced){0}, 0);
}

struct statement *build_detached(struct builder *builder, enum statement_kind kind, uint32_t offset,
                                 struct span name, struct traced value, unsigned traits) {
    struct block *table = &builder->program->statements;
    struct statement *statement = arena_allocate(builder->arena, 1, sizeof *statement);
    *statement = (struct statement){.kind = kind,
                                    .traits = traits | builder->traits,
                                    .index = (uint32_t)table->count,
                                    .offset = offset,
                                    .name = name,
                                    .value = value};
    *PUSH(builder->arena, table) = statement;
    builder->incomplete |= table->count - builder->first_statement > STATEMENT_LIMIT ||
                           !has_room_to_parse(builder->arena);
    return statement;
}

void build_place(struct builder *builder, const struct statement *statement) {
    *PUSH(builder->arena, builder->open[builder->depth].block) = statement;
}

static struct statement *build_placed(struct builder *builder, enum statement_kind kind,
                                      uint32_t offset, struct span name, struct traced value,
                                      unsigned traits) {
    struct statement *statement = build_detached(builder, kind, offset, name, value, traits);
    build_place(builder, statement);
    return statement;
}

static struct statement *build_bare(struct builder *builder, enum statement_kind kind) {
    return build_placed(builder, kind, 0, span_of(""), (struct traced){0}, 0);
}

struct statement *build_assign(struct builder *builder, struct traced name, struct traced value,
                               unsigned traits) {
    return build_placed(builder, STATEMENT_ASSIGN, traced_offset(name, 0), traced_span(name), value,
                        traits);
}

struct statement *build_append(struct builder *builder, struct traced name, char separator,
                               struct traced value) {
    struct draft joined = {.arena = builder->arena};
    draft_refer(builder, &joined, expression_variable(builder, traced_span(name)),
                traced_offset(name, 0));
    if (separator)
        draft_mark(&joined, separator);
    draft_add(&joined, value);
    return build_assign(builder, name, draft_traced(&joined), TRAIT_APPEND);
}

void build_expression(struct builder *builder, struct traced name, const struct expression *value) {
    build_assign(builder, name, traced_referring(builder, value, traced_offset(name, 0)), 0);
}

void build_default(struct builder *builder, struct traced name, struct traced value,
                   unsigned traits) {
    struct bookmark bookmark = build_enter(builder, traits);
    build_expression(builder, name, expression_fallback(builder, name, value));
    build_leave(builder, bookmark);
}

void build_save(struct builder *builder, struct traced name, struct span other) {
    struct traced value = traced_variable(builder, traced_span(name), traced_offset(name, 0));
    build_assign(builder, name, value, TRAIT_COPY | TRAIT_NO_TOOLKIT | TRAIT_DECLARED)->name =
        other;
}

void build_forget(struct builder *builder, struct traced name) {
    build_assign(builder, name, traced_unknown(builder->arena, traced_offset(name, 0)), 0);
}

struct statement *build_use(struct builder *builder, struct span name, struct traced value,
                            unsigned traits) {
    return build_placed(builder, STATEMENT_USE, traced_offset(value, 0), name, value, traits);
}

void build_stop(struct builder *builder) {
    build_bare(builder, STATEMENT_STOP);
}

struct statement *build_action(struct builder *builder, enum statement_kind kind,
                               struct traced value) {
    return build_placed(builder, kind, traced_offset(value, 0), span_of(""), value, 0);
}

static void open_block(struct builder *builder, struct statement *owner, bool chained) {
    if (builder->depth + 1 < NESTING_LIMIT) {
        builder->open[++builder->depth] = (struct open_block){owner, &owner->body, chained};
        return;
    }
    builder->skipped += !chained;
    builder->incomplete = true;
}

static void open_if(struct builder *builder, const struct expression *condition, bool chained) {
    struct statement *statement = build_bare(builder, STATEMENT_IF);
    statement->condition = condition;
    open_block(builder, statement, chained);
}

void build_if(struct builder *builder, const struct expression *condition) {
    open_if(builder, condition, false);
}

bool build_else(struct builder *builder) {
    struct open_block *top = &builder->open[builder->depth];
    if (builder->skipped || builder->depth <= builder->floor || top->owner->kind != STATEMENT_IF)
        return false;
    top->block = &top->owner->otherwise;
    return true;
}

void build_else_if(struct builder *builder, const struct expression *condition) {
    if (build_else(builder))
        open_if(builder, condition, true);
}

struct statement *build_scope(struct builder *builder, enum statement_kind kind) {
    struct statement *statement = build_bare(builder, kind);
    open_block(builder, statement, false);
    return statement;
}

void build_loop(struct builder *builder, struct traced name, struct traced entries) {
    open_block(builder,
               build_placed(builder, STATEMENT_LOOP, traced_offset(name, 0), traced_span(name),
                            entries, 0),
               false);
}

void build_jump(struct builder *builder) {
    size_t depth = builder->depth;
    while (depth && builder->open[depth].owner->kind != STATEMENT_LOOP)
        depth--;
    if (depth)
        builder->open[depth].owner->value =
            traced_unknown(builder->arena, builder->open[depth].owner->offset);
}

struct statement *build_call(struct builder *builder, enum call_kind kind, struct traced path) {
    const char *folder = traced_at(path, 0) == MARK_REFERENCE ? "" : "\1/";
    struct traced start = traced_invent(builder->arena, folder, traced_offset(path, 0));
    struct statement *call =
        build_action(builder, STATEMENT_CALL, traced_join(builder->arena, start, path));
    call->call = kind;
    return call;
}

struct span preset_part(struct arena *arena, struct span name) {
    char *part = span_copy(arena, name);
    for (char *c = part; *c; c++)
        *c = (char)(is_one_of(*c, " \t$") ? MARK_BREAK : *c);
    return span_of(part);
}

struct part *part_of(struct builder *builder, struct span names, struct span needs) {
    struct part *part = arena_allocate(builder->arena, 1, sizeof *part);
    *part = (struct part){names, needs, 0};
    return part;
}

void build_into(struct builder *builder, struct statement *scope) {
    open_block(builder, scope, false);
}

void build_end(struct builder *builder) {
    if (builder->skipped) {
        builder->skipped--;
        return;
    }
    while (builder->depth > builder->floor && builder->open[builder->depth--].chained)
        continue;
}

struct bookmark build_enter(struct builder *builder, unsigned traits) {
    struct bookmark bookmark = {builder->depth, builder->floor, builder->skipped, builder->traits};
    builder->floor = builder->depth;
    builder->traits |= traits;
    return bookmark;
}

void build_leave(struct builder *builder, struct bookmark bookmark) {
    builder->depth = bookmark.depth;
    builder->floor = bookmark.floor;
    builder->skipped = bookmark.skipped;
    builder->traits = bookmark.traits;
}

bool build_descend(struct builder *builder) {
    enum { CALL_LIMIT = 64 };
    builder->incomplete |=
        builder->calls == CALL_LIMIT ||
        builder->program->references.count - builder->first_reference > STATEMENT_LIMIT ||
        !has_room_to_parse(builder->arena);
    if (builder->incomplete)
        return false;
    builder->calls++;
    return true;
}

void build_ascend(struct builder *builder) {
    builder->calls--;
}

struct expression *expression_of(struct builder *builder, enum operation operation,
                                 const struct expression *left, const struct expression *right) {
    struct expression *expression = arena_allocate(builder->arena, 1, sizeof *expression);
    if (left && left->height >= NESTING_LIMIT)
        left = expression_any_toolkit(builder);
    if (right && right->height >= NESTING_LIMIT)
        right = expression_any_toolkit(builder);
    size_t height = left ? left->height : 0;
    if (right && right->height > height)
        height = right->height;
    *expression = (struct expression){operation, left, right, .height = height + 1};
    return expression;
}

const struct expression *expression_text(struct builder *builder, struct traced text) {
    if (text.length == 1 && text.data[0] == MARK_REFERENCE)
        return reference_at(builder->program, text, 0);
    struct expression *expression = expression_of(builder, OPERATION_TEXT, NULL, NULL);
    expression->text = text;
    return expression;
}

const struct expression *expression_variable(struct builder *builder, struct span name) {
    struct expression *expression = expression_of(builder, OPERATION_VARIABLE, NULL, NULL);
    expression->source = name;
    return expression;
}

struct expression *expression_unknown(struct builder *builder, struct span source) {
    struct expression *expression = expression_of(builder, OPERATION_UNKNOWN, NULL, NULL);
    expression->source = source;
    return expression;
}

struct expression *expression_edit(struct builder *builder, enum list_edit edit,
                                   const struct expression *list, struct traced operand,
                                   int index) {
    struct expression *expression =
        expression_of(builder, OPERATION_LIST, list, expression_text(builder, operand));
    expression->edit = edit;
    expression->index = index;
    return expression;
}

const struct expression *expression_replace(struct builder *builder, const struct expression *value,
                                            struct span old, struct traced replacement) {
    struct expression *expression = expression_of(builder, OPERATION_REPLACE, value, NULL);
    expression->source = old;
    expression->text = replacement;
    return expression;
}

const struct expression *expression_any_toolkit(struct builder *builder) {
    /* The number keeps two such conditions from being taken for the same one. */
    size_t serial = builder->program->statements.count;
    return expression_unknown(builder,
                              span_of(text_format(builder->arena, "CUDA version %zu", serial)));
}

const struct expression *expression_fallback(struct builder *builder, struct traced name,
                                             struct traced value) {
    const struct expression *variable = expression_variable(builder, traced_span(name));
    struct expression *expression = expression_of(builder, OPERATION_FALLBACK, variable, NULL);
    expression->fallback = build_detached(builder, STATEMENT_ASSIGN, traced_offset(name, 0),
                                          traced_span(name), value, TRAIT_DEFAULT);
    return expression;
}

void draft_refer(struct builder *builder, struct draft *draft, const struct expression *expression,
                 uint32_t offset) {
    struct program *program = builder->program;
    draft_put(draft, MARK_REFERENCE, (struct origin){offset, (uint32_t)program->references.count});
    *PUSH(builder->arena, &program->references) = expression;
}

struct traced traced_referring(struct builder *builder, const struct expression *expression,
                               uint32_t offset) {
    struct draft draft = {.arena = builder->arena};
    draft_refer(builder, &draft, expression, offset);
    return draft_traced(&draft);
}

struct traced traced_variable(struct builder *builder, struct span name, uint32_t offset) {
    return traced_referring(builder, expression_variable(builder, name), offset);
}

void note_add(struct arena *arena, struct notes *notes, enum severity severity, uint32_t offset,
              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(arena, format, arguments);
    va_end(arguments);
    *PUSH(arena, notes) = (struct note){offset, message, severity};
}
