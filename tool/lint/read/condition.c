/* One tolerant parser for the conditions of every language. They differ in little but the
 * spelling of their operators, and in whether a bare word is a variable. */
#include "lint/program/names.h"
#include "lint/read/syntax.h"

enum { CONDITION_LENGTH_LIMIT = 2048 };

enum shape { AS_IS, AS_PREFIX, AS_SUFFIX, AS_PART, AS_REGEX, AS_MEMBER };

struct comparison {
    const char *spellings;
    enum operation operation;
    bool negated;
    enum shape shape; /* of the right operand */
};

/* Infix operators and functions alike. */
static const struct comparison comparisons[] = {
    {"== = -eq eq EQU EQUAL STREQUAL VERSION_EQUAL is -ceq", OPERATION_EQUAL, false, AS_IS},
    {"!= -ne ne NEQ", OPERATION_EQUAL, true, AS_IS},
    {"< \\< -lt lt LSS LESS STRLESS VERSION_LESS", OPERATION_LESS, false, AS_IS},
    {">= \\>= -ge ge GEQ GREATER_EQUAL VERSION_GREATER_EQUAL", OPERATION_LESS, true, AS_IS},
    {"> \\> -gt gt GTR GREATER STRGREATER VERSION_GREATER", OPERATION_GREATER, false, AS_IS},
    {"<= \\<= -le le LEQ LESS_EQUAL VERSION_LESS_EQUAL", OPERATION_GREATER, true, AS_IS},
    {"-like", OPERATION_MATCHES, false, AS_IS},
    {"-notlike", OPERATION_MATCHES, true, AS_IS},
    {"=~ -match MATCHES", OPERATION_MATCHES, false, AS_REGEX},
    {"!~ -notmatch", OPERATION_MATCHES, true, AS_REGEX},
    {"startsWith", OPERATION_MATCHES, false, AS_PREFIX},
    {"endsWith", OPERATION_MATCHES, false, AS_SUFFIX},
    {"contains", OPERATION_MATCHES, false, AS_PART},
    {"in IN_LIST -in -contains", OPERATION_EQUAL, false, AS_MEMBER},
    {"notIn -notin -notcontains", OPERATION_EQUAL, true, AS_MEMBER},
};

struct parser {
    struct builder *builder;
    enum language language;
    struct traced text;
    size_t at;
    bool failed;
    bool takes_globs;     /* within a shell's [[ ]] */
    bool ignores_case;    /* after cmd's /i */
    struct span operator; /* of the comparison that is being read */
};

static const struct expression *parse_any(struct parser *parser);

static bool has_bare_variables(const struct parser *parser) {
    return parser->language >= LANGUAGE_CMAKE && parser->language != LANGUAGE_MAKE;
}

/* The next operator, bracket or plain word, without taking it. */
static struct span peek(struct parser *parser) {
    struct traced text = parser->text;
    size_t start = parser->at;
    while (is_one_of(traced_at(text, start), WHITESPACE) || traced_has_at(text, start, "\\\n"))
        start++;
    parser->at = start;
    size_t end = traced_skip(text, start + traced_has_at(text, start, "\\"), "=!<>~&|");
    if (is_one_of(traced_at(text, start), "(),;"))
        end = start + 1;
    else if (end <= start + traced_has_at(text, start, "\\"))
        end = traced_until(text, start, WHITESPACE "(),;=<>&|");
    return span_slice(traced_span(text), start, end);
}

static bool take(struct parser *parser, const char *spellings) {
    struct span token = peek(parser);
    bool taken = token.length && span_is_among(token, spellings);
    parser->at += taken ? token.length : 0;
    return taken;
}

static struct span words_since(const struct parser *parser, size_t start) {
    return span_trim(span_slice(traced_span(parser->text), start, parser->at), WHITESPACE);
}

static const struct comparison *comparison_named(struct span name) {
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (span_is_among(name, comparisons[i].spellings))
            return &comparisons[i];
    return NULL;
}

