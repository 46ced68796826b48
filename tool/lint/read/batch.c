/* cmd.exe. A `;` ends no command here. */
#include "lint/read/readers.h"

static void read_commands(struct builder *builder, struct traced line);

static struct traced expanded(struct builder *builder, struct traced text) {
    return references_expand(builder, LANGUAGE_BATCH, text);
}

/* The first character of `set` outside double quotes. */
static size_t until_unquoted(struct traced text, size_t at, const char *set) {
    for (bool quoted = false; at < text.length; at++) {
        quoted ^= text.data[at] == '"';
        if (!quoted && is_one_of(text.data[at], set))
            return at;
    }
    return text.length;
}

static void read_set(struct builder *builder, struct traced rest) {
    bool is_computed = take_first_word(&rest, "/a /p");
    rest = traced_unquote(rest);
    size_t sign = traced_until(rest, 0, "=");
    struct traced name = traced_slice(rest, 0, sign);
    if (is_computed)
        build_forget(builder, name);
    else if (sign < rest.length)
        build_assign(builder, name,
                     expanded(builder, traced_unquote(traced_slice(rest, sign + 1, SIZE_MAX))), 0);
}

static void read_program(struct builder *builder, struct traced text) {
    struct command_line line = {0};
    size_t arrow = until_unquoted(text, 0, ">");
    line.destination = traced_slice(text, traced_skip(text, arrow, "> "), SIZE_MAX);
    text = expanded(builder, traced_slice(text, 0, arrow));
    for (size_t at = 0; (at = traced_skip(text, at, BLANKS "@")) < text.length &&
                        has_room_to_parse(builder->arena);) {
        struct draft word = {.arena = builder->arena};
        for (size_t end = until_unquoted(text, at, BLANKS); at < end; at++)
            if (text.data[at] != '"')
                draft_copy(&word, text, at);
        *PUSH(builder->arena, &line) = draft_traced(&word);
    }
    command_emit(builder, &line);
}

/* Takes the test of an `if` off the line: two operands and an operator, however they are spaced. */
static const struct expression *take_test(struct builder *builder, struct traced *line) {
    struct traced whole = *line;
    while (take_first_word(line, "not /i"))
        continue;
    take_first_word(line, "defined exist errorlevel");
    size_t end = until_unquoted(*line, 0, BLANKS "=");
    *line = traced_slice(*line, traced_skip(*line, end, BLANKS), SIZE_MAX);
    if (traced_at(*line, 0) == '=' || take_first_word(line, "EQU NEQ LSS LEQ GTR GEQ"))
        *line = traced_slice(
            *line, until_unquoted(*line, traced_skip(*line, 0, BLANKS "="), BLANKS), SIZE_MAX);
    return condition_read(builder, LANGUAGE_BATCH,
                          traced_slice(whole, 0, whole.length - line->length));
}

/* The body of an `if`, `else` or `for`, whose block is open. With a `(` it stays open. */
static void read_body(struct builder *builder, struct traced rest) {
    rest = traced_trim(rest, BLANKS);
    bool is_block = traced_at(rest, 0) == '(';
    read_commands(builder, traced_slice(rest, is_block, SIZE_MAX));
    if (!is_block)
        build_end(builder);
}

/* Reads one command, and returns what is left of the line. */
static struct traced read_command(struct builder *builder, struct traced line) {
    struct traced nothing = {0};
    if (take_first_word(&line, "rem") || traced_has_at(line, 0, "::"))
        return nothing;
    if (line.data[0] == ')') {
        line = traced_slice(line, 1, SIZE_MAX);
        if (!take_first_word(&line, "else")) {
            build_end(builder);
            return line;
        }
        if (take_first_word(&line, "if"))
            build_else_if(builder, take_test(builder, &line));
        else
            build_else(builder);
        read_body(builder, line);
    } else if (take_first_word(&line, "if")) {
        build_if(builder, take_test(builder, &line));
        read_body(builder, line);
    } else if (take_first_word(&line, "for")) {
        build_if(builder, expression_unknown(builder, span_of("for")));
        while (line.length && !take_first_word(&line, "do"))
            line = traced_slice(line, traced_skip(line, traced_until(line, 1, BLANKS), BLANKS),
                                SIZE_MAX);
        read_body(builder, line);
    } else {
        size_t end = until_unquoted(line, 0, builder->depth > builder->floor ? "&|)" : "&|");
        struct traced command = traced_slice(line, 0, end);
        if (take_first_word(&command, "set"))
            read_set(builder, command);
        else if (take_first_word(&command, "goto"))
            build_stop(builder);
        else
            read_program(builder, command);
        return traced_slice(line, end, SIZE_MAX);
    }
    return nothing;
}

static void read_commands(struct builder *builder, struct traced line) {
    if (!build_descend(builder))
        return;
    while ((line = traced_slice(line, traced_skip(line, 0, BLANKS "@&|"), SIZE_MAX)).length &&
           !builder->incomplete)
        line = read_command(builder, line);
    build_ascend(builder);
}

void read_batch(struct builder *builder, struct traced text) {
    bool has_labels = code_has_word(traced_span(text), WORDS("goto"));
    struct bookmark whole = build_enter(builder, TRAIT_ANY_CASE | TRAIT_EXPORTED);
    /* Jumps are not followed. A part ends at a label, and the next may be reached with any
     * toolkit; what a part sets stays. */
    if (has_labels) {
        build_scope(builder, STATEMENT_STEP);
        build_enter(builder, TRAIT_LASTING);
    }
    for (size_t at = 0; at < text.length && !builder->incomplete; at++) {
        struct draft line = {.arena = builder->arena};
        for (at = traced_skip(text, at, BLANKS); at < text.length && text.data[at] != '\n'; at++) {
            at += text.data[at] == '^';
            if (traced_at(text, at) != '\n')
                draft_copy(&line, text, at);
        }
        struct traced command = draft_traced(&line);
        if (traced_at(command, 0) != ':') {
            read_commands(builder, command);
        } else if (has_labels && traced_at(command, 1) != ':') {
            build_leave(builder, whole);
            build_enter(builder, TRAIT_ANY_CASE | TRAIT_EXPORTED);
            build_if(builder, expression_any_toolkit(builder));
            build_scope(builder, STATEMENT_STEP);
            build_enter(builder, TRAIT_LASTING);
        }
    }
    build_leave(builder, whole);
}
