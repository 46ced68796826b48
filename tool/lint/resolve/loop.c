/* A loop over targets or toolkits runs once for each. Any other runs once, with its variable
 * unknown. */
#include "lint/resolve/entries.h"
#include "lint/resolve/state.h"

enum { ITERATION_LIMIT = 48, LOOP_DEPTH_LIMIT = 2 };

static struct entries entries_of(struct resolver *resolver, const struct statement *loop,
                                 const struct value *value) {
    spend(resolver, value->text.length * 8);
    return entries_split(resolver->arena, value->text, loop->traits & TRAIT_CMAKE ? ";" : BREAK);
}

static bool is_worth_iterating(struct resolver *resolver, const struct statement *loop,
                               const struct values *values) {
    bool has_known = false;
    for (size_t i = 0; i < values->count; i++) {
        struct entries entries = entries_of(resolver, loop, &values->items[i]);
        for (size_t j = 0; j < entries.count; j++) {
            struct span entry = traced_span(entries.items[j]), first = entry, rest = entry;
            struct version_range range;
            span_take_word(&rest, ENTRY_SEPARATORS, &first);
            bool is_known =
                is_known_entry(first) || (version_range_parse(entry, &range) && range.low >= 1000);
            if (j == ITERATION_LIMIT || !(is_known || is_entry(first) || span_equals(entry, "\1")))
                return false;
            has_known |= is_known;
        }
    }
    return has_known && resolver->loops < LOOP_DEPTH_LIMIT;
}

static void iterate(struct resolver *resolver, const struct statement *loop,
                    const struct value *value) {
    struct variable *variable = variable_named(resolver, loop->name, loop->traits);
    struct entries entries = entries_of(resolver, loop, value);
    for (size_t i = 0; i < entries.count && !resolver->stopped; i++) {
        struct values one = values_of_text(resolver, entries.items[i]);
        size_t facts = resolver->facts.count;
        variable_bind(resolver, variable, one, 0);
        resolver->scope++;
        observe_toolkits(resolver, loop, variable, &one);
        resolver->loops++;
        resolver->iteration = ++resolver->serial;
        resolver->picks_entries =
            !variable->as_toolkit.part && is_known_entry(traced_span(entries.items[i]));
        resolver->run(resolver, &loop->body);
        resolver->loops--;
        resolver->scope--;
        resolver->facts.count = facts;
    }
}

void run_loop(struct resolver *resolver, const struct statement *loop) {
    struct values values = evaluate_text(resolver, loop, loop->value);
    struct variable *variable = variable_named(resolver, loop->name, loop->traits);
    if (values.count == 1 && !traced_trim(values.items[0].text, ";" BREAK).length)
        return;
    if (!is_worth_iterating(resolver, loop, &values)) {
        variable_bind(resolver, variable, values_unknown(resolver, loop->offset), 0);
        resolver->run(resolver, &loop->body);
        return;
    }
    struct changes *arms = arena_allocate(resolver->arena, values.count, sizeof *arms);
    struct constraint path = resolver->path;
    uint32_t outer_iteration = resolver->iteration;
    bool outer_picks = resolver->picks_entries;
    resolver->depth++;
    for (size_t i = 0; i < values.count; i++) {
        size_t mark = resolver->log.count;
        resolver->path = constraint_both(&path, &values.items[i].when);
        iterate(resolver, loop, &values.items[i]);
        arms[i] = variables_rewind(resolver, mark);
        resolver->stopped = false;
    }
    resolver->depth--;
    resolver->path = path;
    resolver->iteration = outer_iteration;
    resolver->picks_entries = outer_picks;
    variables_merge_all(resolver, &values, arms);
}