/* False unless the expression is little more than a literal. */
static bool regex_as_glob(struct traced regex, struct draft *glob) {
    regex = traced_trim(regex, "/");
    size_t at = traced_at(regex, 0) == '^';
    if (at == 0)
        draft_mark(glob, '*');
    for (; at < regex.length; at++) {
        char c = regex.data[at];
        if (c == '$' && at + 1 == regex.length)
            return true;
        if (is_one_of(c, "|()+?*{\4") || (c == '\\' && is_letter(traced_at(regex, at + 1))))
            return false;
        if (traced_has_at(regex, at, ".*"))
            draft_copy(glob, regex, ++at);
        else if (c != '\\')
            draft_copy(glob, regex, at);
    }
    draft_mark(glob, '*');
    return true;
}

const struct expression *condition_matches(struct builder *builder,
                                           const struct expression *subject, struct traced glob,
                                           enum comparing comparing, struct span source) {
    bool is_literal = traced_until(glob, 0, "*?[") == glob.length;
    struct expression *test =
        expression_of(builder, is_literal ? OPERATION_EQUAL : OPERATION_MATCHES, subject,
                      expression_text(builder, glob));
    test->comparing = comparing;
    test->source = source;
    return test;
}

static enum comparing comparing_for(const struct parser *parser,
                                    const struct comparison *comparison,
                                    const struct expression *left, const struct expression *right) {
    struct span operator= parser->operator;
    bool is_word = is_letter(operator.data[operator.length - 1]) && comparison->shape == AS_IS;
    switch (parser->language) {
    case LANGUAGE_SHELL:
        return is_word || traced_has_at(parser->text, 0, "((") ? COMPARING_INTEGERS
                                                               : COMPARING_TEXTS;
    case LANGUAGE_CMAKE:
        return span_take_prefix(&operator, "VERSION")           ? COMPARING_VERSIONS
               : is_word && !span_take_prefix(&operator, "STR") ? COMPARING_LEADING_NUMBERS
                                                                : COMPARING_TEXTS;
    case LANGUAGE_GITHUB:
        return comparison->shape == AS_IS && (left->comparing == COMPARING_NUMBERS ||
                                              right->comparing == COMPARING_NUMBERS)
                   ? COMPARING_NUMBERS
                   : COMPARING_TEXTS_ANY_CASE;
    case LANGUAGE_BATCH:
        return is_word                ? COMPARING_VERSIONS
               : parser->ignores_case ? COMPARING_TEXTS_ANY_CASE
                                      : COMPARING_TEXTS;
    default:
        /* These convert an operand, with casts and calls that are not followed. */
        if (comparison->shape == AS_IS &&
            (comparison->operation != OPERATION_EQUAL || is_digit(traced_at(right->text, 0))))
            return COMPARING_VERSIONS;
        return parser->language == LANGUAGE_AZURE ||
                       (parser->language == LANGUAGE_POWERSHELL && !span_equals(operator, "-ceq"))
                   ? COMPARING_TEXTS_ANY_CASE
                   : COMPARING_TEXTS;
    }
}

