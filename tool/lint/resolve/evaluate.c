/* The values that a text with references may have. */
#include "lint/resolve/entries.h"
#include "lint/resolve/state.h"

/* Adds each of `values` that is possible under `when` on the current path. */
static void add_values(struct resolver *resolver, struct values *all, struct values values,
                       const struct constraint *when) {
    spend(resolver, values.count * sizeof(struct value));
    for (size_t i = 0; i < values.count; i++) {
        struct value value = values.items[i];
        value.when = constraint_both(&value.when, when);
        if (constraint_both(&value.when, &resolver->path).versions)
            *PUSH(resolver->arena, all) = value;
    }
}

static struct values read_variable(struct resolver *resolver, const struct statement *statement,
                                   struct span name, uint32_t offset) {
    const struct binding *binding =
        variable_binding(resolver, variable_named(resolver, name, statement->traits));
    struct values values = {0};
    if (binding) {
        struct constraint always = constraint_of(VERSIONS_ALL);
        values = values_with_room(resolver, binding->values.count);
        add_values(resolver, &values, binding->values, &always);
    } else if ((resolver->cell_is_complete && span_take_prefix(&name, "matrix.")) ||
               (resolver->frame->caller && span_take_prefix(&name, "inputs."))) {
        values = values_of_text(resolver, (struct traced){0});
    } else if (span_is_among(name, "GITHUB_WORKSPACE github.workspace CI_PROJECT_DIR "
                                   "Build.SourcesDirectory System.DefaultWorkingDirectory")) {
        values = values_of_text(resolver, traced_invent(resolver->arena, TOP_FOLDER, offset));
    } else {
        values = values_unknown(resolver, offset);
        values.items[0].unset = true;
    }
    return values;
}

static struct values with_fallback(struct resolver *resolver, struct values given,
                                   const struct statement *fallback) {
    struct values values = {0};
    for (size_t i = 0; i < given.count && values.count <= VALUE_COUNT_LIMIT; i++) {
        struct value value = given.items[i];
        bool is_known = value.text.length && !span_equals(traced_span(value.text), "\1");
        if (is_known) {
            if (resolver->frame->caller)
                mark_overridden(resolver, fallback);
            resolver->frame->unit->gets_list |=
                fallback->traits & TRAIT_CMAKE && name_as_list(fallback->name).is_request;
        }
        /* A caller may have given a value that is not known. */
        if (is_known || (value.text.length && !value.unset && value.statement &&
                         units_at(resolver->units, value.statement->offset) !=
                             units_at(resolver->units, fallback->offset))) {
            *PUSH(resolver->arena, &values) = value;
            continue;
        }
        struct values defaults = evaluate_text(resolver, fallback, fallback->value);
        for (size_t j = 0; j < defaults.count; j++)
            defaults.items[j].statement = fallback;
        add_values(resolver, &values, defaults, &value.when);
    }
    return values;
}

static struct traced replaced(struct arena *arena, struct traced text, struct span old,
                              struct traced replacement) {
    struct draft result = {.arena = arena};
    for (size_t at = 0; at < text.length && result.length <= VALUE_LENGTH_LIMIT;) {
        if (!old.length || !span_same(span_slice(traced_span(text), at, at + old.length), old)) {
            draft_copy(&result, text, at++);
            continue;
        }
        for (size_t i = 0; i < replacement.length; i++)
            draft_put(&result, replacement.data[i], text.origins[at]);
        at += old.length;
    }
    return draft_traced(&result);
}

/* Marks each `;` outside quotes, at which the shell will end the command. */
static struct traced pasted(struct arena *arena, struct traced text, uint32_t offset) {
    struct draft result = {.arena = arena};
    char quote = '\0';
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c == ';' && !quote && (at == 0 || text.data[at - 1] != '\\')) {
            uint32_t place = offset == UINT32_MAX ? text.origins[at].offset : offset;
            draft_put(&result, MARK_BARE_SEMICOLON, (struct origin){place, text.origins[at].link});
            continue;
        }
        quote = quote_after(quote, c);
        draft_copy(&result, text, at);
    }
    return draft_traced(&result);
}

static struct traced transformed(struct resolver *resolver, const struct expression *expression,
                                 struct traced text, uint32_t offset) {
    if (!spend(resolver, text.length * (1 + expression->text.length + expression->source.length)))
        return text;
    switch (expression->operation) {
    case OPERATION_REPLACE:
        return replaced(resolver->arena, text, expression->source, expression->text);
    case OPERATION_MAJOR:
        return traced_slice(text, 0, traced_until(traced_slice(text, 0, 2), 0, "."));
    default:
        /* A bare `;` is reported where it is written, or else at the variable that brings it. */
        return pasted(resolver->arena, text,
                      expression->left->operation == OPERATION_TEXT ? UINT32_MAX : offset);
    }
}

