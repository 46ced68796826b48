/* Conditions. One that asks for the toolkit's version splits the toolkits; one whose operands are
 * known is true or false; any other becomes an assumption, so that both arms are looked at. */
#include "base/wildcard.h"
#include "lint/resolve/compare.h"
#include "lint/resolve/state.h"
#include "model/hardware/toolkit.h"

static struct outcomes outcomes_of(version_set if_true, version_set if_false) {
    return (struct outcomes){constraint_of(if_true), constraint_of(if_false)};
}

static struct outcomes negated(struct outcomes outcomes) {
    return (struct outcomes){outcomes.if_false, outcomes.if_true};
}

static struct outcomes assumed(uint32_t subject, uint32_t value, doubt_set doubts) {
    return (struct outcomes){
        constraint_assuming((struct assumption){subject, value, true}, doubts),
        constraint_assuming((struct assumption){subject, value, false}, doubts)};
}

static struct span lowered(struct arena *arena, struct span text) {
    char *copy = span_copy(arena, text);
    for (size_t i = 0; i < text.length; i++)
        copy[i] = to_lower(copy[i]);
    return (struct span){copy, text.length};
}

/* A number that only the same name and serial get. */
static uint32_t symbol_of(struct resolver *resolver, struct span name, uint32_t serial) {
    uint32_t *symbol =
        table_item(resolver->arena, &resolver->symbols, serial, name, sizeof *symbol);
    return *symbol ? *symbol : (*symbol = ++resolver->serial);
}

static doubt_set doubts_of(const struct constraint *when) {
    return when->doubts | (when->versions && when->versions != VERSIONS_ALL ? DOUBT_TOOLKIT : 0);
}

/* `a && b`. Where no one constraint can say "not both", that becomes a new assumption. */
static struct outcomes both_of(struct resolver *resolver, struct outcomes a, struct outcomes b) {
    struct outcomes both = {constraint_both(&a.if_true, &b.if_true), a.if_false};
    if (!a.if_false.versions) {
        both.if_false = b.if_false;
    } else if (!both.if_true.versions) {
        both.if_false = constraint_of(VERSIONS_ALL);
    } else if (constraint_is_plain(&a.if_false) && constraint_is_plain(&b.if_false)) {
        both.if_false = constraint_of(a.if_false.versions | b.if_false.versions);
    } else if (b.if_false.versions) {
        doubt_set doubts = doubts_of(&a.if_false) | doubts_of(&b.if_false);
        struct outcomes whole = assumed(++resolver->serial, 0, doubts);
        whole.if_true.doubts = 0;
        both = (struct outcomes){constraint_both(&both.if_true, &whole.if_true), whole.if_false};
    }
    return both;
}

/* A default holds only if a caller ran its file, with arguments that are all known. */
static bool may_be_replaced(const struct resolver *resolver, const struct statement *statement) {
    return statement && statement->traits & TRAIT_DEFAULT &&
           (resolver->frame->is_partial || !(statement->traits & TRAIT_DECLARED) ||
            units_at(resolver->units, statement->offset) == resolver->root);
}

/* Whether the value is the same in every run: no input, and no default that one may replace. */
static bool is_fixed(const struct resolver *resolver, const struct value *value) {
    if (may_be_replaced(resolver, value->statement))
        return false;
    for (size_t i = 0; i < value->text.length; i++)
        if (value->text.data[i] == MARK_UNKNOWN ||
            may_be_replaced(resolver, writer_of(resolver->program, value->text, i)))
            return false;
    return true;
}

/* Only a matrix keeps the type of a value. An environment variable is always a text. */
static bool is_number(const struct value *value) {
    return value->statement && value->statement->traits & TRAIT_MATRIX &&
           value->statement->traits & TRAIT_NUMBER;
}

static bool decide_by_values(struct resolver *resolver, struct test test, const struct values *left,
                             struct span right, struct outcomes *outcomes) {
    version_set sides[2] = {0, 0};
    bool plain = true;
    for (size_t i = 0; i < left->count; i++) {
        const struct value *value = &left->items[i];
        bool holds;
        struct test own = test;
        if (test.comparing == COMPARING_TEXTS_ANY_CASE && test.operation != OPERATION_MATCHES &&
            is_number(value))
            own.comparing = COMPARING_NUMBERS;
        if (!spend(resolver, value->text.length * (right.length + 1)) ||
            !is_fixed(resolver, value) ||
            !test_values(own, traced_span(value->text), right, &holds))
            return false;
        sides[holds] |= value->when.versions;
        plain &= constraint_is_plain(&value->when);
    }
    if (!sides[true] || !sides[false])
        *outcomes = outcomes_of(sides[true] ? VERSIONS_ALL : 0, sides[false] ? VERSIONS_ALL : 0);
    else
        *outcomes = outcomes_of(sides[true], sides[false]);
    return plain || !sides[true] || !sides[false];
}

