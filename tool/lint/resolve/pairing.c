/* Collects what the files say about the toolkit, and tells which one is in force. */
#include "lint/resolve/state.h"
#include "lint/resolve/toolkit_clue.h"

enum { FACT_LIMIT = 256 };

static bool caller_states_toolkit(const struct resolver *resolver) {
    for (size_t i = resolver->frame->first_fact; i < resolver->frame->own_facts; i++)
        if (!resolver->facts.items[i].is_weak)
            return true;
    return false;
}

static void add_named(struct named_toolkits *named, struct toolkit_clue clue) {
    for (size_t bit = 1; bit < COUNT_OF(named->offsets); bit++)
        if (clue.versions == (version_set)1 << bit && !named->offsets[bit]) {
            named->offsets[bit] = clue.origin.offset;
            named->all |= clue.versions;
        }
}

static void name_toolkit(struct resolver *resolver, struct toolkit_clue clue) {
    struct resolution *result = resolver->result;
    const struct unit *unit = units_at(resolver->units, clue.origin.offset);
    if (clue.versions == VERSIONS_ALL)
        return;
    add_named(table_item(resolver->units->arena, &result->in_file, unit->source.base, NO_NAME,
                         sizeof(struct named_toolkits)),
              clue);
    add_named(&result->anywhere, clue);
    if (unit->file->format == BUILD_FORMAT_DOCUMENT)
        add_named(&result->in_pipelines, clue);
}

void observe_named_toolkits(struct resolver *resolver, const struct statement *statement) {
    struct span name = statement->name;
    struct toolkit_clue clue;
    if (statement->traits & TRAIT_CMAKE && statement->traits & TRAIT_CODE)
        return;
    for (size_t at = 0;
         !(statement->traits & TRAIT_CODE) &&
         toolkit_clue_in_text(statement->value, &at, clue_in(CLUE_IMAGE, name), &clue);
         at++)
        name_toolkit(resolver, clue);
    if (!span_take_suffix(&name, "s"))
        span_take_suffix(&name, "S");
    if (name_as_toolkit(name).part != VERSION_WHOLE)
        return;
    for (struct span rest = traced_span(statement->value), word;
         span_take_word(&rest, ENTRY_SEPARATORS, &word);)
        if (toolkit_clue_in_value(traced_of_part(statement->value, word), &clue))
            name_toolkit(resolver, clue);
}

static void add_fact(struct resolver *resolver, const struct constraint *when,
                     struct toolkit_clue clue) {
    struct fact fact = {constraint_both(when, &resolver->path),
                        clue.versions,
                        resolver->scope,
                        resolver->program->statements.items[clue.origin.link],
                        clue.origin.offset,
                        clue.is_path && clue.versions == VERSIONS_ALL};
    /* An image sets CUDA_VERSION and CUDA_HOME, so a script's default for them does not apply. */
    if (fact.statement->traits & TRAIT_DEFAULT &&
        units_at(resolver->units, fact.offset) == resolver->frame->unit &&
        caller_states_toolkit(resolver))
        return;
    name_toolkit(resolver, clue);
    spend(resolver, resolver->facts.count);
    for (size_t i = resolver->frame->first_fact; i < resolver->facts.count; i++) {
        const struct fact *old = &resolver->facts.items[i];
        if (old->versions == fact.versions && old->scope == fact.scope &&
            old->is_weak == fact.is_weak && span_same(old->statement->name, fact.statement->name) &&
            old->statement->traits == fact.statement->traits &&
            constraint_equals(&old->when, &fact.when))
            return;
    }
    if (resolver->facts.count - resolver->frame->first_fact >= FACT_LIMIT)
        resolver->facts.items[resolver->facts.count - 1] =
            (struct fact){constraint_of(VERSIONS_ALL),
                          VERSIONS_ALL,
                          fact.scope,
                          fact.statement,
                          fact.offset,
                          false};
    else
        *PUSH(resolver->arena, &resolver->facts) = fact;
}

static void observe_text(struct resolver *resolver, const struct constraint *when,
                         struct traced text, bool is_image) {
    struct toolkit_clue clue;
    for (size_t at = 0; toolkit_clue_in_text(text, &at, is_image, &clue); at++)
        add_fact(resolver, when, clue);
    /* NVIDIA's framework images have a toolkit, which their tag does not name. */
    if (is_image && text.length && clue_in(CLUE_IMAGE_WITH_TOOLKIT, traced_span(text)))
        add_fact(resolver, when, (struct toolkit_clue){VERSIONS_ALL, text.origins[0], true});
    int torch = torch_version_in_text(traced_span(text));
    resolver->machine.torch = torch ? torch : resolver->machine.torch;
}

void observe_image(struct resolver *resolver, struct traced name) {
    observe_text(resolver, &resolver->path, name, true);
}