static const struct expression *compare(struct parser *parser, const struct comparison *comparison,
                                        const struct expression *left,
                                        const struct expression *right, struct span source) {
    struct builder *builder = parser->builder;
    enum shape shape = comparison->shape;
    struct draft glob = {.arena = builder->arena};
    const struct expression *test = expression_unknown(builder, source);
    bool is_text = right->operation == OPERATION_TEXT;
    enum comparing comparing = comparing_for(parser, comparison, left, right);
    bool is_quoted = source.length && is_one_of(source.data[source.length - 1], "\"'") &&
                     traced_at(right->text, 0) != '*';
    if (shape == AS_IS && is_text && comparison->operation == OPERATION_EQUAL &&
        parser->takes_globs && comparing == COMPARING_TEXTS && !is_quoted) {
        test = condition_matches(builder, left, right->text, comparing, source);
    } else if (shape == AS_IS) {
        struct expression *plain = expression_of(builder, comparison->operation, left, right);
        plain->source = source;
        plain->comparing = comparing;
        plain->is_negated = comparison->negated;
        test = plain;
    } else if (shape == AS_REGEX && is_text && regex_as_glob(right->text, &glob)) {
        test = condition_matches(builder, left, draft_traced(&glob), comparing, source);
    } else if (shape < AS_REGEX && is_text) {
        if (shape != AS_PREFIX)
            draft_mark(&glob, '*');
        draft_add(&glob, right->text);
        if (shape != AS_SUFFIX)
            draft_mark(&glob, '*');
        test = condition_matches(builder, left, draft_traced(&glob), comparing, source);
    }
    return comparison->negated ? expression_of(builder, OPERATION_NOT, test, NULL) : test;
}

/* format('{0}-real', value) */
static const struct expression *formatted(struct builder *builder,
                                          const struct expression *const *arguments, size_t count) {
    struct traced pattern = arguments[0]->text;
    struct draft text = {.arena = builder->arena};
    for (size_t at = 0; at < pattern.length; at++) {
        size_t number = (size_t)(traced_at(pattern, at + 1) - '0');
        if (pattern.data[at] == '{' && traced_at(pattern, at + 2) == '}' && number < count - 1) {
            draft_refer(builder, &text, arguments[number + 1], traced_offset(pattern, at));
            at += 2;
        } else {
            draft_copy(&text, pattern, at);
        }
    }
    return expression_text(builder, draft_traced(&text));
}

/* After the `(` of a call. `receiver` is the object of a method, or NULL. */
static const struct expression *parse_call(struct parser *parser, struct span name,
                                           const struct expression *receiver, size_t start) {
    enum { ARGUMENT_LIMIT = 16 };
    struct builder *builder = parser->builder;
    const struct expression *arguments[ARGUMENT_LIMIT] = {receiver};
    size_t count = receiver != NULL;
    while (!take(parser, ")") && !parser->failed) {
        arguments[count++] = parse_any(parser);
        parser->failed |= count == ARGUMENT_LIMIT;
        take(parser, ",");
    }
    struct span source = words_since(parser, start);
    const struct comparison *comparison = comparison_named(name);
    const struct expression *result = count ? arguments[0] : NULL;
    parser->operator= name;
    if (comparison && count >= 2 && comparison->shape == AS_MEMBER) {
        for (size_t i = 1; i < count; i++) {
            const struct expression *test =
                compare(parser, &comparisons[0], arguments[0], arguments[i], source);
            result = i == 1 ? test : expression_of(builder, OPERATION_OR, result, test);
        }
        return comparison->negated ? expression_of(builder, OPERATION_NOT, result, NULL) : result;
    }
    if (comparison && count == 2)
        return compare(parser, comparison, arguments[0], arguments[1], source);
    if (count && span_is_among(name, "and or coalesce")) {
        for (size_t i = 1; i < count; i++)
            result =
                expression_of(builder, span_is_among(name, "and") ? OPERATION_AND : OPERATION_OR,
                              result, arguments[i]);
        return result;
    }
    if (result && span_is_among(name, "fromJSON Version LooseVersion parse int float str"))
        return arguments[count - 1];
    if (result && result->operation == OPERATION_TEXT && span_is_among(name, "format"))
        return formatted(builder, arguments, count);
    if (span_is_among(name, "success succeeded always"))
        return expression_text(builder, traced_invent(builder->arena, "true", 0));
    if (parser->language == LANGUAGE_PYTHON && clue_in(CLUE_VERSION, name))
        return expression_variable(builder, name);
    struct expression *unknown =
        expression_of(builder, OPERATION_UNKNOWN, result, count > 1 ? arguments[count - 1] : NULL);
    unknown->source = source;
    return unknown;
}

