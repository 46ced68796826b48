#include "lint/read/python_value.h"

#include "lint/program/names.h"

const struct token *python_token(const struct python_line *line, size_t index) {
    return index < line->tokens.count ? &line->tokens.items[index] : NULL;
}

bool python_is_string(const struct python_line *line, size_t index) {
    return python_token(line, index) && python_token(line, index)->kind == TOKEN_STRING;
}

bool python_name_ends_with(const struct python_line *line, size_t index, const char *suffix) {
    const struct token *token = python_token(line, index);
    struct span name = token && token->kind == TOKEN_NAME ? traced_span(token->text) : span_of("");
    return span_take_suffix(&name, suffix);
}

size_t python_find(const struct python_line *line, size_t first, size_t end, const char *words) {
    for (; first < end && !token_is(&line->tokens, first, words); first++)
        if (python_token(line, first)->partner)
            first = python_token(line, first)->partner;
    return first < end ? first : end;
}

static const struct expression *python_condition(const struct python_line *line, size_t first,
                                                 size_t end) {
    struct traced text = first < end ? traced_slice(line->text, python_token(line, first)->start,
                                                    python_token(line, end - 1)->end)
                                     : (struct traced){0};
    return condition_read(line->builder, LANGUAGE_PYTHON, text);
}

struct span python_result_name(struct arena *arena, struct traced function) {
    return span_of(
        text_format(arena, "%s()", span_copy(arena, name_last_part(traced_span(function)))));
}

static const struct expression *expression_at(struct python_line *line, struct span name,
                                              size_t first, size_t end) {
    return expression_text(line->builder, python_value(line, name, first, end));
}

static const struct expression *read_placeholder(void *context, struct traced inside) {
    const struct python_line *outer = context;
    struct python_line line = {outer->builder, inside, .flag_traits = 0};
    lexer_next_statement(&(struct lexer){outer->builder->arena, inside, 0, true}, &line.tokens);
    return expression_at(&line, span_of(""), 0, line.tokens.count);
}

static struct traced string_value(struct python_line *line, const struct token *token) {
    struct placeholders placeholders = {read_placeholder, line};
    return token_value(line->builder, token, token->is_template ? &placeholders : NULL);
}

/* Whatever the tokens compute is unknown, but the strings and variables in it are noted. */
static const struct expression *read_computation(struct python_line *line, struct span name,
                                                 size_t first, size_t end) {
    struct builder *builder = line->builder;
    struct draft read = {.arena = builder->arena};
    for (size_t i = first; i < end; i++) {
        const struct token *token = python_token(line, i);
        if (token->partner) {
            bool was_argument = line->is_argument;
            line->is_argument = true;
            python_value(line, name, i, token->partner < end ? token->partner + 1 : end);
            line->is_argument = was_argument;
            i = token->partner;
        } else if (token->kind == TOKEN_STRING) {
            build_use(builder, name, string_value(line, token), TRAIT_MENTION);
        } else if (token->kind == TOKEN_NAME) {
            struct span object =
                span_slice(traced_span(token->text), 0, traced_until(token->text, 0, "."));
            draft_refer(builder, &read, expression_variable(builder, object), 0);
        }
    }
    if (read.length)
        build_use(builder, span_of(""), draft_traced(&read), TRAIT_MENTION);
    return expression_unknown(builder, span_of(""));
}

/* [item for name in list if test] */
static struct traced read_comprehension(struct python_line *line, size_t first, size_t loop,
                                        size_t end) {
    struct builder *builder = line->builder;
    struct traced variable = python_token(line, loop + 1)->text;
    uint32_t offset = traced_offset(variable, 0);
    struct traced items = traced_invent(
        builder->arena, text_format(builder->arena, "<%zu>", builder->program->statements.count),
        offset);
    size_t test = python_find(line, loop, end, "if");
    build_assign(builder, items, (struct traced){0}, TRAIT_MENTION);
    struct traced entries = python_value(line, traced_span(variable), loop + 3, test);
    struct bookmark bookmark = build_enter(builder, 0);
    build_loop(builder, variable, entries);
    if (test < end)
        build_if(builder, python_condition(line, test + 1, end));
    build_append(builder, items, MARK_BREAK, python_value(line, span_of(""), first, loop))
        ->traits |= TRAIT_MENTION;
    build_leave(builder, bookmark);
    return traced_variable(builder, traced_span(items), offset);
}

