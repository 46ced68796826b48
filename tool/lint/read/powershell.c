/* PowerShell. */
#include "lint/read/readers.h"

#define WORD_ENDS WHITESPACE ";|(){},"

struct script {
    struct builder *builder;
    struct traced text;
    size_t at;
};

static void read_statements(struct script *script, char close);

static char next_character(struct script *script) {
    for (struct traced text = script->text;;) {
        script->at = traced_skip(text, script->at, BLANKS);
        if (traced_has_at(text, script->at, "`\n"))
            script->at += 2;
        else if (traced_has_at(text, script->at, "<#"))
            script->at = traced_find(text, script->at, "#>") + 2;
        else if (traced_at(text, script->at) == '#')
            script->at = traced_until(text, script->at, "\n");
        else
            return traced_at(text, script->at);
    }
}

static bool take(struct script *script, char c) {
    bool taken = next_character(script) == c;
    script->at += taken;
    return taken;
}

static void skip_line_ends(struct script *script) {
    while (take(script, '\n'))
        continue;
}

static bool take_keyword(struct script *script, const char *keywords) {
    next_character(script);
    size_t end = traced_name_end(script->text, script->at);
    bool taken = end > script->at && traced_at(script->text, end) != '-' &&
                 span_is_among(span_slice(traced_span(script->text), script->at, end), keywords);
    script->at = taken ? end : script->at;
    return taken;
}

static void read_string(struct script *script, struct draft *word) {
    struct traced text = script->text;
    bool is_here = script->at && text.data[script->at - 1] == '@';
    char quote = text.data[script->at++];
    while (script->at < text.length) {
        if (text.data[script->at] == quote && (!is_here || text.data[script->at - 1] == '\n') &&
            traced_at(text, ++script->at) != quote)
            return;
        if (quote == '"' &&
            reference_read(script->builder, LANGUAGE_POWERSHELL, text, &script->at, word))
            continue;
        script->at += quote == '"' && text.data[script->at] == '`';
        draft_copy(word, text, script->at++);
    }
}

static struct traced read_word(struct script *script) {
    struct draft word = {.arena = script->builder->arena};
    for (char c; (c = traced_at(script->text, script->at));) {
        if (semicolon_joins_entries(draft_traced(&word), script->text, script->at)) {
            draft_put(&word, MARK_BARE_SEMICOLON, script->text.origins[script->at++]);
        } else if (is_one_of(c, WORD_ENDS) || traced_has_at(script->text, script->at, "`\n")) {
            break;
        } else if (is_one_of(c, "\"'")) {
            read_string(script, &word);
        } else if (!reference_read(script->builder, LANGUAGE_POWERSHELL, script->text, &script->at,
                                   &word)) {
            script->at += c == '`';
            copy_unquoted(script->builder, &word, script->text, script->at++);
        }
    }
    return draft_traced(&word);
}

static void read_block(struct script *script) {
    struct bookmark bookmark = build_enter(script->builder, 0);
    skip_line_ends(script);
    if (take(script, '{'))
        read_statements(script, '}');
    build_leave(script->builder, bookmark);
}

/* Reads words to the end of the statement, or to the `)` of an array. Returns whether they are
 * plain values, with no call, method or operator among them but `+`. */
static bool read_words(struct script *script, struct command_line *line, bool in_group) {
    struct builder *builder = script->builder;
    struct command_line beyond = {0};
    bool is_plain = true, joins = false;
    if (!build_descend(builder)) {
        script->at = script->text.length;
        return false;
    }
    for (char c; (c = next_character(script)) && !is_one_of(c, in_group ? ")}" : "\n;)}") &&
                 has_room_to_parse(builder->arena);) {
        size_t start = script->at;
        if (c == '|' || c == '>') {
            /* What follows takes the output, and is no part of the command. */
            script->at = traced_skip(script->text, start, "|>");
            line->destination =
                traced_slice(script->text, script->at,
                             traced_until(traced_slice(script->text, 0, start + 256), start, "\n"));
            line->is_piped = true;
            line = &beyond;
            joins = false;
            is_plain = false;
        } else if (c == '{' || traced_has_at(script->text, start, "@{")) {
            script->at += c == '@';
            build_scope(builder, STATEMENT_STEP);
            read_block(script);
            build_end(builder);
            is_plain = false;
        } else if (c == '(' || traced_has_at(script->text, start, "@(")) {
            script->at += c == '@' ? 2 : 1;
            is_plain &= read_words(script, line, true);
            take(script, ')');
        } else if (is_one_of(c, ",\n;+")) {
            joins = c == '+' && line->count;
            script->at++;
            skip_line_ends(script);
        } else {
            struct traced word = read_word(script);
            is_plain &= is_one_of(c, "\"'") || is_digit(c) || traced_has_at(word, 0, "\4");
            is_plain &= c != '$' || word.length == 1;
            if (joins)
                word = traced_join(builder->arena,
                                   traced_slice(line->items[--line->count], 0, 4096), word);
            *PUSH(builder->arena, line) = word;
            joins = false;
        }
    }
    build_ascend(builder);
    return is_plain;
}