/* GitHub's `test && 'a' || 'b'`, and `input || 'default'`. */
static struct values choose(struct resolver *resolver, const struct statement *statement,
                            const struct expression *expression, uint32_t offset) {
    struct outcomes outcomes = decide(resolver, statement, expression->left);
    const struct expression *left = expression->left;
    bool is_and = expression->operation == OPERATION_AND;
    struct values values = {0};
    if (!is_and)
        add_values(resolver, &values,
                   evaluate(resolver, statement,
                            left->operation == OPERATION_AND ? left->right : left, offset),
                   &outcomes.if_true);
    add_values(resolver, &values, evaluate(resolver, statement, expression->right, offset),
               is_and ? &outcomes.if_true : &outcomes.if_false);
    if (is_and)
        add_values(resolver, &values, values_of_text(resolver, (struct traced){0}),
                   &outcomes.if_false);
    return values;
}

static struct values edit_list(struct resolver *resolver, const struct statement *statement,
                               const struct expression *edit, uint32_t offset) {
    struct values lists = evaluate(resolver, statement, edit->left, offset), result = {0};
    struct values operands = evaluate(resolver, statement, edit->right, offset);
    for (size_t i = 0; i < operands.count && result.count <= VALUE_COUNT_LIMIT; i++) {
        size_t first = result.count;
        struct traced operand = operands.items[i].text;
        add_values(resolver, &result, lists, &operands.items[i].when);
        for (; first < result.count; first++) {
            struct value *value = &result.items[first];
            if (value->unset && edit->edit != EDIT_INSERT)
                continue;
            if (spend(resolver, (value->text.length + 1) * (operand.length + 32)))
                value->text = entries_edit(resolver->arena, edit, value->text, operand,
                                           statement->traits & TRAIT_CMAKE ? ";" : BREAK);
            if (value->text.length > VALUE_LENGTH_LIMIT)
                value->text = traced_unknown(resolver->arena, offset);
            value->unset = false;
        }
    }
    return result;
}

/* Whether something that is computed reads the toolkit. */
static bool reads_toolkit(struct resolver *resolver, const struct expression *expression,
                          size_t depth) {
    if (!expression || depth == 8 || !spend(resolver, 1 + expression->text.length))
        return false;
    if (expression->operation == OPERATION_VARIABLE)
        return variable_named(resolver, expression->source, 0)->as_toolkit.part != VERSION_NONE;
    struct traced text = expression->text;
    for (size_t at = 0; (at = traced_until(text, at, "\4")) < text.length; at++)
        if (reads_toolkit(resolver, reference_at(resolver->program, text, at), depth + 1))
            return true;
    return has_word(span_slice(expression->source, 0, 256), WORDS("nvcc")) ||
           reads_toolkit(resolver, expression->left, depth + 1);
}

static struct values evaluate_operation(struct resolver *resolver,
                                        const struct statement *statement,
                                        const struct expression *expression, uint32_t offset) {
    struct values values = {0};
    switch (expression->operation) {
    case OPERATION_TEXT:
        return evaluate_text(resolver, statement, expression->text);
    case OPERATION_VARIABLE:
        return read_variable(resolver, statement, expression->source, offset);
    case OPERATION_FALLBACK:
        return with_fallback(resolver, evaluate(resolver, statement, expression->left, offset),
                             expression->fallback);
    case OPERATION_REPLACE:
    case OPERATION_MAJOR:
    case OPERATION_PASTE:
        values = evaluate(resolver, statement, expression->left, offset);
        for (size_t i = 0; i < values.count; i++)
            values.items[i].text = transformed(resolver, expression, values.items[i].text, offset);
        return values;
    case OPERATION_AND:
    case OPERATION_OR:
        return choose(resolver, statement, expression, offset);
    case OPERATION_CHOICE: {
        struct outcomes outcomes = decide(resolver, statement, expression->left);
        add_values(resolver, &values, evaluate(resolver, statement, expression->right, offset),
                   &outcomes.if_true);
        add_values(resolver, &values, evaluate_text(resolver, statement, expression->text),
                   &outcomes.if_false);
        return values;
    }
    case OPERATION_LIST:
        return edit_list(resolver, statement, expression, offset);
    case OPERATION_UNKNOWN:
        values = values_unknown(resolver, offset);
        values.items[0].from_toolkit = reads_toolkit(resolver, expression, 0);
        return values;
    default:
        break;
    }
    struct outcomes outcomes = decide(resolver, statement, expression);
    if (outcomes.if_true.versions && outcomes.if_false.versions) {
        values = values_unknown(resolver, offset);
        values.items[0].from_toolkit = outcomes.if_true.versions != outcomes.if_false.versions ||
                                       outcomes.if_true.doubts & DOUBT_TOOLKIT;
        return values;
    }
    const char *truth = outcomes.if_true.versions ? "true" : "false";
    return values_of_text(resolver, traced_invent(resolver->arena, truth, offset));
}