static bool version_matches(struct arena *arena, int version, enum version_part part,
                            struct span pattern) {
    int major = version / 100, minor = version % 100;
    if (part != VERSION_WHOLE)
        return wildcard_matches(
            WILDCARDS_SHELL, pattern,
            span_of(text_format(arena, "%d", part == VERSION_MAJOR ? major : minor)));
    const char *dotted = text_format(arena, "%d.%d", major, minor);
    const char *spellings[] = {
        dotted, text_format(arena, "%s.0", dotted), text_format(arena, "cuda%s", dotted),
        text_format(arena, "cu%d%d", major, minor), text_format(arena, "%d%d", major, minor)};
    /* `*12*` asks for CUDA 12, and not for 11.2 spelled 112. */
    struct span digits = span_trim(pattern, "*");
    size_t count = digits.length == 2 && is_digit(digits.data[0]) ? 3 : COUNT_OF(spellings);
    for (size_t i = 0; i < count; i++)
        if (wildcard_matches(WILDCARDS_SHELL, pattern, span_of(spellings[i])))
            return true;
    return false;
}

/* Tries the test on each toolkit of the table. */
static bool decide_by_rows(struct resolver *resolver, enum operation operation,
                           enum version_part part, struct span right, struct outcomes *outcomes) {
    version_set if_true = 0, if_false = 0;
    size_t rows = toolkit_count();
    bool holds = false;
    for (size_t row = 0; row < rows && spend(resolver, 200 + right.length * 8); row++) {
        int version = toolkit_version_at(row);
        if (operation == OPERATION_MATCHES)
            holds = version_matches(resolver->arena, version, part, right);
        else if (!test_values((struct test){.operation = operation},
                              span_of(text_format(resolver->arena, "%d", version % 100)), right,
                              &holds))
            return false;
        *(holds ? &if_true : &if_false) |= versions_of_row(row);
    }
    version_set outside = ~(if_true | if_false);
    *outcomes = outcomes_of(if_true | (part == VERSION_MINOR ? outside : 0), if_false | outside);
    return if_true != 0;
}

static bool decide_by_version(struct resolver *resolver, enum operation operation,
                              struct toolkit_name name, struct span right,
                              struct outcomes *outcomes) {
    struct version_range range;
    if (operation == OPERATION_MATCHES || name.part == VERSION_MINOR)
        return decide_by_rows(resolver, operation, name.part, right, outcomes);
    if (!version_range_parse(right, &range))
        return false;
    if (operation == OPERATION_EQUAL) {
        *outcomes = outcomes_of(versions_between(range.low, range.high),
                                versions_between(0, range.low - 1) |
                                    versions_between(range.high + 1, INT_MAX));
        return outcomes->if_true.versions != 0;
    }
    int boundary = operation == OPERATION_LESS || name.has_patch ? range.low : range.high + 1;
    *outcomes = outcomes_of(versions_between(0, boundary - 1), versions_between(boundary, INT_MAX));
    if (boundary == range.high)
        outcomes->if_false.at_least = boundary;
    if (operation == OPERATION_GREATER)
        *outcomes = negated(*outcomes);
    return true;
}

/* The variable that an operand is made from, or NULL. */
static struct variable *subject_of(struct resolver *resolver, const struct statement *statement,
                                   const struct expression *operand) {
    while (operand->operation > OPERATION_VARIABLE && operand->operation <= OPERATION_PASTE &&
           operand->operation != OPERATION_LIST)
        operand = operand->left;
    return operand->operation == OPERATION_VARIABLE
               ? variable_named(resolver, operand->source, statement->traits)
               : NULL;
}

static doubt_set doubts_about(struct resolver *resolver, const struct statement *statement,
                              struct variable *subject, const struct values *values,
                              struct span words) {
    /* In a loop, a test most often keeps the entries that the toolkit can build. */
    if (resolver->loops || words_suggest_toolkit(words))
        return DOUBT_TOOLKIT | (resolver->loops && resolver->picks_entries ? DOUBT_FILTER : 0);
    bool is_bound = subject && variable_binding(resolver, subject);
    /* Any other variable that the file does not set may come from an earlier step or script. */
    bool is_chosen =
        is_bound &&
        (subject->as_list.kind >= NAME_OWN || !values->items[0].statement ||
         units_at(resolver->units, values->items[0].statement->offset) == resolver->root);
    bool is_input =
        is_chosen ||
        (subject && (clue_in(CLUE_CALLERS_CHOICE, subject->name) ||
                     (subject->as_list.kind >= NAME_OWN && !resolver->frame->is_partial)));
    bool is_switch = subject && statement->traits & TRAIT_CODE &&
                     name_is_cuda_switch(subject->name) && subject->as_list.kind < NAME_OWN;
    bool is_unrelated =
        subject ? !clue_in(CLUE_AGE, subject->name) && !has_word(subject->name, WORDS("outputs."))
                : clue_in(CLUE_ASKS_SYSTEM, words) || span_take_prefix(&words, "-f ") ||
                      span_take_prefix(&words, "-d ");
    doubt_set doubts = is_input || is_switch ? 0 : is_unrelated ? DOUBT_CONDITION : DOUBT_COMPUTED;
    for (size_t i = 0; i < values->count; i++) {
        const struct value *value = &values->items[i];
        doubts |= value->from_toolkit ? DOUBT_TOOLKIT : doubts_of(&value->when);
        if (traced_has_mark(value->text, MARK_UNKNOWN) && (!value->unset || is_bound) &&
            !is_switch && (subject || !is_unrelated))
            doubts |= DOUBT_COMPUTED;
    }
    return doubts;
}