/* The items between two brackets. `key: value` and `key=value` are uses of their own. */
static struct traced read_items(struct python_line *line, struct span name, size_t first,
                                size_t end) {
    struct builder *builder = line->builder;
    struct command_line items = {0};
    size_t loop = python_find(line, first, end, "for");
    if (loop + 3 < end && token_is(&line->tokens, loop + 2, "in") &&
        python_find(line, loop + 1, end, "for") == end &&
        python_find(line, first, loop, ":") == loop)
        return read_comprehension(line, first, loop, end);
    if (loop < end)
        return traced_referring(builder, read_computation(line, name, first, end),
                                traced_offset(python_token(line, loop)->text, 0));
    for (size_t stop; first < end; first = stop + 1) {
        stop = python_find(line, first, end, ",");
        if (stop > first + 2 && token_is(&line->tokens, first + 1, ": =")) {
            struct span key = traced_span(python_token(line, first)->text);
            struct traced value = python_value(line, key, first + 2, stop);
            /* A table of lists by version, or an option's default, goes by the outer name. */
            bool is_anonymous = !key.length || is_digit(key.data[0]) || span_equals(key, "default");
            build_use(builder, is_anonymous ? name : key, value,
                      is_anonymous               ? TRAIT_MENTION
                      : span_equals(key, "nvcc") ? line->flag_traits
                                                 : 0);
        } else {
            *PUSH(builder->arena, &items) =
                python_value(line, name, first + token_is(&line->tokens, first, "*"), stop);
        }
    }
    return command_join(builder->arena, &items, 0, MARK_BREAK);
}

/* os.getenv("NAME", "default") and its like; NULL for any other call. */
static const struct expression *read_lookup(struct python_line *line, size_t first, size_t end) {
    if ((!python_name_ends_with(line, first, "getenv") &&
         !python_name_ends_with(line, first, "environ.get") &&
         !python_name_ends_with(line, first, "environ")) ||
        !python_is_string(line, first + 2) || python_token(line, first + 1)->partner != end - 1)
        return NULL;
    struct traced name = python_token(line, first + 2)->text;
    if (first + 5 >= end)
        return expression_variable(line->builder, traced_span(name));
    return expression_fallback(line->builder, name,
                               python_value(line, traced_span(name), first + 4, end - 1));
}

/* The arguments of str.format. */
struct formatting {
    struct builder *builder;
    const struct expression *items[8];
    size_t count, next;
};

static const struct expression *read_field(void *context, struct traced inside) {
    struct formatting *arguments = context;
    size_t index = !inside.length       ? arguments->next++
                   : inside.length == 1 ? (size_t)(inside.data[0] - '0')
                                        : SIZE_MAX;
    return index < arguments->count ? arguments->items[index]
                                    : expression_unknown(arguments->builder, span_of(""));
}

static const struct expression *read_format(struct python_line *line, size_t first, size_t end) {
    struct formatting arguments = {.builder = line->builder};
    for (size_t at = first + 3, stop; at < end - 1 && arguments.count < COUNT_OF(arguments.items);
         at = stop + 1) {
        stop = python_find(line, at, end - 1, ",");
        arguments.items[arguments.count++] = expression_at(line, span_of(""), at, stop);
    }
    return expression_text(line->builder,
                           token_value(line->builder, python_token(line, first),
                                       &(struct placeholders){read_field, &arguments}));
}

/* A call that ends the term, if it is a method of strings, or a function; otherwise NULL. */
static const struct expression *read_call(struct python_line *line, struct span name, size_t first,
                                          size_t end) {
    struct builder *builder = line->builder;
    size_t open = python_find(line, first, end, "(");
    while (open < end && python_token(line, open)->partner < end - 1)
        open = python_find(line, python_token(line, open)->partner + 1, end, "(");
    if (open == first || open == end || python_token(line, open - 1)->kind != TOKEN_NAME)
        return NULL;
    struct traced callee = python_token(line, open - 1)->text;
    struct span method = name_last_part(traced_span(callee));
    bool is_chained = traced_at(callee, 0) == '.', is_plain = !is_chained && open == first + 1;
    if (is_chained && open == first + 2 && python_is_string(line, first) &&
        span_equals(method, "format"))
        return read_format(line, first, end);
    if (is_plain && span_is_among(traced_span(callee), "list tuple str int"))
        return expression_at(line, name, open + 1, end - 1);
    bool has_strings = open + 2 == end ||
                       (python_is_string(line, open + 1) &&
                        (open + 3 == end || (open + 5 == end && python_is_string(line, open + 3))));
    bool is_method = method.length < callee.length && (is_chained || is_plain) &&
                     !traced_has_at(callee, 0, "os.path.") && !traced_has_at(callee, 0, "re.");
    if (is_method && ((span_is_among(method, "split replace strip copy") && has_strings) ||
                      span_equals(method, "join"))) {
        const struct expression *object =
            is_chained
                ? expression_at(line, name, first, open - 1)
                : expression_variable(builder, span_slice(traced_span(callee), 0,
                                                          callee.length - method.length - 1));
        struct traced argument =
            open + 2 < end ? python_token(line, open + 1)->text : (struct traced){0};
        if (span_equals(method, "join")) {
            struct expression *joined = expression_edit(
                builder, EDIT_JOIN, expression_at(line, name, open, end), (struct traced){0}, 0);
            joined->right = object;
            return joined;
        }
        if (span_equals(method, "split"))
            return expression_edit(builder, EDIT_SPLIT, object, argument, 0);
        if (open + 5 != end)
            return object;
        return expression_replace(builder, object, traced_span(argument),
                                  python_token(line, open + 3)->text);
    }
    if (!is_plain || (method.length < callee.length && !traced_has_at(callee, 0, "self.")))
        return NULL;
    read_computation(line, name, first, end);
    return expression_variable(builder, python_result_name(builder->arena, callee));
}

