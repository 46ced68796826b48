/* Python: strings, lists of them, and the variables and environment entries that hold them. */
#include "base/path.h"
#include "lint/files/prefilter.h"
#include "lint/program/names.h"
#include "lint/read/python_value.h"

struct module {
    struct builder *builder;
    struct lexer lexer;
    struct python_line line;
    bool is_setup;        /* every function of a setup.py may bear on its build */
    bool names_no_target; /* a torch extension of this file gets its targets from outside */
    size_t depth;         /* the number of open `blocks` */
    struct {
        size_t indentation;
        bool is_if;
        struct bookmark bookmark;
    } blocks[NESTING_LIMIT];
};

/* `flags.append(x)`, or the same after `options["nvcc"]`. False for any other statement. */
static bool read_method(struct python_line *line, size_t first, bool is_keyed) {
    struct builder *builder = line->builder;
    size_t method = is_keyed && token_is(&line->tokens, first + 1, "[") ? first + 4 : first,
           end = line->tokens.count;
    if (!token_is(&line->tokens, method + 1, "("))
        return false;
    struct traced name = python_token(line, method)->text;
    struct span action = name_last_part(traced_span(name));
    name = method > first ? python_token(line, first + 2)->text
                          : traced_slice(name, 0, name.length - action.length - 1);
    if (action.length == python_token(line, method)->text.length)
        return false;
    size_t value =
        span_equals(action, "insert") ? python_find(line, method + 2, end, ",") + 1 : method + 2;
    if (span_is_among(action, "append extend insert"))
        build_append(builder, name, MARK_BREAK,
                     python_value(line, traced_span(name), value, end - 1));
    else if (span_is_among(action, "remove pop clear"))
        build_forget(builder, name);
    else
        return false;
    return true;
}

/* A function may add to a list that it is given. */
static void read_call(struct python_line *line, size_t first) {
    struct builder *builder = line->builder;
    python_value(line, span_of(""), first, line->tokens.count);
    for (size_t i = first + 2; i < line->tokens.count && token_is(&line->tokens, first + 1, "(");
         i = python_find(line, i, line->tokens.count, ",") + 1) {
        struct traced name = python_token(line, i)->text;
        if (python_token(line, i)->kind == TOKEN_NAME && token_is(&line->tokens, i + 1, ", )") &&
            clue_in(CLUE_FLAGS, traced_span(name)))
            build_append(builder, name, MARK_BREAK,
                         traced_unknown(builder->arena, traced_offset(name, 0)));
    }
}

static void read_assignment(struct python_line *line, size_t first, size_t sign, bool is_keyed) {
    struct builder *builder = line->builder;
    const struct tokens *tokens = &line->tokens;
    struct traced name = python_token(line, is_keyed ? first + 2 : first)->text;
    struct traced value = python_value(line, traced_span(name), sign + 1, tokens->count);
    bool is_part = !is_keyed && token_is(tokens, first + 1, "[");
    if (is_part || python_find(line, first, sign, ",") < sign) {
        for (size_t i = first; i < sign; i = python_find(line, i, sign, ",") + 1)
            build_forget(builder, python_token(line, i)->text);
        build_use(builder, traced_span(name), value, TRAIT_MENTION | TRAIT_APPEND);
    } else if (token_is(tokens, sign, "=")) {
        build_assign(builder, name, value,
                     python_name_ends_with(line, first, "environ") ? TRAIT_EXPORTED : 0);
    } else {
        build_append(builder, name, (char)(python_is_string(line, sign + 1) ? 0 : MARK_BREAK),
                     value);
    }
}

static void read_simple(struct module *module, size_t first) {
    struct builder *builder = module->builder;
    struct python_line *line = &module->line;
    const struct tokens *tokens = &line->tokens;
    size_t end = tokens->count, sign = python_find(line, first, end, "= +=");
    if (first >= end || python_is_string(line, first) ||
        token_is(tokens, first, "assert print import from warnings.warn") ||
        (token_is(tokens, first + 1, "(") &&
         has_word(traced_span(python_token(line, first)->text), WORDS("logging.", "logger."))))
        return;
    for (size_t i = first; i < end && module->names_no_target; i++)
        if (python_name_ends_with(line, i, "CUDAExtension") && token_is(tokens, i + 1, "("))
            build_use(builder, span_of(""), tokens->items[i].text,
                      TRAIT_MENTION | TRAIT_TORCH_BUILD);
    struct traced name = python_token(line, first)->text;
    bool is_keyed = token_is(tokens, first + 1, "[ (") && python_is_string(line, first + 2);
    if (token_is(tokens, first, "raise")) {
        build_stop(builder);
    } else if (token_is(tokens, first, "break continue")) {
        build_jump(builder);
    } else if (token_is(tokens, first, "return")) {
        struct traced value = python_value(line, span_of(""), first + 1, end);
        build_use(builder, span_of(""), value, TRAIT_MENTION);
        build_action(builder, STATEMENT_RETURN, value);
    } else if (sign < end) {
        read_assignment(line, first, sign, is_keyed);
    } else if (is_keyed && python_name_ends_with(line, first, ".setdefault")) {
        name = python_token(line, first + 2)->text;
        build_default(builder, name, python_value(line, traced_span(name), first + 4, end - 1), 0);
    } else if (traced_has_at(name, 0, "subprocess.") ||
               span_equals(traced_span(name), "os.system")) {
        build_use(builder, span_of(""), python_value(line, span_of(""), first + 1, end), 0);
    } else if (!read_method(line, first, is_keyed)) {
        read_call(line, first);
    }
}