/* Whether a caller gave this list. Then `if(LIST)` is true, even if its entries are unknown. */
static bool is_given_list(const struct variable *subject, const struct binding *binding) {
    if (!binding || !(binding->traits & TRAIT_GIVEN) || subject->as_list.kind < NAME_OWN)
        return false;
    for (size_t i = 0; i < binding->values.count; i++)
        if (!binding->values.items[i].text.length ||
            span_is_among(traced_span(binding->values.items[i].text), "OFF"))
            return false;
    return true;
}

static struct outcomes decide_test(struct resolver *resolver, const struct statement *statement,
                                   const struct expression *test) {
    bool is_comparison = test->operation >= OPERATION_EQUAL;
    enum operation operation = test->operation;
    const struct expression *left = operation >= OPERATION_FILLED ? test->left : test;
    const struct expression *right = is_comparison ? test->right : NULL;
    if (right && operation != OPERATION_MATCHES && left->operation == OPERATION_TEXT &&
        right->operation != OPERATION_TEXT) {
        right = test->left;
        left = test->right;
        if (operation != OPERATION_EQUAL)
            operation = operation == OPERATION_LESS ? OPERATION_GREATER : OPERATION_LESS;
    }
    struct values values = evaluate(resolver, statement, left, 0);
    struct variable *subject = subject_of(resolver, statement, left);
    struct values others = right ? evaluate(resolver, statement, right, 0) : values;
    bool has_other = right && others.count == 1 && is_fixed(resolver, &others.items[0]);
    struct span other = has_other ? traced_span(others.items[0].text) : span_of("");

    const struct binding *binding = subject ? variable_binding(resolver, subject) : NULL;
    resolver->frame->unit->gets_list |= is_given_list(subject, binding);

    struct outcomes outcomes;
    if (has_other == is_comparison &&
        decide_by_values(resolver, (struct test){operation, test->comparing, test->is_negated},
                         &values, other, &outcomes))
        return outcomes;
    if (has_other && subject && subject->as_toolkit.part &&
        decide_by_version(resolver, operation, subject->as_toolkit, other, &outcomes))
        return outcomes;

    if (is_given_list(subject, binding) &&
        (!is_comparison || (operation == OPERATION_EQUAL && has_other && !other.length)))
        return is_comparison ? outcomes_of(0, VERSIONS_ALL) : outcomes_of(VERSIONS_ALL, 0);

    /* `if(CUDA_VERSION)` does not ask which version it is. */
    struct span words = is_comparison || !subject ? test->source : span_of("");
    doubt_set doubts = doubts_about(resolver, statement, subject, &values, words);
    /* A switch such as HAVE_CUDA13 asks about the toolkit. */
    if (subject && !binding && !is_comparison && !subject->as_toolkit.part &&
        words_suggest_toolkit(subject->name) && !span_contains(subject->name, "."))
        doubts |= DOUBT_TOOLKIT;
    if (right && !has_other)
        doubts |= doubts_about(resolver, statement, subject_of(resolver, statement, right), &others,
                               words);
    /* The same test may come out differently in each iteration of a loop. */
    uint32_t serial = binding ? binding->serial : subject ? 0 : resolver->iteration;
    if (subject && has_other && operation == OPERATION_EQUAL)
        return assumed(
            symbol_of(resolver, subject->name, serial),
            symbol_of(resolver,
                      test->comparing == COMPARING_TEXTS ? other : lowered(resolver->arena, other),
                      0),
            doubts);
    if (subject && !is_comparison) {
        outcomes = assumed(symbol_of(resolver, subject->name, ~serial), 0, doubts);
        /* No caller has set it, as far as is known. */
        if (!binding && resolver->frame->caller && subject->as_list.kind >= NAME_OWN)
            outcomes.if_true.doubts |= DOUBT_CONDITION;
        return outcomes;
    }
    return assumed(test->source.length ? symbol_of(resolver, test->source, serial)
                                       : ++resolver->serial,
                   operation, doubts);
}

struct outcomes decide(struct resolver *resolver, const struct statement *statement,
                       const struct expression *condition) {
    if (!spend(resolver, 64 + condition->source.length))
        return assumed(++resolver->serial, 0, DOUBT_TOOLKIT);
    switch (condition->operation) {
    case OPERATION_NOT:
        return negated(decide(resolver, statement, condition->left));
    case OPERATION_AND: {
        struct outcomes left = decide(resolver, statement, condition->left);
        return both_of(resolver, left, decide(resolver, statement, condition->right));
    }
    case OPERATION_OR: {
        struct outcomes left = negated(decide(resolver, statement, condition->left));
        return negated(
            both_of(resolver, left, negated(decide(resolver, statement, condition->right))));
    }
    default:
        return decide_test(resolver, statement, condition);
    }
}