/* Different spellings of one variable get one name. */
static const struct expression *bare_variable(struct parser *parser, struct span name) {
    static const char *const prefixes[] = {"env.", "variables.", "github.event.", "ENV{"};
    struct buffer dotted = {.arena = parser->builder->arena};
    for (struct span part; span_take_word(&name, "[]", &part);)
        buffer_join(&dotted, part.data[0] == '.' ? "" : ".", span_copy(dotted.arena, part));
    name = span_of(buffer_text(&dotted));
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        span_take_prefix(&name, prefixes[i]);
    span_take_suffix(&name, "}");
    if (span_take_prefix(&name, "steps."))
        name = span_slice(name, span_find(name, ".") + 1, SIZE_MAX);
    return expression_variable(parser->builder, name);
}

static void read_quoted(struct parser *parser, struct draft *word) {
    char quote = parser->text.data[parser->at++];
    bool expands = quote == '"' && parser->language <= LANGUAGE_MAKE;
    while (parser->at < parser->text.length && parser->text.data[parser->at] != quote)
        if (!expands ||
            !reference_read(parser->builder, parser->language, parser->text, &parser->at, word))
            draft_copy(word, parser->text, parser->at++);
    parser->at++;
}

static const struct expression *parse_word(struct parser *parser) {
    struct builder *builder = parser->builder;
    struct draft draft = {.arena = builder->arena};
    size_t start = parser->at;
    bool is_bare = has_bare_variables(parser) && (is_letter(traced_at(parser->text, start)) ||
                                                  traced_at(parser->text, start) == '_');
    const char *ends = is_bare ? WHITESPACE "(),;=<>&|!" : WHITESPACE "(),;=<>&|";
    for (char c; (c = traced_at(parser->text, parser->at)) && !is_one_of(c, ends) &&
                 !traced_has_at(parser->text, parser->at, "!=");) {
        if (is_one_of(c, "\"'"))
            read_quoted(parser, &draft);
        else if (!reference_read(builder, parser->language, parser->text, &parser->at, &draft))
            draft_copy(&draft, parser->text, parser->at++);
    }
    parser->failed |= parser->at == start;
    struct traced word = draft_traced(&draft);
    /* Old scripts write "0$X" in case X is empty. */
    if (word.length == 2 && word.data[0] == '0' && word.data[1] == MARK_REFERENCE)
        word = traced_slice(word, 1, 2);
    if (traced_at(parser->text, parser->at) == '(' && parser->language != LANGUAGE_CMAKE) {
        size_t dot = word.length - name_last_part(traced_span(word)).length;
        struct traced object = traced_slice(word, 0, dot ? dot - 1 : 0);
        parser->at++;
        return parse_call(parser, span_slice(traced_span(word), dot, SIZE_MAX),
                          !dot      ? NULL
                          : is_bare ? bare_variable(parser, traced_span(object))
                                    : expression_text(builder, object),
                          start);
    }
    if (is_bare && !traced_has_mark(word, MARK_REFERENCE) &&
        !span_is_among(traced_span(word), "true false null None ON OFF"))
        return bare_variable(parser, traced_span(word));
    if (parser->language != LANGUAGE_GITHUB || !is_digit(traced_at(parser->text, start)))
        return expression_text(builder, word);
    struct expression *number = expression_of(builder, OPERATION_TEXT, NULL, NULL);
    number->text = word;
    number->comparing = COMPARING_NUMBERS;
    return number;
}

/* After `(`: a group, or Python's (12, 8). */
static const struct expression *parse_group(struct parser *parser) {
    const struct expression *inside = parse_any(parser);
    if (inside->operation == OPERATION_TEXT && take(parser, ",")) {
        struct draft version = {.arena = parser->builder->arena};
        draft_add(&version, inside->text);
        draft_mark(&version, '.');
        draft_add(&version, parse_any(parser)->text);
        inside = expression_text(parser->builder, draft_traced(&version));
    }
    parser->failed |= !take(parser, ") ] ]]");
    return inside;
}

