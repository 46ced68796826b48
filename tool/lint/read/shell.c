/* POSIX shell and bash. */
#include "base/table.h"
#include "lint/files/prefilter.h"
#include "lint/read/readers.h"

#define WORD_ENDS WHITESPACE ";&|()<>"

struct function {
    struct statement *body;
    bool called;
    size_t positions; /* the highest $1 to $9 that it reads */
};

struct script {
    struct builder *builder;
    struct traced text;
    size_t at;
    struct span here_end; /* the word that ends the here-document after this line */
    bool here_is_script;
    uint32_t open_quote; /* the offset of a word whose quote runs to the end, or 0 */
    struct table by_name;
    struct {
        struct function **items;
        size_t count, capacity;
    } functions;
};

static void read_list(struct script *script, const char *ends);

static void read_double_quoted(struct builder *builder, struct traced text, size_t *at,
                               struct draft *word) {
    while (*at < text.length && text.data[*at] != '"') {
        if (traced_has_at(text, *at, "\\\n")) {
            *at += 2;
        } else if (!reference_read(builder, LANGUAGE_SHELL, text, at, word)) {
            *at += text.data[*at] == '\\' && is_one_of(traced_at(text, *at + 1), "\"\\$`");
            draft_copy(word, text, (*at)++);
        }
    }
    ++*at;
}

/* $'...' */
static void read_escaped(struct traced text, size_t *at, struct draft *word) {
    for (*at += 2; *at < text.length && text.data[*at] != '\''; ++*at) {
        bool is_escape = text.data[*at] == '\\' && *at + 1 < text.length;
        *at += is_escape;
        if (is_escape && is_one_of(text.data[*at], "nt"))
            draft_put(word, ' ', text.origins[*at]);
        else
            draft_copy(word, text, *at);
    }
    ++*at;
}

struct traced shell_word(struct builder *builder, struct traced text, size_t *at,
                         const char *ends) {
    struct draft word = {.arena = builder->arena};
    while (*at < text.length) {
        char c = text.data[*at];
        if (is_one_of(c, ends)) {
            if (!semicolon_joins_entries(draft_traced(&word), text, *at))
                break;
            draft_put(&word, MARK_BARE_SEMICOLON, text.origins[(*at)++]);
        } else if (c == '\\') {
            if (traced_at(text, *at + 1) != '\n')
                draft_copy(&word, text, *at + 1);
            *at += 2;
        } else if (c == '\'' || c == '`') {
            size_t end = traced_until(text, *at + 1, c == '`' ? "`" : "'");
            struct traced inside = traced_slice(text, *at + 1, end);
            if (c == '`')
                draft_refer(builder, &word, references_computed(builder, LANGUAGE_SHELL, inside),
                            traced_offset(text, *at));
            else
                draft_add(&word, inside);
            *at = end + 1;
        } else if (traced_has_at(text, *at, "$'")) {
            read_escaped(text, at, &word);
        } else if (c == '"' || traced_has_at(text, *at, "$\"")) {
            *at += c == '$' ? 2 : 1;
            read_double_quoted(builder, text, at, &word);
        } else if (!reference_read(builder, LANGUAGE_SHELL, text, at, &word)) {
            copy_unquoted(builder, &word, text, (*at)++);
        }
    }
    return draft_traced(&word);
}

static char next_character(struct script *script) {
    struct traced text = script->text;
    script->at = traced_skip(text, script->at, BLANKS);
    while (traced_has_at(text, script->at, "\\\n"))
        script->at = traced_skip(text, script->at + 2, BLANKS);
    if (traced_at(text, script->at) == '#')
        script->at = traced_until(text, script->at, "\n");
    return traced_at(text, script->at);
}

static bool take(struct script *script, const char *symbol) {
    next_character(script);
    bool taken = traced_has_at(script->text, script->at, symbol);
    script->at += taken ? span_of(symbol).length : 0;
    return taken;
}

static struct span next_keyword(struct script *script) {
    next_character(script);
    struct traced near = traced_slice(script->text, script->at, script->at + 16);
    return span_slice(traced_span(near), 0, traced_until(near, 0, WORD_ENDS));
}

static bool take_keyword(struct script *script, const char *keywords) {
    struct span word = next_keyword(script);
    bool taken = word.length && span_is_among(word, keywords);
    script->at += taken ? word.length : 0;
    return taken;
}

