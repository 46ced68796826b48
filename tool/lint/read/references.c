/* How each language writes "the value of". */
#include "lint/read/syntax.h"

struct traced references_expand(struct builder *builder, enum language language,
                                struct traced text) {
    if (traced_until(text, 0, language == LANGUAGE_BATCH ? "%!" : "$") == text.length)
        return text;
    struct draft draft = {.arena = builder->arena};
    for (size_t at = 0; at < text.length;)
        if (!reference_read(builder, language, text, &at, &draft))
            draft_copy(&draft, text, at++);
    return draft_traced(&draft);
}

const struct expression *references_computed(struct builder *builder, enum language language,
                                             struct traced text) {
    struct expression *unknown = expression_unknown(builder, traced_span(text));
    unknown->text = references_expand(builder, language, text);
    return unknown;
}

static const struct expression *variable_at(struct builder *builder, struct traced text,
                                            size_t start, size_t end) {
    return expression_variable(builder, span_slice(traced_span(text), start, end));
}

static const struct expression *replacing(struct builder *builder, const struct expression *value,
                                          struct traced old, struct traced replacement) {
    return expression_replace(builder, value, span_trim(traced_span(old), "\\\"'"),
                              traced_trim(replacement, "\\\"'"));
}

/* Unknown, but it counts as a use of the variable. */
static const struct expression *
computed_from(struct builder *builder, const struct expression *value, struct traced source) {
    struct expression *unknown = expression_unknown(builder, traced_span(source));
    unknown->left = value;
    return unknown;
}

/* The inside of ${...}. */
static const struct expression *shell_parameter(struct builder *builder, struct traced inside) {
    size_t end = traced_name_end(inside, 0);
    const struct expression *variable = variable_at(builder, inside, 0, end);
    struct traced name = traced_slice(inside, 0, end);
    struct span rest = span_slice(traced_span(inside), end, SIZE_MAX);
    if (end == 0)
        return expression_unknown(builder, traced_span(inside));
    if (!rest.length || span_is_among(rest, "[@] [*]") || span_take_prefix(&rest, ":?") ||
        span_take_prefix(&rest, "?"))
        return variable;
    if (span_is_among(rest, "%%.* %%\\.* :0:2"))
        return expression_of(builder, OPERATION_MAJOR, variable, NULL);
    if (span_take_prefix(&rest, ":-") || span_take_prefix(&rest, ":=") ||
        span_take_prefix(&rest, "-") || span_take_prefix(&rest, "=")) {
        struct traced value = traced_unquote(traced_of_part(inside, rest));
        return expression_fallback(builder, name,
                                   references_expand(builder, LANGUAGE_SHELL, value));
    }
    if (span_take_prefix(&rest, "//") && !span_contains_any(rest, "* ? [ $ \4")) {
        struct traced pair = traced_of_part(inside, rest);
        size_t slash = traced_until(pair, 0, "/");
        return replacing(builder, variable, traced_slice(pair, 0, slash),
                         traced_slice(pair, slash + 1, SIZE_MAX));
    }
    return computed_from(builder, variable, inside);
}

/* The `)` of a command substitution, whose quotes may hold parentheses. */
static size_t substitution_end(struct traced text, size_t at) {
    char quote = '\0';
    for (size_t depth = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c == '\\' && quote != '\'')
            at++;
        else if (quote || is_one_of(c, "\"'"))
            quote = quote_after(quote, c);
        else if (c == '#' && is_one_of(text.data[at - 1], WHITESPACE))
            at = traced_until(text, at, "\n");
        else if (c == '(')
            depth++;
        else if (c == ')' && --depth == 0)
            return at;
    }
    return text.length;
}

/* Each of these is given the position of the sigil, and moves it to the reference's end. */
typedef const struct expression *reference_reader(struct builder *, struct traced, size_t *);

static struct traced take_bracketed(struct traced text, size_t open, size_t *at) {
    *at = traced_closing(text, open) + 1;
    return traced_slice(text, open + 1, *at - 1);
}