static bool has_stated(const struct resolver *resolver, struct span name) {
    for (size_t i = resolver->frame->own_facts; i < resolver->facts.count; i++)
        if (!resolver->facts.items[i].is_weak &&
            span_same(resolver->facts.items[i].statement->name, name))
            return true;
    return false;
}

void observe_toolkits(struct resolver *resolver, const struct statement *statement,
                      const struct variable *variable, const struct values *values) {
    unsigned traits = statement->traits;
    if (traits & (TRAIT_NO_TOOLKIT | TRAIT_MENTION))
        return;
    bool is_version =
        variable->as_toolkit.part == VERSION_WHOLE || variable->as_toolkit.part == VERSION_MAJOR;
    bool is_image =
        traits & TRAIT_IMAGE || (traits & TRAIT_DECLARED && clue_in(CLUE_IMAGE, variable->name));
    bool is_text = statement->kind == STATEMENT_USE
                       ? !(traits & TRAIT_CODE)
                       : variable->as_toolkit.is_location || traits & TRAIT_MATRIX || is_image;
    if (traits & TRAIT_IMAGE) {
        struct span image = traced_span(values->items[0].text);
        resolver->machine.doubts = clue_in(CLUE_JETSON, image) ? DOUBT_JETSON : 0;
        resolver->machine.sets_no_list =
            values->count == 1 && clue_in(CLUE_IMAGE_WITHOUT_LIST, image);
    }
    for (size_t i = 0; i < values->count; i++) {
        const struct value *value = &values->items[i];
        struct toolkit_clue clue;
        if (is_version && toolkit_clue_in_value(value->text, &clue)) {
            /* CUDA_VERSION=$(nvcc --version) only asks for the toolkit, so its fact is weak. But an
             * unknown value that replaces a known version makes the toolkit unknown. */
            clue.is_path = value->from_toolkit || !has_stated(resolver, variable->name);
            if (clue.versions != VERSIONS_ALL || !(traits & TRAIT_CODE))
                add_fact(resolver, &value->when, clue);
        } else if (is_text && spend(resolver, value->text.length)) {
            observe_text(resolver, &value->when, value->text, is_image);
        }
    }
}

/* The innermost scope that states a toolkit decides. If it states several, any may be the one. */
struct toolkit_in_force toolkit_under(struct resolver *resolver, const struct constraint *when) {
    struct toolkit_in_force found = {0};
    size_t scope = 0;
    version_set all = 0, weak = 0;
    spend(resolver, resolver->facts.count * 16);
    for (size_t i = resolver->frame->first_fact; i < resolver->facts.count; i++) {
        const struct fact *fact = &resolver->facts.items[i];
        struct constraint both = constraint_both(when, &fact->when);
        weak |= both.versions && fact->is_weak ? VERSIONS_ALL : 0;
        if (!both.versions || fact->is_weak || fact->scope < scope)
            continue;
        if (!found.versions || fact->scope > scope) {
            scope = fact->scope;
            all = fact->versions;
            found = (struct toolkit_in_force){.offset = fact->offset};
        }
        if ((all & fact->versions) != all)
            found.offset = fact->offset;
        found.versions |= fact->versions;
        all &= fact->versions;
        /* If one branch sets both the toolkit and the list, its condition raises no doubt. */
        bool same_branch = when->count && constraint_implies(when, &fact->when) &&
                           constraint_implies(&fact->when, when);
        found.doubts |= same_branch ? 0 : both.doubts & ANY_CONDITION_DOUBT;
        if (fact->statement->traits & TRAIT_DEFAULT)
            found.by_default = fact->statement;
    }
    /* "12" beside "12.4" is one toolkit; an unknown one beside it may be another. */
    if (all && found.versions != VERSIONS_ALL)
        found.versions = all;
    found.versions = found.versions ? found.versions : weak;
    return found;
}

uint64_t context_hash(struct resolver *resolver) {
    const struct machine *machine = &resolver->machine;
    uint64_t key = hash_add(resolver->path.versions, resolver->path.doubts);
    for (size_t i = resolver->frame->first_fact; i < resolver->facts.count && spend(resolver, 8);
         i++) {
        const struct fact *fact = &resolver->facts.items[i];
        struct constraint both = constraint_both(&fact->when, &resolver->path);
        if (both.versions)
            key = hash_add(hash_add(hash_add(key, both.versions), fact->versions),
                           ((fact->scope * 16 + both.doubts) * 2 + fact->is_weak) * 2 +
                               !(fact->statement->traits & TRAIT_DEFAULT));
    }
    const uint64_t numbers[] = {resolver->frame->is_partial,
                                resolver->frame->doubts,
                                machine->is_hosted,
                                machine->is_mac,
                                machine->in_image,
                                machine->sets_no_list,
                                machine->doubts,
                                (uint64_t)machine->torch};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        key = hash_add(key, numbers[i]);
    return key | 1;
}
