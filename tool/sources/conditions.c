#include "sources/conditions.h"

#include "sources/expansion.h"
#include "sources/formula.h"

enum { DEEPEST_SWITCH = 16, MOST_BRANCHES_AROUND = 256 };

/* A switch is a macro that is defined for some targets only, or differently for some:
 *   #if __CUDA_ARCH__ >= 800
 *   #define HAS_CP_ASYNC
 * This is what one target sees of it. */
struct switch_value {
    enum reach defined;
    struct span number; /* empty if it is not surely one */
};

static struct span number_of_definition(struct span definition) {
    struct lexeme number, more;
    bool is_number = lexeme_take(&definition, &number) && number.kind == LEXEME_NUMBER &&
                     !lexeme_take(&definition, &more);
    return is_number ? number.text : span_of("");
}

static void switch_add_site(struct condition_reader *reader, const struct macro_site *site,
                            struct switch_value *values) {
    const enum reach *reach = branch_reach(reader, site->branch);
    struct span number = number_of_definition(site->definition);
    for (size_t i = 0; i < reader->targets->count; i++) {
        /* A default under #ifndef does not replace what a guard has defined. */
        if (reach[i] > values[i].defined)
            values[i] = (struct switch_value){reach[i], number};
        else if (reach[i] == values[i].defined && !span_same(values[i].number, number))
            values[i].number.length = 0;
    }
}

/* By position in the targets; NULL if the name is no switch. */
static const struct switch_value *switch_read(struct condition_reader *reader, struct span name) {
    const struct macro *macro = table_find(&reader->macros->by_name, 0, name);
    if (!macro || macro->is_given || reader->depth == DEEPEST_SWITCH)
        return NULL;
    if (!table_mark(reader->arena, &reader->switches, 0, macro->name))
        return table_find(&reader->switches, 1, macro->name);
    size_t count = reader->targets->count;
    struct switch_value *values = arena_allocate(reader->arena, count, sizeof *values);
    reader->depth++;
    for (const struct macro_site *site = macro->sites; site; site = site->next)
        switch_add_site(reader, site, values);
    reader->depth--;
    for (size_t i = 1; i < count; i++)
        if (values[i].defined != values->defined || !span_same(values[i].number, values->number))
            return *table_place(reader->arena, &reader->switches, 1, macro->name) = values;
    return NULL;
}

/* Puts a number for each switch that the target decides. False if there is no switch. */
static bool switches_replace(struct condition_reader *reader, const struct lexemes *given,
                             size_t target, struct lexemes *replaced) {
    bool has_switch = false;
    for (size_t i = 0; reader->follows_switches && i < given->count; i++) {
        struct lexeme lexeme = replaced->items[i] = given->items[i];
        const struct switch_value *values = switch_read(reader, lexeme.text);
        has_switch |= values != NULL;
        if (!values || values[target].defined == REACH_MAYBE)
            continue;
        struct span number = values[target].defined == REACH_NO ? span_of("0")
                             : lexeme.kind == LEXEME_DEFINED    ? span_of("1")
                                                                : values[target].number;
        if (number.length)
            replaced->items[i] = (struct lexeme){LEXEME_NUMBER, number};
    }
    return has_switch;
}

/* Evaluates one choice of macro definitions for each target, and merges that into `condition`.
 * False if the lexemes are not an expression. */
static bool evaluate_choice(struct condition_reader *reader, struct arena *scratch,
                            const struct lexemes *lexemes, bool first,
                            struct condition_truths *condition) {
    struct formula formula;
    struct lexemes replaced = {arena_allocate(scratch, lexemes->count, sizeof *replaced.items),
                               lexemes->count, lexemes->count};
    bool has_switch = true;
    for (size_t i = 0; i < reader->targets->count; i++) {
        has_switch = has_switch && switches_replace(reader, lexemes, i, &replaced);
        if ((has_switch || i == 0) &&
            !formula_parse(scratch, has_switch ? &replaced : lexemes, &formula))
            return false;
        struct formula_result result =
            formula_evaluate(&formula, reader->targets->items[i], reader->toolkit);
        uint64_t *truth = &condition->truths[i];
        *truth =
            first || *truth == result.truth ? result.truth : truth_combine(*truth, result.truth);
        condition->is_number |= result.is_number;
        condition->tests_family |= result.tests_family;
        if (result.unknown.length && !condition->why)
            condition->why = text_format(reader->arena, "the value of %s is not known",
                                         text_excerpt(reader->arena, result.unknown));
    }
    return true;
}

const struct condition_truths *condition_evaluate(struct condition_reader *reader,
                                                  struct span text) {
    struct condition_truths *condition = table_find(&reader->known, 0, text);
    if (condition)
        return condition;
    size_t count = reader->targets->count;
    condition = arena_allocate(reader->arena, 1, sizeof *condition);
    condition->truths = arena_allocate(reader->arena, count, sizeof *condition->truths);
    condition->is_guard = macros_mention_target(reader->macros, text);
    bool has_more = true;
    for (size_t choice = 0; has_more && choice < MACRO_CHOICE_LIMIT; choice++) {
        struct arena scratch = {0};
        struct macro_expansion expansion =
            macros_expand(&scratch, reader->macros, text, choice, !condition->is_guard);
        has_more = expansion.has_more;
        if (expansion.why ||
            !evaluate_choice(reader, &scratch, &expansion.lexemes, choice == 0, condition)) {
            condition->why =
                text_format(reader->arena, "%s",
                            expansion.why ? expansion.why : "it is not a plain comparison");
            for (size_t i = 0; i < count; i++)
                condition->truths[i] = truth_combine(condition->truths[i], choice);
        }
        arena_free(&scratch);
    }
    if (has_more)
        condition->why = "its macros are defined in too many ways";
    /* While a switch is being read, its own name is still unknown. */
    if (!reader->depth)
        *table_place(reader->arena, &reader->known, 0, text) = condition;
    return condition;
}

const enum reach *branch_reach(struct condition_reader *reader, const struct branch *branch) {
    size_t count = reader->targets->count;
    enum reach *reach = arena_allocate(reader->arena, count, sizeof *reach);
    for (size_t i = 0; i < count; i++)
        reach[i] = REACH_YES;
    bool is_taken = true; /* or else an earlier branch of the same #if, which must fail */
    for (size_t steps = 0; branch; is_taken = branch->is_first, branch = branch->before) {
        bool gives_up = ++steps == MOST_BRANCHES_AROUND;
        const uint64_t *truths = condition_evaluate(reader, branch->condition)->truths;
        for (size_t i = 0; i < count; i++) {
            enum reach own = gives_up || truths[i] > TRUTH_YES ? REACH_MAYBE
                             : truths[i] == is_taken           ? REACH_YES
                                                               : REACH_NO;
            reach[i] = own < reach[i] ? own : reach[i];
        }
        if (gives_up)
            break;
    }
    return reach;
}
