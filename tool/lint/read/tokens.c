#include "lint/read/tokens.h"

static void read_string(struct lexer *lexer, struct token *token) {
    struct traced text = lexer->text;
    char quote = text.data[lexer->at];
    char triple[] = {quote, quote, quote, '\0'};
    size_t width = traced_has_at(text, lexer->at, triple) ? 3 : 1;
    size_t start = lexer->at + width, end = start;
    for (; end < text.length; end++) {
        char c = text.data[end];
        if (c == '\\' && (lexer->is_python || quote == '"'))
            end++;
        else if (width == 1 ? c == quote || c == '\n'
                            : c == quote && traced_has_at(text, end, triple))
            break;
    }
    token->kind = TOKEN_STRING;
    token->text = traced_slice(text, start, end);
    lexer->at = traced_at(text, end) == quote ? end + width : end;
}

static struct token read_token(struct lexer *lexer) {
    struct traced text = lexer->text;
    struct token token = {TOKEN_NAME, .start = lexer->at};
    size_t end = lexer->at;
    for (char c; is_name_character(c = traced_at(text, end)) || c == '.' ||
                 (c == '-' && !lexer->is_python);)
        end++;
    char next = traced_at(text, end);
    if ((next == '"' || next == '\'') &&
        (end == lexer->at || (lexer->is_python && end - lexer->at <= 2))) {
        token.is_template =
            end > lexer->at && traced_until(traced_slice(text, 0, end), lexer->at, "fF") < end;
        lexer->at = end;
        read_string(lexer, &token);
    } else {
        if (end == lexer->at) {
            token.kind = TOKEN_SYMBOL;
            end += traced_at(text, end + 1) == '=' && is_one_of(next, "=+!<>") ? 2 : 1;
        }
        token.text = traced_slice(text, lexer->at, end);
        lexer->at = end;
    }
    token.end = lexer->at;
    return token;
}

bool lexer_next_statement(struct lexer *lexer, struct tokens *tokens) {
    struct traced text = lexer->text;
    size_t open = SIZE_MAX; /* the innermost open bracket; its `partner` holds the one around it */
    tokens->count = 0;
    for (size_t line = lexer->at; lexer->at < text.length && has_room_to_parse(lexer->arena);) {
        char c = text.data[lexer->at];
        if (c == '\n') {
            line = ++lexer->at;
            if (tokens->count && open == SIZE_MAX)
                break;
        } else if (c == '#' || (!lexer->is_python && traced_has_at(text, lexer->at, "//"))) {
            lexer->at = traced_until(text, lexer->at, "\n");
        } else if (c == ' ' || c == '\t' || c == '\\') {
            lexer->at += c == '\\' ? 2 : 1;
        } else {
            if (tokens->count == 0)
                tokens->indentation = lexer->at - line;
            struct token token = read_token(lexer);
            if (c == '(' || c == '[' || (c == '{' && lexer->is_python)) {
                token.partner = open;
                open = tokens->count;
            } else if ((c == ')' || c == ']' || (c == '}' && lexer->is_python)) &&
                       open != SIZE_MAX) {
                size_t outer = tokens->items[open].partner;
                tokens->items[open].partner = tokens->count;
                open = outer;
            }
            *PUSH(lexer->arena, tokens) = token;
        }
    }
    while (open != SIZE_MAX) {
        size_t outer = tokens->items[open].partner;
        tokens->items[open].partner = tokens->count;
        open = outer;
    }
    return tokens->count > 0;
}

bool token_is(const struct tokens *tokens, size_t index, const char *words) {
    return index < tokens->count && tokens->items[index].kind != TOKEN_STRING &&
           span_is_among(traced_span(tokens->items[index].text), words);
}

struct traced token_value(struct builder *builder, const struct token *token,
                          const struct placeholders *placeholders) {
    struct traced text = token->text;
    if (traced_until(text, 0, "\\{%") == text.length)
        return text;
    struct draft value = {.arena = builder->arena};
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at], next = traced_at(text, at + 1);
        bool is_dollar = c == '$' && next == '{';
        if (c == '\\' && is_one_of(next, "nt\n")) {
            draft_put(&value, ' ', text.origins[at++]);
        } else if (c == '{' || is_dollar) {
            size_t open = at + is_dollar;
            at = traced_closing(text, open);
            struct traced name = traced_slice(text, open + 1, at);
            bool is_variable = (token->is_template || is_dollar) && name.length &&
                               traced_name_end(name, 0) == name.length;
            draft_refer(builder, &value,
                        placeholders  ? placeholders->read(placeholders->context, name)
                        : is_variable ? expression_variable(builder, traced_span(name))
                                      : expression_unknown(builder, traced_span(name)),
                        traced_offset(text, open));
        } else if (c == '%' && is_one_of(next, "sd")) {
            draft_put(&value, MARK_UNKNOWN, text.origins[at++]);
        } else {
            at += c == '\\';
            draft_copy(&value, text, at);
        }
    }
    return draft_traced(&value);
}