static const struct expression *shell_reference(struct builder *builder, struct traced text,
                                                size_t *at) {
    size_t start = *at + 1;
    char first = traced_at(text, start);
    if (first == '{')
        return shell_parameter(builder, take_bracketed(text, start, at));
    if (first == '(') {
        *at = substitution_end(text, start) + 1;
        const struct expression *output =
            references_computed(builder, LANGUAGE_SHELL, traced_slice(text, start + 1, *at - 1));
        if (traced_find(output->text, 0, " -D") < output->text.length) /* a build, for its log */
            build_use(builder, span_of(""), output->text, 0);
        else if (traced_find(output->text, 0, ".sh") < traced_until(output->text, 0, "|"))
            build_use(builder, span_of(""),
                      traced_slice(output->text, 0, traced_until(output->text, 0, "|")),
                      TRAIT_COMMAND | TRAIT_COPY | TRAIT_NO_TOOLKIT);
        /* The script's own folder, or one near it. */
        if (span_contains(output->source, "dirname") &&
            span_contains_any(output->source, "$0 ${0} BASH_SOURCE"))
            return expression_text(
                builder, traced_invent(builder->arena, "\1/.", traced_offset(text, start)));
        if (span_equals(output->source, "git rev-parse --show-toplevel"))
            return expression_text(
                builder, traced_invent(builder->arena, TOP_FOLDER, traced_offset(text, start)));
        return output;
    }
    if (!is_name_character(first) && !is_one_of(first, "@*#?!$"))
        return NULL;
    *at = is_letter(first) || first == '_' ? traced_name_end(text, start) : start + 1;
    return variable_at(builder, text, start, *at);
}

static const struct expression *batch_reference(struct builder *builder, struct traced text,
                                                size_t *at) {
    char sigil[] = {text.data[*at], '\n', '\0'};
    size_t start = *at + 1, end = traced_name_end(text, start);
    if (sigil[0] == '%' && is_one_of(traced_at(text, start), "%~*0123456789")) {
        *at = traced_name_end(text, start + 1);
        return variable_at(builder, text, start, *at);
    }
    size_t close = traced_at(text, end) == ':'
                       ? traced_until(traced_slice(text, 0, end + 64), end, sigil)
                       : end;
    if (end == start || traced_at(text, close) != sigil[0])
        return NULL;
    *at = close + 1;
    const struct expression *variable = variable_at(builder, text, start, end);
    struct traced edit = traced_slice(text, end + 1, close);
    if (span_equals(traced_span(edit), "~0,2"))
        return expression_of(builder, OPERATION_MAJOR, variable, NULL);
    size_t sign = traced_until(edit, 0, "=");
    if (sign < edit.length)
        return replacing(builder, variable, traced_slice(edit, 0, sign),
                         traced_slice(edit, sign + 1, SIZE_MAX));
    return close == end ? variable : computed_from(builder, variable, edit);
}

static const struct expression *powershell_reference(struct builder *builder, struct traced text,
                                                     size_t *at) {
    size_t start = *at + 1;
    if (traced_at(text, start) == '(') {
        const struct expression *unknown =
            references_computed(builder, LANGUAGE_POWERSHELL, take_bracketed(text, start, at));
        return unknown->text.length == 1 ? expression_text(builder, unknown->text) : unknown;
    }
    bool braced = traced_at(text, start) == '{';
    start += braced;
    size_t end = traced_name_end(text, start);
    if (traced_at(text, end) == ':' && is_letter(traced_at(text, end + 1))) {
        start = end + 1; /* env:, script: or global: */
        end = traced_name_end(text, start);
    }
    if (end == start)
        return NULL;
    *at = end + braced;
    return variable_at(builder, text, start, end);
}

/* A name that is itself computed makes the value unknown. */
static const struct expression *named_or_computed(struct builder *builder, enum language language,
                                                  struct traced inside) {
    if (traced_until(inside, 0, "$ \t,:\4") < inside.length)
        return references_computed(builder, language, inside);
    return expression_variable(builder, traced_span(inside));
}

static const struct expression *cmake_reference(struct builder *builder, struct traced text,
                                                size_t *at) {
    size_t open = traced_name_end(text, *at + 1);
    struct span kind = span_slice(traced_span(text), *at + 1, open);
    if (traced_at(text, open) != '{' || (kind.length && !span_is_among(kind, "ENV CACHE env penv")))
        return NULL;
    return named_or_computed(builder, LANGUAGE_CMAKE, take_bracketed(text, open, at));
}