static void read_here_document(struct script *script) {
    struct traced text = script->text;
    size_t start = script->at, end = start;
    for (; script->at < text.length; end = script->at) {
        size_t line_end = traced_until(text, end, "\n");
        script->at = line_end + 1;
        if (span_same(span_trim(span_slice(traced_span(text), end, line_end), BLANKS),
                      script->here_end))
            break;
    }
    script->here_end.length = 0;
    if (script->here_is_script)
        read_shell(script->builder, traced_slice(text, start, end));
}

static void skip_line_ends(struct script *script) {
    while (take(script, "\n"))
        if (script->here_end.length)
            read_here_document(script);
}

static struct traced word_here(struct script *script) {
    size_t start = script->at;
    struct traced word = shell_word(script->builder, script->text, &script->at, WORD_ENDS);
    if (script->at > script->text.length && start < script->text.length &&
        script->text.data[script->text.length - 1] != '\\')
        script->open_quote = traced_offset(script->text, start);
    return word;
}

static struct traced next_word(struct script *script) {
    next_character(script);
    return word_here(script);
}

/* After the `(` of an array. */
static struct traced read_array(struct script *script) {
    struct command_line elements = {0};
    while (skip_line_ends(script), next_character(script) && !take(script, ")") &&
                                       has_room_to_parse(script->builder->arena)) {
        size_t start = script->at;
        *PUSH(script->builder->arena, &elements) = next_word(script);
        script->at += script->at == start;
    }
    return command_join(script->builder->arena, &elements, 0, MARK_BREAK);
}

static bool read_assignment(struct script *script) {
    struct traced text = script->text;
    size_t end = traced_name_end(text, script->at);
    struct traced name = traced_slice(text, script->at, end);
    bool appends = traced_has_at(text, end, "+=");
    if (!name.length || (!appends && traced_at(text, end) != '='))
        return false;
    script->at = end + 1 + appends;
    bool is_array = traced_at(text, script->at) == '(';
    script->at += is_array;
    struct traced value = is_array ? read_array(script) : word_here(script);
    if (appends)
        build_append(script->builder, name, (char)(is_array ? MARK_BREAK : '\0'), value);
    else
        build_assign(script->builder, name, value, 0);
    return true;
}

/* A word after `export` that is no plain assignment: "NAME=value" in quotes, or just NAME. */
static void read_declared(struct builder *builder, struct traced word) {
    size_t end = traced_name_end(word, 0);
    if (end && traced_at(word, end) == '=')
        build_assign(builder, traced_slice(word, 0, end), traced_slice(word, end + 1, SIZE_MAX), 0);
    else if (end && end == word.length && builder->traits & TRAIT_EXPORTED)
        build_append(builder, word, '\0', (struct traced){0});
}

static void assign_position(struct builder *builder, char position, struct traced value,
                            uint32_t offset) {
    struct statement *statement =
        build_assign(builder, traced_invent(builder->arena, (char[]){position, '\0'}, offset),
                     value, TRAIT_COPY | TRAIT_NO_TOOLKIT);
    statement->traits &= ~(unsigned)TRAIT_LASTING;
}

/* After `shift`, and in a loop that may have one, it is not known which argument is where. */
static void forget_positions(struct builder *builder, uint32_t offset) {
    struct traced unknown = traced_unknown(builder->arena, offset);
    for (const char *position = "123456789@"; *position; position++)
        assign_position(builder, *position, unknown, offset);
}

static void read_redirection(struct script *script, struct command_line *line) {
    bool is_here = !take(script, "<<<") && (take(script, "<<-") || take(script, "<<"));
    bool is_output = traced_at(script->text, script->at) == '>';
    script->at = traced_skip(script->text, script->at, "<>");
    next_character(script);
    size_t start = script->at;
    if (take(script, "(")) {
        script->at = traced_closing(script->text, start) + 1;
        return;
    }
    take(script, "&");
    struct traced word = next_word(script);
    if (is_here)
        script->here_end = traced_span(word);
    else if (is_output)
        line->destination = traced_slice(script->text, start, script->at);
}

static void read_command(struct script *script);