static void add_term(struct python_line *line, struct span name, size_t first, size_t end,
                     struct draft *value) {
    struct builder *builder = line->builder;
    const struct token *token = python_token(line, first);
    size_t strings = first;
    while (strings < end && python_is_string(line, strings))
        strings++;
    const struct expression *computed = NULL;
    if (strings == end) {
        for (; first < end; first++)
            draft_add(value, string_value(line, python_token(line, first)));
    } else if (token->partner >= end - 1 && token->partner) {
        /* Parentheses around one thing make no list. */
        size_t close = token->partner < end ? token->partner : end;
        bool is_list =
            token_is(&line->tokens, first, "[") || python_find(line, first + 1, close, ",") < close;
        if (value->length && is_list)
            draft_mark(value, MARK_BREAK);
        draft_add(value, read_items(line, name, first + 1, close));
        if (is_list && token_is(&line->tokens, end, "+"))
            draft_mark(value, MARK_BREAK);
    } else if (first + 1 == end && is_digit(traced_at(token->text, 0))) {
        draft_add(value, token->text);
    } else if (first + 1 == end) {
        computed = expression_variable(builder, traced_span(token->text));
    } else if (!(computed = read_lookup(line, first, end)) &&
               !(computed = read_call(line, name, first, end))) {
        computed = read_computation(line, name, first, end);
    }
    /* `a + nvcc_flags` joins lists, and not strings, as far as the name suggests. */
    if (computed && value->length && clue_in(CLUE_FLAGS, traced_span(token->text)) &&
        value->data[value->length - 1] == MARK_REFERENCE)
        draft_mark(value, MARK_BREAK);
    if (computed)
        draft_refer(builder, value, computed, traced_offset(line->text, token->start));
}

struct traced python_value(struct python_line *line, struct span name, size_t first, size_t end) {
    struct builder *builder = line->builder;
    struct draft value = {.arena = builder->arena};
    if (first >= end || !build_descend(builder))
        return draft_traced(&value);
    bool is_group =
        python_token(line, first)->partner >= end - 1 && python_token(line, first)->partner;
    size_t test = python_find(line, first, end, "if"), other = python_find(line, test, end, "else");
    uint32_t offset = traced_offset(line->text, python_token(line, first)->start);
    if (other < end) {
        struct expression *choice =
            expression_of(builder, OPERATION_CHOICE, python_condition(line, test + 1, other),
                          expression_at(line, name, first, test));
        choice->text = python_value(line, name, other + 1, end);
        build_use(builder, name, choice->text, TRAIT_MENTION);
        build_use(builder, name, choice->right->text, TRAIT_MENTION);
        draft_refer(builder, &value, choice, offset);
    } else if (python_find(line, first, end, "if for or") < end)
        draft_refer(builder, &value, read_computation(line, name, first, end), offset);
    else
        for (size_t stop; first < end; first = stop + 1)
            if ((stop = python_find(line, first, end, "+")) > first)
                add_term(line, name, first, stop, &value);
    /* The items of a call that is not followed would otherwise be lost. */
    if (is_group)
        build_use(builder, name, draft_traced(&value),
                  TRAIT_MENTION | (line->is_argument ? TRAIT_APPEND : 0));
    build_ascend(builder);
    return draft_traced(&value);
}