static const struct expression *make_reference(struct builder *builder, struct traced text,
                                               size_t *at) {
    size_t start = *at + 1;
    if (is_one_of(traced_at(text, start), "@<^*?")) { /* file names, which hold no flags */
        *at += 2;
        return expression_text(builder, traced_slice(text, start, start + 1));
    }
    if (!is_one_of(traced_at(text, start), "({"))
        return NULL;
    struct traced inside = take_bracketed(text, start, at);
    if (span_equals(traced_span(inside), "MAKE"))
        return expression_text(builder,
                               traced_invent(builder->arena, "make", traced_offset(inside, 0)));
    if (traced_has_at(inside, 0, "strip "))
        return expression_text(
            builder, references_expand(builder, LANGUAGE_MAKE, traced_slice(inside, 6, SIZE_MAX)));
    return named_or_computed(builder, LANGUAGE_MAKE, inside);
}

static const struct expression *template_reference(struct builder *builder, enum language language,
                                                   struct traced text, size_t *at) {
    if (!traced_has_at(text, *at, "${{"))
        return NULL;
    struct traced inside = take_bracketed(text, *at + 1, at);
    return condition_read(builder, language, traced_trim(inside, "{}" WHITESPACE));
}

static const struct expression *github_reference(struct builder *builder, struct traced text,
                                                 size_t *at) {
    return template_reference(builder, LANGUAGE_GITHUB, text, at);
}

static const struct expression *azure_reference(struct builder *builder, struct traced text,
                                                size_t *at) {
    size_t start = *at + 2, end = start;
    if (traced_has_at(text, *at, "$["))
        return condition_read(builder, LANGUAGE_AZURE, take_bracketed(text, *at + 1, at));
    if (!traced_has_at(text, *at, "$("))
        return template_reference(builder, LANGUAGE_AZURE, text, at);
    while (is_name_character(traced_at(text, end)) || traced_at(text, end) == '.')
        end++;
    if (traced_at(text, end) != ')')
        return NULL;
    *at = end + 1;
    return variable_at(builder, text, start, end);
}

bool reference_read(struct builder *builder, enum language language, struct traced text, size_t *at,
                    struct draft *draft) {
    static reference_reader *const readers[] = {
        [LANGUAGE_SHELL] = shell_reference,
        [LANGUAGE_BATCH] = batch_reference,
        [LANGUAGE_POWERSHELL] = powershell_reference,
        [LANGUAGE_CMAKE] = cmake_reference,
        [LANGUAGE_MAKE] = make_reference,
        [LANGUAGE_PYTHON] = NULL,
        [LANGUAGE_GITHUB] = github_reference,
        [LANGUAGE_AZURE] = azure_reference,
    };
    size_t start = *at;
    char c = traced_at(text, start);
    if (!(language == LANGUAGE_BATCH ? c == '%' || c == '!' : c == '$') || !readers[language])
        return false;
    if (language == LANGUAGE_MAKE && traced_at(text, start + 1) == '$') {
        draft_copy(draft, text, start);
        *at += 2;
        return true;
    }
    if (!build_descend(builder))
        return false;
    const struct expression *value = readers[language](builder, text, at);
    build_ascend(builder);
    if (value)
        draft_refer(builder, draft, value, traced_offset(text, start));
    return value != NULL;
}

void copy_unquoted(struct builder *builder, struct draft *draft, struct traced text, size_t at) {
    if (traced_at(text, at) != MARK_REFERENCE) {
        draft_copy(draft, text, at);
        return;
    }
    const struct expression *value = expression_text(builder, traced_slice(text, at, at + 1));
    draft_refer(builder, draft, expression_of(builder, OPERATION_PASTE, value, NULL),
                traced_offset(text, at));
}

bool semicolon_joins_entries(struct traced word, struct traced text, size_t at) {
    /* No command is named by two digits, or a digit and a dot. */
    char next = traced_at(text, at + 1);
    return traced_at(text, at) == ';' && word.length &&
           (is_digit(next) ? is_digit(traced_at(text, at + 2)) || traced_at(text, at + 2) == '.'
                           : is_letter(next) && traced_has_at(word, 0, "-DARCHPOLICY_"));
}