/* The body runs where it is called. Its assignments are to the script's variables. */
static void read_function(struct script *script, struct span name) {
    struct builder *builder = script->builder;
    struct function *function = arena_allocate(builder->arena, 1, sizeof *function);
    *function = (struct function){
        build_detached(builder, STATEMENT_STEP, 0, span_of(""), (struct traced){0}, 0), false, 0};
    size_t start = script->at;
    take(script, "(");
    take(script, ")");
    skip_line_ends(script);
    struct bookmark bookmark = build_enter(builder, TRAIT_LASTING);
    build_into(builder, function->body);
    read_command(script);
    build_leave(builder, bookmark);
    struct traced body = traced_slice(script->text, start, script->at);
    for (size_t at = 0; (at = traced_until(body, at, "$")) < body.length; at++) {
        char c = traced_at(body, at + 1 + (traced_at(body, at + 1) == '{'));
        if (is_digit(c) && (size_t)(c - '0') > function->positions)
            function->positions = (size_t)(c - '0');
    }
    *table_place(builder->arena, &script->by_name, 0, name) = function;
    *PUSH(builder->arena, &script->functions) = function;
}

static void call_function(struct builder *builder, const struct function *function,
                          const struct command_line *line) {
    static const char spare_names[] = "%&()+,/:;"; /* no variable has such a name */
    uint32_t offset = traced_offset(line->items[0], 0);
    struct bookmark bookmark = build_enter(builder, 0);
    build_scope(builder, STATEMENT_STEP);
    /* Through other names first, since an argument may be the caller's own $1. */
    for (size_t i = 1; i <= function->positions; i++)
        assign_position(builder, spare_names[i - 1],
                        i < line->count ? line->items[i] : (struct traced){0}, offset);
    assign_position(builder, '@', command_join(builder->arena, line, 1, MARK_BREAK), offset);
    for (size_t i = 1; i <= function->positions; i++) {
        struct span other = span_of(text_format(builder->arena, "%c", spare_names[i - 1]));
        assign_position(builder, (char)('0' + i), traced_variable(builder, other, offset), offset);
    }
    build_place(builder, function->body);
    build_leave(builder, bookmark);
}

static void emit_simple(struct script *script, struct command_line *line) {
    struct span program = line->count ? traced_span(line->items[0]) : span_of("");
    struct function *function = line->count ? table_find(&script->by_name, 0, program) : NULL;
    if (script->here_end.length)
        script->here_is_script = !line->count || span_is_among(program, "docker ssh sudo") ||
                                 span_take_suffix(&program, "sh");
    for (size_t i = 1; i < line->count && span_is_among(program, "unset read mapfile readarray");
         i++)
        if (is_name_character(traced_at(line->items[i], 0)))
            build_forget(script->builder, line->items[i]);
    bool sets_positions = span_equals(program, "set") && line->count > 1 &&
                          span_equals(traced_span(line->items[1]), "--");
    if (sets_positions || (line->count && span_equals(program, "shift")))
        forget_positions(script->builder, traced_offset(line->items[0], 0));
    /* `: "${NAME:=value}"` */
    if (line->count == 2 && span_equals(program, ":")) {
        const struct expression *value = expression_text(script->builder, line->items[1]);
        if (value->operation == OPERATION_FALLBACK) {
            build_assign(script->builder, line->items[1], line->items[1], 0)->name =
                value->fallback->name;
            return;
        }
    }
    command_emit(script->builder, line);
    if (function) {
        function->called = true;
        call_function(script->builder, function, line);
    }
}

static void read_simple(struct script *script) {
    struct builder *builder = script->builder;
    struct command_line line = {0};
    struct statement *own =
        build_detached(builder, STATEMENT_STEP, 0, span_of(""), (struct traced){0}, 0);
    struct bookmark bookmark = build_enter(builder, 0);
    unsigned traits = builder->traits;
    if (take_keyword(script, "local"))
        builder->traits &= ~(unsigned)TRAIT_LASTING;
    if (take_keyword(script, "export") || traced_has_at(script->text, script->at, "declare -x"))
        builder->traits |= TRAIT_EXPORTED;
    bool declares = take_keyword(script, "readonly declare typeset") || builder->traits != traits;
    build_into(builder, own);
    for (char c; (c = next_character(script)) && !is_one_of(c, "\n;&|)") &&
                 has_room_to_parse(builder->arena);) {
        size_t digits = traced_skip(script->text, script->at, "012");
        if (is_one_of(traced_at(script->text, digits), "<>")) {
            script->at = digits;
            read_redirection(script, &line);
        } else if (c == '(' && line.count == 1) {
            build_leave(builder, bookmark);
            read_function(script, traced_span(line.items[0]));
            return;
        } else if (c == '(') {
            script->at = traced_closing(script->text, script->at) + 1;
        } else if (line.count || (!take_keyword(script, "env time") && !read_assignment(script))) {
            struct traced word = next_word(script);
            if (declares)
                read_declared(builder, word);
            else
                *PUSH(builder->arena, &line) = word;
        }
    }
    if (traced_has_at(script->text, script->at, "| tee"))
        line.destination = traced_slice(script->text, script->at, script->at + 32);
    /* Assignments before a command are for that command alone. */
    bool is_scoped = line.count && own->body.count;
    for (size_t i = 0; i < own->body.count && is_scoped; i++) {
        struct statement *assignment = (struct statement *)own->body.items[i];
        assignment->traits = (assignment->traits & ~(unsigned)TRAIT_LASTING) | TRAIT_EXPORTED;
    }
    if (is_scoped)
        emit_simple(script, &line);
    build_leave(builder, bookmark);
    if (is_scoped)
        build_place(builder, own);
    for (size_t i = 0; i < own->body.count && !is_scoped; i++)
        build_place(builder, own->body.items[i]);
    if (!is_scoped)
        emit_simple(script, &line);
}