static void read_function(struct python_line *line) {
    struct builder *builder = line->builder;
    const struct tokens *tokens = &line->tokens;
    struct statement *scope = build_scope(builder, STATEMENT_STEP);
    if (!token_is(tokens, 0, "def") || !token_is(tokens, 2, "("))
        return;
    scope->name = python_result_name(builder->arena, tokens->items[1].text);
    for (size_t i = 3; i < tokens->items[2].partner;
         i = python_find(line, i, tokens->items[2].partner, ",") + 1)
        build_forget(builder, tokens->items[i].text);
}

static void read_loop(struct python_line *line, size_t colon) {
    struct builder *builder = line->builder;
    const struct tokens *tokens = &line->tokens;
    size_t in = python_find(line, 1, colon, "in");
    struct traced name = tokens->items[token_is(tokens, 0, "for") ? 1 : 0].text;
    struct traced entries = python_value(line, traced_span(name), in + 1, colon);
    build_loop(builder, name,
               in == 2 && in < colon ? entries
                                     : traced_unknown(builder->arena, traced_offset(name, 0)));
    for (size_t i = 2; i < in && token_is(tokens, 0, "for"); i++)
        if (tokens->items[i].kind == TOKEN_NAME)
            build_forget(builder, tokens->items[i].text);
}

static void close_blocks(struct module *module, bool continues_if) {
    size_t indentation = module->line.tokens.indentation;
    while (module->depth && module->blocks[module->depth - 1].indentation >= indentation) {
        if (continues_if && module->blocks[module->depth - 1].indentation == indentation &&
            module->blocks[module->depth - 1].is_if)
            return;
        build_leave(module->builder, module->blocks[--module->depth].bookmark);
    }
}

/* Passes over the body of a function that has no bearing on any list, as most have not. */
static bool skip_function(struct module *module) {
    struct lexer *lexer = &module->lexer;
    struct traced text = lexer->text;
    size_t end = lexer->at;
    for (bool in_string = false; end < text.length;) {
        size_t start = traced_skip(text, end, BLANKS), stop = traced_until(text, start, "\n");
        if (!in_string && start < stop && start - end <= module->line.tokens.indentation &&
            text.data[start] != '#')
            break;
        struct traced line = traced_slice(text, start, stop);
        for (size_t at = 0; (at = traced_find(line, at, "\"\"\"")) < line.length; at += 3)
            in_string = !in_string;
        end = stop + 1;
    }
    struct span body = span_slice(traced_span(text), lexer->at, end);
    if (text_may_hold_list(module->builder->program->prefilter, body, true) ||
        span_contains(body, "'''") ||
        (span_contains(body, "ARCH") && clue_in_code(CLUE_TARGETS, body)))
        return false;
    lexer->at = end;
    return true;
}

static void read_statement(struct module *module) {
    struct builder *builder = module->builder;
    const struct tokens *tokens = &module->line.tokens;
    bool continues_if = token_is(tokens, 0, "elif else");
    close_blocks(module, continues_if);
    if (token_is(tokens, 0, "def") && !module->is_setup && skip_function(module))
        return;
    size_t colon = python_find(&module->line, 0, tokens->count, ":");
    if (colon == tokens->count ||
        !token_is(tokens, 0, "if elif else def class for while with try except finally case")) {
        read_simple(module, 0);
        return;
    }
    continues_if &=
        module->depth && module->blocks[module->depth - 1].indentation == tokens->indentation;
    if (!continues_if && module->depth < NESTING_LIMIT) {
        module->blocks[module->depth].indentation = tokens->indentation;
        module->blocks[module->depth].is_if = token_is(tokens, 0, "if");
        module->blocks[module->depth++].bookmark = build_enter(builder, 0);
    }
    struct traced head =
        traced_slice(module->lexer.text, tokens->items[0].end, tokens->items[colon].start);
    if (token_is(tokens, 0, "if"))
        build_if(builder, condition_read(builder, LANGUAGE_PYTHON, head));
    else if (token_is(tokens, 0, "elif") && continues_if)
        build_else_if(builder, condition_read(builder, LANGUAGE_PYTHON, head));
    else if (continues_if)
        build_else(builder);
    else if (token_is(tokens, 0, "def class"))
        read_function(&module->line);
    else if (token_is(tokens, 0, "for while"))
        read_loop(&module->line, colon);
    else if (token_is(tokens, 0, "except case else"))
        build_if(builder, expression_any_toolkit(builder));
    read_simple(module, colon + 1);
}

void read_python(struct builder *builder, struct traced text) {
    struct module *module = arena_allocate(builder->arena, 1, sizeof *module);
    module->builder = builder;
    struct span all = traced_span(text);
    bool has_extension = code_has_word(all, WORDS("CUDAExtension"));
    module->is_setup = span_equals(path_base_name(builder->surroundings.path), "setup.py");
    module->names_no_target = has_extension && !clue_in_code(CLUE_NAMES_OWN_TARGETS, all);
    /* If the file has options["nvcc"], a later statement may add to the flags. */
    bool is_whole = has_extension && !code_has_word(all, WORDS("[\"nvcc\"]", "['nvcc']"));
    module->line =
        (struct python_line){builder, text, .flag_traits = is_whole ? TRAIT_TORCH_FLAGS : 0};
    module->lexer = (struct lexer){builder->arena, text, 0, true};
    struct bookmark bookmark = build_enter(builder, TRAIT_CODE);
    while (!builder->incomplete && lexer_next_statement(&module->lexer, &module->line.tokens))
        read_statement(module);
    build_leave(builder, bookmark);
}