struct values evaluate(struct resolver *resolver, const struct statement *statement,
                       const struct expression *expression, uint32_t offset) {
    struct values values = {0};
    if (spend(resolver, sizeof(struct value)) && resolver->calls < NESTING_LIMIT) {
        resolver->calls++;
        values = evaluate_operation(resolver, statement, expression, offset);
        resolver->calls--;
    }
    return values.count && values.count <= VALUE_COUNT_LIMIT ? values
                                                             : values_unknown(resolver, offset);
}

/* One possible value of the part of a text that has been evaluated so far. */
struct partial {
    struct constraint when;
    struct draft text;
};

struct partials {
    struct partial *items;
    size_t count, capacity;
};

static void add_to_partial(struct resolver *resolver, struct partial *partial, struct traced text) {
    if (partial->text.length + text.length <= VALUE_LENGTH_LIMIT &&
        spend(resolver, text.length * sizeof(struct origin)))
        draft_add(&partial->text, text);
    else if (traced_at(draft_traced(&partial->text), partial->text.length - 1) != MARK_UNKNOWN)
        draft_mark(&partial->text, MARK_UNKNOWN);
}

static struct partials continued(struct resolver *resolver, struct partials starts,
                                 struct values ends, uint32_t offset) {
    struct partials result = {0};
    if (starts.count * ends.count > (size_t)VALUE_COUNT_LIMIT * 8)
        ends = values_unknown(resolver, offset);
    if (starts.count == 1 && ends.count == 1)
        result = (struct partials){starts.items, 0, 1};
    for (size_t i = 0; i < starts.count; i++) {
        for (size_t j = 0; j < ends.count; j++) {
            struct partial next = {constraint_both(&starts.items[i].when, &ends.items[j].when),
                                   starts.items[i].text};
            if (!next.when.versions)
                continue;
            if (j + 1 < ends.count) { /* the last one may keep the draft */
                next.text = (struct draft){.arena = resolver->arena};
                add_to_partial(resolver, &next, draft_traced(&starts.items[i].text));
            }
            add_to_partial(resolver, &next, ends.items[j].text);
            *PUSH(resolver->arena, &result) = next;
        }
    }
    spend(resolver, result.count * sizeof(struct partial));
    return result;
}

/* Whether the values differ in nothing that bears on a list, so that one can stand for all. */
static bool are_alike(struct values values) {
    for (size_t i = 0; i < values.count; i++)
        if (span_has_digit(traced_span(values.items[i].text)) ||
            span_contains_any(traced_span(values.items[i].text), "native \1"))
            return false;
    return true;
}

struct values evaluate_text(struct resolver *resolver, const struct statement *statement,
                            struct traced text) {
    if (text.length == 1 && text.data[0] == MARK_REFERENCE)
        return evaluate(resolver, statement, reference_at(resolver->program, text, 0),
                        text.origins[0].offset);
    struct partial first = {constraint_of(VERSIONS_ALL), {.arena = resolver->arena}};
    struct partials partials = {&first, 1, 1};
    for (size_t at = 0; at < text.length && partials.count <= VALUE_COUNT_LIMIT;) {
        size_t end = traced_until(text, at, "\4");
        for (size_t i = 0; i < partials.count; i++) {
            struct draft *draft = &partials.items[i].text;
            size_t start = draft->length;
            add_to_partial(resolver, &partials.items[i], traced_slice(text, at, end));
            while (start < draft->length)
                draft->origins[start++].link = statement->index;
        }
        if (end < text.length) {
            uint32_t offset = text.origins[end].offset;
            struct values values =
                evaluate(resolver, statement, reference_at(resolver->program, text, end), offset);
            if (values.count > 1 && statement->traits & TRAIT_COMMAND && are_alike(values))
                values = values_of_text(resolver, values.items[0].text);
            partials = continued(resolver, partials, values, offset);
        }
        at = end + 1;
    }
    if (!partials.count || partials.count > VALUE_COUNT_LIMIT)
        return values_unknown(resolver, statement->offset);
    struct values values = values_with_room(resolver, partials.count);
    for (size_t i = 0; i < partials.count; i++)
        *PUSH(resolver->arena, &values) =
            (struct value){partials.items[i].when, .text = draft_traced(&partials.items[i].text)};
    return values;
}
