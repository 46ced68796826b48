/* Makefiles. */
#include "base/table.h"
#include "lint/read/readers.h"

/* The next line with its continuations. A recipe keeps them, for the shell. */
static struct traced take_line(struct traced text, size_t *at) {
    size_t start = *at, end = traced_until(text, start, "\n");
    while (end > start && end < text.length && text.data[end - 1] == '\\')
        end = traced_until(text, end + 1, "\n");
    *at = end + 1;
    return traced_slice(text, start, end);
}

static struct traced without_comment(struct arena *arena, struct traced line) {
    struct draft plain = {.arena = arena};
    for (size_t at = 0; at < line.length && line.data[at] != '#'; at++) {
        if (traced_has_at(line, at, "\\\n"))
            draft_put(&plain, ' ', line.origins[at++]);
        else
            draft_copy(&plain, line, at);
    }
    return traced_trim(draft_traced(&plain), BLANKS);
}

/* The first character of `set` outside any $(...). */
static size_t until_outside(struct traced text, const char *set) {
    size_t at = 0;
    for (; at < text.length && !is_one_of(text.data[at], set); at++)
        if (is_one_of(text.data[at], "({"))
            at = traced_closing(text, at);
    return at < text.length ? at : text.length;
}

/* Make cannot compare numbers, so people ask the shell and compare what it prints. */
static const struct expression *shell_test(struct builder *builder, struct traced call,
                                           struct span expected) {
    static const struct {
        const char *ending, *when_true;
    } forms[] = {{"; echo $$?", "0"}, {"&& echo ", NULL}, {")", "1"}};
    struct traced command = traced_slice(call, span_of("$(shell ").length, SIZE_MAX);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        size_t end = i < 2 ? traced_find(command, 0, forms[i].ending) : command.length - 1;
        if (end >= command.length || (i == 2 && !traced_has_at(command, 0, "expr ")))
            continue;
        size_t word = end + span_of(forms[i].ending).length;
        struct span when_true = forms[i].when_true ? span_of(forms[i].when_true)
                                                   : span_slice(traced_span(command), word,
                                                                traced_name_end(command, word));
        const struct expression *test =
            condition_read(builder, LANGUAGE_MAKE, traced_slice(command, 0, end));
        return span_same(when_true, expected) ? test
                                              : expression_of(builder, OPERATION_NOT, test, NULL);
    }
    return expression_unknown(builder, traced_span(call));
}

static const struct expression *equality(struct builder *builder, struct traced operands) {
    if (traced_at(operands, 0) != '(')
        return expression_unknown(builder, traced_span(operands));
    struct traced inside = traced_slice(operands, 1, traced_closing(operands, 0));
    size_t comma = until_outside(inside, ",");
    struct traced left = traced_unquote(traced_slice(inside, 0, comma));
    struct traced right = traced_unquote(traced_slice(inside, comma + 1, SIZE_MAX));
    if (traced_has_at(left, 0, "$(shell "))
        return shell_test(builder, left, traced_span(right));
    if (traced_has_at(right, 0, "$(shell "))
        return shell_test(builder, right, traced_span(left));
    struct expression *test =
        expression_of(builder, OPERATION_EQUAL,
                      expression_text(builder, references_expand(builder, LANGUAGE_MAKE, left)),
                      expression_text(builder, references_expand(builder, LANGUAGE_MAKE, right)));
    test->comparing = COMPARING_TEXTS;
    test->source = traced_span(inside);
    return test;
}

/* NULL if the line is no condition. */
static const struct expression *take_condition(struct builder *builder, struct traced line) {
    bool negated = traced_has_at(line, 0, "ifn");
    const struct expression *test = NULL;
    if (take_first_word(&line, "ifeq ifneq"))
        test = equality(builder, line);
    else if (take_first_word(&line, "ifdef ifndef"))
        test = expression_of(builder, OPERATION_FILLED,
                             expression_variable(builder, traced_span(line)), NULL);
    return test && negated ? expression_of(builder, OPERATION_NOT, test, NULL) : test;
}

/* The file is read three times, as Make would use it. */
enum pass {
    PASS_ASSIGN,
    PASS_DEFERRED, /* a variable with `=` sees what is assigned further down */
    PASS_RECIPES,
};

struct makefile {
    struct builder *builder;
    enum pass pass;
    struct table deferred;   /* by name */
    const struct part *rule; /* that the recipes belong to */
    bool has_default_goal;
};

static bool takes_effect(struct makefile *file, struct traced name, char kind,
                         struct traced value) {
    if (file->pass != PASS_DEFERRED)
        return file->pass == PASS_ASSIGN;
    if (table_find(&file->deferred, 0, traced_span(name)))
        return true;
    if (is_one_of(kind, ":?+!") || !traced_has_mark(value, '$'))
        return false;
    return table_mark(file->builder->arena, &file->deferred, 0, traced_span(name));
}