static const struct expression *parse_operand(struct parser *parser) {
    parser->takes_globs |= span_equals(peek(parser), "[[");
    if (take(parser, "( [ [["))
        return parse_group(parser);
    if (parser->language == LANGUAGE_POWERSHELL && traced_at(parser->text, parser->at) == '[')
        parser->at = traced_until(parser->text, parser->at, "]") + 1; /* a cast */
    return parse_word(parser);
}

static const struct expression *parse_comparison(struct parser *parser) {
    struct builder *builder = parser->builder;
    take(parser, "test expr");
    parser->ignores_case |= take(parser, "/i");
    size_t start = parser->at;
    bool is_empty = take(parser, "-z");
    if (is_empty || take(parser, "-n -v DEFINED")) {
        const struct expression *operand = parse_operand(parser);
        if (operand->operation == OPERATION_TEXT && !traced_has_mark(operand->text, MARK_REFERENCE))
            operand = expression_variable(builder, traced_span(operand->text));
        const struct expression *filled = expression_of(builder, OPERATION_FILLED, operand, NULL);
        return is_empty ? expression_of(builder, OPERATION_NOT, filled, NULL) : filled;
    }
    const struct expression *left = parse_operand(parser);
    const struct comparison *comparison = comparison_named(peek(parser));
    if (comparison) {
        struct span operator= peek(parser);
        parser->at += operator.length;
        const struct expression *right = parse_operand(parser);
        parser->operator= operator;
        return compare(parser, comparison, left, right, words_since(parser, start));
    }
    /* Words that follow one another are a command, or a test of something outside the file. */
    bool is_command = left->operation == OPERATION_TEXT &&
                      parser->language <= LANGUAGE_POWERSHELL &&
                      !span_is_among(traced_span(left->text), "true false");
    for (struct span next; (next = peek(parser)).length && !parser->failed &&
                           !span_is_among(next, ") ] ]] , ; && || -a -o -and -or and or");) {
        is_command = true;
        if (take(parser, "("))
            parser->at = traced_closing(parser->text, parser->at - 1) + 1;
        else if (is_one_of(next.data[0], "=<>&|!"))
            parser->at += next.length;
        else
            parse_word(parser);
    }
    return is_command ? expression_unknown(builder, words_since(parser, start)) : left;
}

static const struct expression *parse_negation(struct parser *parser) {
    bool negated = false;
    while (take(parser, "! not -not"))
        negated = !negated;
    const struct expression *test = parse_comparison(parser);
    return negated ? expression_of(parser->builder, OPERATION_NOT, test, NULL) : test;
}

static const struct expression *parse_all(struct parser *parser) {
    const struct expression *test = parse_negation(parser);
    while (!parser->failed && take(parser, "&& -a -and and"))
        test = expression_of(parser->builder, OPERATION_AND, test, parse_negation(parser));
    return test;
}

static const struct expression *parse_any(struct parser *parser) {
    if (!build_descend(parser->builder)) {
        parser->failed = true;
        return expression_any_toolkit(parser->builder);
    }
    const struct expression *test = parse_all(parser);
    while (!parser->failed && take(parser, "|| -o -or or"))
        test = expression_of(parser->builder, OPERATION_OR, test, parse_all(parser));
    build_ascend(parser->builder);
    return test;
}

const struct expression *condition_read(struct builder *builder, enum language language,
                                        struct traced text) {
    if (text.length > CONDITION_LENGTH_LIMIT)
        return expression_any_toolkit(builder);
    struct parser parser = {builder, language, .text = traced_trim(text, WHITESPACE ";")};
    const struct expression *test = parse_any(&parser);
    if (!parser.failed && !peek(&parser).length)
        return test;
    /* A reference hides the name that would tell what the condition is about. */
    return traced_has_mark(text, MARK_REFERENCE) ? expression_any_toolkit(builder)
                                                 : expression_unknown(builder, traced_span(text));
}