static bool read_assignment(struct script *script) {
    struct builder *builder = script->builder;
    struct traced text = script->text;
    size_t start = script->at;
    if (traced_at(text, start) == '[') /* a type */
        start = traced_skip(text, traced_name_end(text, start + 1), "[]" BLANKS);
    start = traced_skip(text, start, "$'\"");
    size_t end = traced_name_end(text, start);
    bool is_exported = span_is_among(span_slice(traced_span(text), start, end), "env");
    if (traced_at(text, end) == ':') {
        start = end + 1;
        end = traced_name_end(text, start);
    }
    size_t sign = traced_skip(text, end, BLANKS "'\"");
    bool appends = traced_has_at(text, sign, "+=");
    if (end == start || (!appends && traced_at(text, sign) != '='))
        return false;
    script->at = sign + 1 + appends;
    builder->traits |= is_exported ? TRAIT_EXPORTED : 0;
    struct traced name = traced_slice(text, start, end);
    struct command_line words = {0};
    bool is_array = next_character(script) == '@';
    if (!read_words(script, &words, false)) {
        build_use(builder, traced_span(name), command_join(builder->arena, &words, 0, MARK_BREAK),
                  TRAIT_MENTION);
        build_forget(builder, name);
        return true;
    }
    struct traced value = command_join(builder->arena, &words, 0, MARK_BREAK);
    if (appends)
        build_append(builder, name, (char)(is_array || traced_at(value, 0) == '-' ? MARK_BREAK : 0),
                     value);
    else
        build_assign(builder, name, value, 0);
    return true;
}

static struct traced take_parenthesised(struct script *script) {
    if (next_character(script) != '(')
        return (struct traced){0};
    size_t open = script->at;
    script->at = traced_closing(script->text, open) + 1;
    return traced_slice(script->text, open + 1, script->at - 1);
}

static void read_if(struct script *script) {
    struct builder *builder = script->builder;
    for (bool first = true; first || take_keyword(script, "elseif"); first = false) {
        (first ? build_if : build_else_if)(
            builder, condition_read(builder, LANGUAGE_POWERSHELL, take_parenthesised(script)));
        read_block(script);
        skip_line_ends(script);
    }
    if (take_keyword(script, "else")) {
        build_else(builder);
        read_block(script);
    }
}

static void read_switch(struct script *script) {
    struct builder *builder = script->builder;
    bool is_regex = false;
    while (next_character(script) == '-')
        is_regex |= span_is_among(traced_span(read_word(script)), "-Regex");
    struct traced words = take_parenthesised(script);
    const struct expression *subject = condition_read(builder, LANGUAGE_POWERSHELL, words);
    skip_line_ends(script);
    take(script, '{');
    for (bool first = true; skip_line_ends(script),
              !is_one_of(next_character(script), WORD_ENDS) && next_character(script);
         first = false) {
        struct traced glob = read_word(script);
        if (span_is_among(traced_span(glob), "default") && !first)
            build_else(builder);
        else
            (first ? build_if : build_else_if)(
                builder, is_regex
                             ? expression_any_toolkit(builder)
                             : condition_matches(builder, subject, glob, COMPARING_TEXTS_ANY_CASE,
                                                 traced_span(words)));
        read_block(script);
    }
    take(script, '}');
}

/* The parameters' values are defaults. */
static void read_parameters(struct script *script) {
    struct traced list = take_parenthesised(script);
    struct script inside = {script->builder, list, 0};
    while ((inside.at = traced_until(list, inside.at, "$#")) < list.length) {
        if (next_character(&inside) != '$')
            continue;
        size_t start = inside.at + 1;
        inside.at = traced_name_end(list, start);
        struct traced name = traced_slice(list, start, inside.at);
        if (take(&inside, '=') && is_one_of(next_character(&inside), "\"'"))
            build_assign(script->builder, name, read_word(&inside), TRAIT_DEFAULT);
    }
}

static void read_statement(struct script *script) {
    struct builder *builder = script->builder;
    struct command_line line = {0};
    if (take_keyword(script, "if")) {
        read_if(script);
    } else if (take_keyword(script, "switch")) {
        read_switch(script);
    } else if (take_keyword(script, "param")) {
        read_parameters(script);
    } else if (take_keyword(script, "try catch finally foreach for while do")) {
        take_parenthesised(script);
        read_block(script);
    } else if (take_keyword(script, "function")) {
        script->at = traced_until(script->text, script->at, "{");
        build_if(builder, expression_any_toolkit(builder)); /* its callers are not followed */
        build_scope(builder, STATEMENT_STEP);
        read_block(script);
    } else if (!read_assignment(script)) {
        /* A string by itself is printed. */
        if (is_one_of(next_character(script), "\"'"))
            *PUSH(builder->arena, &line) = traced_invent(builder->arena, "echo", 0);
        take(script, '&');
        read_words(script, &line, false);
        command_emit(builder, &line);
    }
}

static void read_statements(struct script *script, char close) {
    if (!build_descend(script->builder)) {
        script->at = script->text.length;
        return;
    }
    while (next_character(script) && !take(script, close) && !script->builder->incomplete) {
        size_t start = script->at;
        struct bookmark bookmark = build_enter(script->builder, TRAIT_ANY_CASE);
        read_statement(script);
        build_leave(script->builder, bookmark);
        script->at += script->at == start;
    }
    build_ascend(script->builder);
}

void read_powershell(struct builder *builder, struct traced text) {
    read_statements(&(struct script){builder, text, 0}, '\0');
}