static void read_pair(struct makefile *file, struct traced line) {
    struct builder *builder = file->builder;
    size_t sign = until_outside(line, "=");
    char kind = traced_at(line, sign - 1);
    struct traced name = traced_trim(traced_slice(line, 0, sign), BLANKS ":?+!");
    struct traced value = traced_trim(traced_slice(line, sign + 1, SIZE_MAX), BLANKS);
    if (!takes_effect(file, name, kind, value))
        return;
    value = references_expand(builder, LANGUAGE_MAKE, value);
    size_t colon = until_outside(name, ":");
    if (colon < name.length) /* for one target only */
        build_use(builder, span_trim(span_slice(traced_span(name), colon + 1, SIZE_MAX), BLANKS),
                  value, TRAIT_MENTION);
    else if (kind == '+')
        build_append(builder, name, ' ', value);
    else if (kind == '?')
        build_default(builder, name, value, 0);
    else if (kind == '!')
        build_forget(builder, name);
    else
        build_assign(builder, name, value, TRAIT_DECLARED);
}

static void read_assignment(struct makefile *file, struct traced line) {
    struct builder *builder = file->builder;
    unsigned traits = builder->traits;
    for (bool exports;
         (exports = take_first_word(&line, "export")) || take_first_word(&line, "override");)
        builder->traits |= exports ? TRAIT_EXPORTED : TRAIT_OVERRIDE;
    read_pair(file, line);
    builder->traits = traits;
}

/* `make goal` runs the rules of that name, and those that they need. */
static void read_rule(struct makefile *file, struct traced line) {
    struct builder *builder = file->builder;
    size_t colon = until_outside(line, ":");
    struct span names = span_slice(traced_span(line), 0, colon), first = names;
    struct span needs =
        span_trim(span_slice(traced_span(line), colon, traced_until(line, colon, ";")), ":");
    /* A pattern may match anything. */
    file->rule = part_of(builder, span_contains_any(names, "% $") ? span_of("") : names, needs);
    build_scope(builder, STATEMENT_JOB)->part = file->rule;
    build_end(builder);
    if (file->has_default_goal || !span_take_word(&names, BLANKS, &first) ||
        is_one_of(first.data[0], ".%"))
        return;
    file->has_default_goal = true;
    build_scope(builder, STATEMENT_JOB)->part = part_of(builder, span_of(DEFAULT_PART), first);
    build_end(builder);
}

static void read_includes(struct builder *builder, struct traced line) {
    line = references_expand(builder, LANGUAGE_MAKE, line);
    for (struct span rest = traced_span(line), path; span_take_word(&rest, BLANKS, &path);)
        build_call(builder, CALL_SOURCE, traced_of_part(line, path));
}

/* Each line of a recipe has a shell of its own. */
static void read_recipe(struct builder *builder, const struct part *rule, struct traced line) {
    struct bookmark bookmark = build_enter(builder, 0);
    build_scope(builder, STATEMENT_JOB)->part = rule;
    read_shell(builder, references_expand(builder, LANGUAGE_MAKE, traced_trim(line, BLANKS "@-+")));
    build_leave(builder, bookmark);
}

/* False if the line is no part of a conditional. */
static bool read_conditional(struct builder *builder, struct traced line) {
    bool is_else = take_first_word(&line, "else");
    const struct expression *test = take_condition(builder, line);
    if (test)
        (is_else ? build_else_if : build_if)(builder, test);
    else if (is_else)
        build_else(builder);
    else if (take_first_word(&line, "endif"))
        build_end(builder);
    else
        return false;
    return true;
}

static void read_pass(struct makefile *file, struct traced text) {
    struct builder *builder = file->builder;
    bool in_rule = false, in_define = false;
    struct bookmark bookmark = build_enter(builder, 0);
    for (size_t at = 0; at < text.length && !builder->incomplete;) {
        struct traced whole = take_line(text, &at);
        if (in_rule && traced_at(whole, 0) == '\t') {
            if (file->pass == PASS_RECIPES)
                read_recipe(builder, file->rule, whole);
            continue;
        }
        struct traced line = without_comment(builder->arena, whole);
        if (in_define || take_first_word(&line, "define")) {
            in_rule = false;
            in_define = !take_first_word(&line, "endef");
            if (file->pass == PASS_ASSIGN && in_define)
                build_use(builder, span_of(""), references_expand(builder, LANGUAGE_MAKE, line),
                          TRAIT_MENTION);
        } else if (line.length && !read_conditional(builder, line)) {
            bool assigns = until_outside(line, "=") < line.length;
            in_rule = !assigns && until_outside(line, ":") < line.length;
            if (assigns)
                read_assignment(file, line);
            else if (in_rule && file->pass == PASS_RECIPES)
                read_rule(file, line);
            else if (file->pass == PASS_ASSIGN &&
                     take_first_word(&line, "include -include sinclude"))
                read_includes(builder, line);
            else if (traced_has_at(line, 0, "$(error"))
                build_stop(builder);
        }
    }
    build_leave(builder, bookmark);
}

void read_make(struct builder *builder, struct traced text) {
    for (struct makefile file = {.builder = builder}; file.pass <= PASS_RECIPES; file.pass++)
        read_pass(&file, text);
}
