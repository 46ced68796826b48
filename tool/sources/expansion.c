#include "sources/expansion.h"

enum { DEEPEST_MACRO = 32, MOST_EXPANSION_STEPS = 4096 };

struct expander {
    struct arena *arena;
    const struct macro_table *table;
    bool given_only;
    size_t choice;       /* read digit by digit: each macro takes one to pick its definition */
    struct table chosen; /* each macro's definition */
    const struct macro *active[DEEPEST_MACRO];
    size_t depth, steps;
    struct macro_expansion result;
};

static bool expander_take_steps(struct expander *job, size_t steps) {
    job->steps += steps;
    if (job->steps > MOST_EXPANSION_STEPS)
        job->result.why = "it is too long";
    return job->steps <= MOST_EXPANSION_STEPS;
}

static struct span chosen_definition(struct expander *job, const struct macro *macro) {
    struct span *definition = table_find(&job->chosen, 0, macro->name);
    if (!definition) {
        size_t count = macro->definitions.count, digit = job->choice % count;
        job->choice /= count;
        job->result.has_more |= digit + 1 < count;
        definition = &macro->definitions.items[digit];
        *table_place(job->arena, &job->chosen, 0, macro->name) = definition;
    }
    return *definition;
}

/* The position of `name` among the parameters, or SIZE_MAX. */
static size_t parameter_position(struct span parameters, struct span name) {
    struct span word;
    for (size_t i = 0; span_take_word(&parameters, ",\\" WHITESPACE, &word); i++)
        if (span_same(word, name))
            return i;
    return SIZE_MAX;
}

static void add_argument(struct expander *job, const struct lexemes *arguments, size_t position,
                         struct lexemes *body) {
    expander_take_steps(job, arguments->count);
    for (size_t i = 0, depth = 0, now = 0; i < arguments->count; i++) {
        depth += lexeme_is(arguments, i, "(");
        depth -= lexeme_is(arguments, i, ")");
        if (depth == 0 && lexeme_is(arguments, i, ","))
            now++;
        else if (now == position)
            *PUSH(job->arena, body) = arguments->items[i];
    }
}

static void expand_lexemes(struct expander *job, const struct lexemes *input);

/* Expands the macro whose name is at `*at`, and moves to the last lexeme that it takes. */
static bool expand_macro(struct expander *job, const struct macro *macro,
                         const struct lexemes *input, size_t *at) {
    for (size_t i = 0; i < job->depth; i++)
        if (job->active[i] == macro)
            return false;
    if (job->depth == DEEPEST_MACRO || (job->given_only && !macro->is_given))
        return false;
    struct span definition = chosen_definition(job, macro), parameters = {0};
    struct lexemes arguments = {0}, body = {0};
    if (!expander_take_steps(job, definition.length / 16))
        return false;
    if (macros_take_parameters(&definition, &parameters)) {
        size_t close = lexeme_is(input, *at + 1, "(") ? lexemes_closing(input, *at + 1) : SIZE_MAX;
        if (close >= input->count)
            return false;
        arguments = (struct lexemes){input->items + *at + 2, close - *at - 2, 0};
        *at = close;
    }
    for (struct lexeme lexeme; lexeme_take(&definition, &lexeme) && expander_take_steps(job, 1);) {
        size_t position = parameter_position(parameters, lexeme.text);
        if (lexeme.kind == LEXEME_NUMBER && !macro->is_given && !macro->is_alias)
            lexeme.kind = LEXEME_DEFAULT;
        if (position == SIZE_MAX)
            *PUSH(job->arena, &body) = lexeme;
        else
            add_argument(job, &arguments, position, &body);
    }
    job->active[job->depth++] = macro;
    expand_lexemes(job, &body);
    job->depth--;
    return true;
}

static struct lexeme expand_defined(const struct expander *job, const struct lexemes *input,
                                    size_t *at) {
    bool enclosed = lexeme_is(input, *at + 1, "(");
    size_t name = *at + 1 + enclosed;
    if (name >= input->count || (enclosed && !lexeme_is(input, name + 1, ")")))
        return (struct lexeme){LEXEME_PUNCTUATION, input->items[*at].text};
    *at = name + enclosed;
    const struct macro *macro = table_find(&job->table->by_name, 0, input->items[name].text);
    return macro && macro->is_given ? (struct lexeme){LEXEME_NUMBER, span_of("1")}
                                    : (struct lexeme){LEXEME_DEFINED, input->items[name].text};
}

/* A call of something unknown, such as __has_include(<x>), becomes one unknown name, unless the
 * target is among its arguments. */
static struct lexeme expand_call(struct expander *job, const struct lexemes *input, size_t *at) {
    struct lexeme name = input->items[*at];
    size_t close = lexemes_closing(input, *at + 1);
    if (close == input->count || !expander_take_steps(job, close - *at))
        return name;
    if (span_equals(name.text, "__CUDA_ARCH_HAS_FEATURE__") && close == *at + 3) {
        name.text = span_of(text_format(job->arena, "__CUDA_ARCH_FEAT_%s",
                                        span_copy(job->arena, input->items[*at + 2].text)));
    } else if (macros_name_target(job->table, name.text) && close > *at + 2) {
        return name;
    }
    for (size_t i = *at + 2; i < close; i++)
        if (macros_name_target(job->table, input->items[i].text))
            return name;
    *at = close;
    return name;
}

static void expand_lexemes(struct expander *job, const struct lexemes *input) {
    for (size_t at = 0; at < input->count && expander_take_steps(job, 1); at++) {
        struct lexeme lexeme = input->items[at];
        if (lexeme_is(input, at, "defined")) {
            lexeme = expand_defined(job, input, &at);
        } else if (lexeme.kind == LEXEME_NAME) {
            const struct macro *macro = table_find(&job->table->by_name, 0, lexeme.text);
            if (macro && expand_macro(job, macro, input, &at))
                continue;
            if (macro && macro->is_alias)
                job->result.why = text_format(job->arena, "%s cannot be expanded",
                                              text_excerpt(job->arena, macro->name));
            if (lexeme_is(input, at + 1, "("))
                lexeme = expand_call(job, input, &at);
        }
        *PUSH(job->arena, &job->result.lexemes) = lexeme;
    }
}

struct macro_expansion macros_expand(struct arena *arena, const struct macro_table *table,
                                     struct span text, size_t choice, bool given_only) {
    struct expander job = {
        .arena = arena, .table = table, .given_only = given_only, .choice = choice};
    struct lexemes input = {0};
    lexemes_add_text(arena, text, &input);
    expand_lexemes(&job, &input);
    return job.result;
}