static const struct expression *condition_since(struct script *script, size_t start, size_t end) {
    return condition_read(script->builder, LANGUAGE_SHELL, traced_slice(script->text, start, end));
}

static void read_if(struct script *script) {
    for (bool first = true; first || take_keyword(script, "elif"); first = false) {
        size_t start = script->at;
        read_list(script, "then");
        (first ? build_if : build_else_if)(script->builder,
                                           condition_since(script, start, script->at));
        take_keyword(script, "then");
        read_list(script, "elif else fi");
    }
    if (take_keyword(script, "else")) {
        build_else(script->builder);
        read_list(script, "fi");
    }
    take_keyword(script, "fi");
}

static void read_case(struct script *script) {
    struct builder *builder = script->builder;
    size_t start = script->at;
    const struct expression *subject = expression_text(builder, next_word(script));
    struct span words = span_slice(traced_span(script->text), start, script->at);
    skip_line_ends(script);
    take_keyword(script, "in");
    for (bool first = true; skip_line_ends(script), next_character(script); first = false) {
        if (take_keyword(script, "esac"))
            break;
        const struct expression *test = NULL;
        bool is_rest = false;
        take(script, "(");
        do {
            struct traced glob = next_word(script);
            const char *source =
                text_format(builder->arena, "%s %s", text_excerpt(builder->arena, words),
                            text_excerpt(builder->arena, traced_span(glob)));
            const struct expression *one =
                condition_matches(builder, subject, glob, COMPARING_TEXTS, span_of(source));
            test = test ? expression_of(builder, OPERATION_OR, test, one) : one;
            is_rest |= span_equals(traced_span(glob), "*");
        } while (take(script, "|"));
        if (!take(script, ")"))
            break;
        if (is_rest && !first)
            build_else(builder);
        else
            (first ? build_if : build_else_if)(builder, test);
        read_list(script, "esac ;;");
        script->at = traced_skip(script->text, script->at, ";&");
    }
}

static void read_for(struct script *script) {
    struct builder *builder = script->builder;
    struct traced name = next_word(script);
    struct command_line words = {0}, entries = {0};
    if (!take_keyword(script, "in"))
        *PUSH(builder->arena, &entries) = traced_unknown(builder->arena, traced_offset(name, 0));
    for (char c; (c = next_character(script)) && !is_one_of(c, WORD_ENDS) &&
                 has_room_to_parse(builder->arena);) {
        struct traced word = *PUSH(builder->arena, &words) = next_word(script);
        if (c == '$' || c == MARK_REFERENCE) {
            const struct expression *split = expression_edit(
                builder, EDIT_SPLIT, expression_text(builder, word), (struct traced){0}, 0);
            word = traced_referring(builder, split, traced_offset(word, 0));
        }
        *PUSH(builder->arena, &entries) = word;
    }
    build_use(builder, traced_span(name), command_join(builder->arena, &words, 0, MARK_BREAK),
              TRAIT_MENTION);
    build_loop(builder, name, command_join(builder->arena, &entries, 0, MARK_BREAK));
}

static void read_loop(struct script *script, bool is_for) {
    if (is_for && next_character(script) != '(') {
        read_for(script);
    } else {
        struct traced unknown =
            traced_unknown(script->builder->arena, traced_offset(script->text, script->at));
        forget_positions(script->builder, traced_offset(unknown, 0));
        build_loop(script->builder, unknown, unknown);
    }
    read_list(script, "do");
    take_keyword(script, "do");
    read_list(script, "done");
    take_keyword(script, "done");
}

static void read_command(struct script *script) {
    struct builder *builder = script->builder;
    if (!build_descend(builder)) {
        script->at = script->text.length;
        return;
    }
    struct bookmark bookmark = build_enter(builder, 0);
    take_keyword(script, "!");
    if (take_keyword(script, "if")) {
        read_if(script);
    } else if (take_keyword(script, "case")) {
        read_case(script);
    } else if (take_keyword(script, "for")) {
        read_loop(script, true);
    } else if (take_keyword(script, "while until")) {
        read_loop(script, false);
    } else if (take_keyword(script, "function")) {
        read_function(script, traced_span(next_word(script)));
    } else if (take_keyword(script, "{")) {
        read_list(script, "}");
        take_keyword(script, "}");
    } else if (take_keyword(script, "[[")) {
        script->at = traced_find(script->text, script->at, " ]]") + 3;
    } else if (take(script, "((")) {
        script->at = traced_closing(script->text, script->at - 2) + 1;
    } else if (take(script, "(")) {
        build_scope(builder, STATEMENT_STEP);
        read_list(script, ")");
        take(script, ")");
    } else {
        read_simple(script);
    }
    build_leave(builder, bookmark);
    build_ascend(builder);
}

static bool starts_test(struct script *script) {
    return span_is_among(next_keyword(script), "[ [[ test grep which command dpkg") ||
           traced_has_at(script->text, script->at, "((");
}

/* `a && b` is a plain sequence, as in a Dockerfile. After a test, or before `||`, it is an if. */
static void read_chain(struct script *script) {
    struct builder *builder = script->builder;
    struct bookmark bookmark = build_enter(builder, 0);
    size_t start = script->at;
    bool is_test = starts_test(script), in_if = false;
    for (;;) {
        read_command(script);
        size_t end = script->at;
        bool is_or = take(script, "||");
        bool is_and = !is_or && take(script, "&&");
        if (!is_or && !is_and && !take(script, "|"))
            break;
        skip_line_ends(script);
        if (!is_or && !is_and)
            is_test = starts_test(script); /* a pipeline's last command decides */
        if ((!is_or && !is_and) || (is_test && starts_test(script)))
            continue;
        if (is_or && in_if && !is_test) {
            build_else(builder);
        } else if (is_test || is_or) {
            const struct expression *test =
                is_test ? condition_since(script, start, end)
                        : expression_unknown(
                              builder, span_slice(traced_span(script->text), start,
                                                  traced_until(script->text, start, WORD_ENDS)));
            build_if(builder, is_or ? expression_of(builder, OPERATION_NOT, test, NULL) : test);
            in_if = is_and;
        }
        start = script->at;
        is_test = starts_test(script);
        if (is_or) { /* only the next command depends on the failure */
            read_command(script);
            build_end(builder);
            in_if = is_test = false;
            if (!take(script, "&&"))
                break;
            skip_line_ends(script);
        }
    }
    build_leave(builder, bookmark);
}

/* Reads commands up to one of the keywords in `ends`, and leaves that unread. */
static void read_list(struct script *script, const char *ends) {
    for (char c; skip_line_ends(script), (c = next_character(script));) {
        struct span keyword = c == ')' ? span_of(")") : next_keyword(script);
        if (traced_has_at(script->text, script->at, ";;") ||
            traced_has_at(script->text, script->at, ";&"))
            keyword = span_of(";;");
        if (keyword.length && span_is_among(keyword, ends))
            return;
        size_t start = script->at;
        read_chain(script);
        script->at += script->at == start;
    }
}

void read_shell(struct builder *builder, struct traced text) {
    struct script script = {builder, text, .at = 0};
    if (!build_descend(builder))
        return;
    read_list(&script, "");
    if (script.open_quote &&
        text_may_hold_list(builder->program->prefilter, traced_span(text), false))
        note_add(builder->arena, &builder->notes, SEVERITY_WARNING, script.open_quote,
                 "does not parse (a quote is not closed), so the rest is not checked");
    /* A function that the script never calls may be called from outside, with any toolkit. */
    for (size_t i = 0; i < script.functions.count; i++) {
        if (script.functions.items[i]->called)
            continue;
        struct bookmark bookmark = build_enter(builder, 0);
        build_if(builder, expression_any_toolkit(builder));
        build_scope(builder, STATEMENT_JOB);
        forget_positions(builder, traced_offset(text, 0));
        build_place(builder, script.functions.items[i]->body);
        build_leave(builder, bookmark);
    }
    build_ascend(builder);
}
