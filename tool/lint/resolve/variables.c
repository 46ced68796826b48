#include "lint/resolve/state.h"

bool spend(struct resolver *resolver, size_t work) {
    work = work < resolver->work ? work : resolver->work;
    resolver->result->work += work;
    bool is_over = !resolver->is_finishing && (resolver->arena->size > RUN_MEMORY_LIMIT ||
                                               resolver->result->work > ALL_WORK_LIMIT);
    resolver->work = is_over ? 0 : resolver->work - work;
    return resolver->work > 0;
}

struct variable *variable_named(struct resolver *resolver, struct span name, unsigned traits) {
    bool any_case = traits & TRAIT_ANY_CASE || span_contains(name, "."); /* matrix.x, inputs.x */
    void **newest = table_place(resolver->arena, &resolver->variables, 0, name);
    struct variable *variable = *newest;
    while (variable && !any_case && !span_same(variable->name, name) && spend(resolver, 1))
        variable = variable->namesake;
    if (variable)
        return variable;
    variable = arena_allocate(resolver->arena, 1, sizeof *variable);
    *variable =
        (struct variable){name, name_as_list(name), name_as_toolkit(name), .namesake = *newest};
    *newest = variable;
    const struct config *config = resolver->units->project->config;
    bool is_described = false;
    for (size_t i = 0; i < config->lists.count; i++)
        is_described |= setting_names_variable(&config->lists.items[i], name);
    if (variable->as_list.kind >= NAME_OWN || is_described)
        PUSH(resolver->arena, &resolver->environment)->variable = variable;
    return variable;
}

struct binding *variable_binding(struct resolver *resolver, struct variable *variable) {
    struct frame *frame = resolver->frame;
    struct binding *binding = variable->binding;
    if (binding &&
        (binding->serial < frame->visible_from ||
         (binding->serial < frame->process_start && !(binding->traits & TRAIT_EXPORTED))))
        binding = NULL;
    if (frame->caller && variable->frame != frame->start &&
        (!binding || binding->serial < frame->start)) {
        variable->frame = frame->start;
        *PUSH(resolver->arena, &frame->inputs) = (struct change){variable, binding};
    }
    return binding;
}

struct binding *binding_named(struct resolver *resolver, struct span name) {
    return variable_binding(resolver, variable_named(resolver, name, 0));
}

void variable_bind(struct resolver *resolver, struct variable *variable, struct values values,
                   unsigned traits) {
    struct binding *binding = arena_allocate(resolver->arena, 1, sizeof *binding);
    *binding = (struct binding){values, resolver->depth, ++resolver->serial,
                                .traits = traits & BINDING_TRAITS};
    *PUSH(resolver->arena, &resolver->log) = (struct change){variable, variable->binding};
    variable->binding = binding;
}

void mark_overridden(struct resolver *resolver, const struct statement *statement) {
    table_mark(resolver->units->arena, &resolver->result->overridden, statement->index, NO_NAME);
}

struct changes variables_rewind(struct resolver *resolver, size_t mark) {
    struct changes reached = {0};
    uint32_t stamp = ++resolver->serial;
    spend(resolver, (resolver->log.count - mark) * 32);
    for (size_t i = mark; i < resolver->log.count; i++) {
        struct change change = resolver->log.items[i];
        if (change.variable->stamp == stamp)
            continue;
        change.variable->stamp = stamp;
        *PUSH(resolver->arena, &reached) =
            (struct change){change.variable, change.variable->binding};
        change.variable->binding = change.binding;
    }
    resolver->log.count = mark;
    return reached;
}

struct values values_with_room(struct resolver *resolver, size_t room) {
    return (struct values){arena_allocate(resolver->arena, room ? room : 1, sizeof(struct value)),
                           0, room};
}

struct values values_of_text(struct resolver *resolver, struct traced text) {
    struct value *value = arena_allocate(resolver->arena, 1, sizeof *value);
    *value = (struct value){constraint_of(VERSIONS_ALL), .text = text};
    return (struct values){value, 1, 1};
}

struct values values_unknown(struct resolver *resolver, uint32_t offset) {
    return values_of_text(resolver, traced_unknown(resolver->arena, offset));
}

static struct values values_of(struct resolver *resolver, const struct binding *binding) {
    if (binding)
        return binding->values;
    struct values values = values_unknown(resolver, 0);
    values.items[0].unset = true;
    return values;
}

static void add_under(struct resolver *resolver, struct values *merged, struct value value,
                      const struct constraint *when) {
    value.when = constraint_both(&value.when, when);
    if (value.when.versions)
        *PUSH(resolver->arena, merged) = value;
}

static uint64_t signature_of(struct value *value) {
    if (value->signed_text.data != value->text.data ||
        value->signed_text.length != value->text.length)
        value->signature = extract_signature(value->text);
    value->signed_text = traced_span(value->text);
    return value->signature;
}

/* A value that both arms agree on stays free of the condition. Without that, twenty conditional
 * options appended to one variable would make a million values. */
static struct values merge_values(struct resolver *resolver, const struct outcomes *outcomes,
                                  struct values first, struct values second) {
    struct values merged = values_with_room(resolver, first.count + second.count);
    uint64_t signatures[VALUE_COUNT_LIMIT];
    bool in_both[VALUE_COUNT_LIMIT] = {false};
    for (size_t j = 0; j < second.count; j++) {
        spend(resolver, second.items[j].text.length + sizeof(struct value));
        signatures[j] = signature_of(&second.items[j]);
    }
    for (size_t i = 0; i < first.count; i++) {
        uint64_t signature = signature_of(&first.items[i]);
        struct value value = first.items[i];
        spend(resolver, value.text.length + sizeof value);
        size_t j = 0;
        while (j < second.count &&
               (signatures[j] != signature || second.items[j].unset != value.unset ||
                !constraint_equals(&second.items[j].when, &value.when)))
            j++;
        if (j < second.count) {
            in_both[j] = true;
            *PUSH(resolver->arena, &merged) = value;
        } else {
            add_under(resolver, &merged, value, &outcomes->if_true);
        }
    }
    for (size_t j = 0; j < second.count; j++)
        if (!in_both[j])
            add_under(resolver, &merged, second.items[j], &outcomes->if_false);
    /* An undecided test in a loop would double the values in each iteration. */
    size_t limit = resolver->loops && outcomes->if_true.count ? 2 : VALUE_COUNT_LIMIT;
    return merged.count && merged.count <= limit ? merged : values_unknown(resolver, 0);
}

/* An arm that left the variable alone has NULL. */
static void merge_variable(struct resolver *resolver, const struct outcomes *outcomes,
                           struct variable *variable, const struct binding *first,
                           const struct binding *second) {
    const struct binding *old = first && second ? NULL : variable_binding(resolver, variable);
    unsigned traits = (first ? first->traits : 0) | (second ? second->traits : 0) |
                      (old ? old->traits & (TRAIT_EXPORTED | TRAIT_GIVEN) : 0);
    variable_bind(resolver, variable,
                  merge_values(resolver, outcomes, values_of(resolver, first ? first : old),
                               values_of(resolver, second ? second : old)),
                  traits);
}

void variables_merge(struct resolver *resolver, const struct outcomes *outcomes,
                     const struct changes *if_true, const struct changes *if_false) {
    for (size_t i = 0; i < if_true->count; i++)
        if_true->items[i].variable->arm = if_true->items[i].binding;
    for (size_t i = 0; i < if_false->count; i++) {
        struct variable *variable = if_false->items[i].variable;
        merge_variable(resolver, outcomes, variable, variable->arm, if_false->items[i].binding);
        variable->arm = NULL;
    }
    for (size_t i = 0; i < if_true->count; i++) {
        struct variable *variable = if_true->items[i].variable;
        if (variable->arm)
            merge_variable(resolver, outcomes, variable, variable->arm, NULL);
        variable->arm = NULL;
    }
}

static const struct binding *binding_in(const struct changes *arm,
                                        const struct variable *variable) {
    for (size_t i = 0; i < arm->count; i++)
        if (arm->items[i].variable == variable)
            return arm->items[i].binding;
    return NULL;
}

void variables_merge_all(struct resolver *resolver, const struct values *choices,
                         const struct changes *arms) {
    uint32_t stamp = ++resolver->serial;
    for (size_t arm = 0; arm < choices->count; arm++) {
        for (size_t i = 0; i < arms[arm].count; i++) {
            struct variable *variable = arms[arm].items[i].variable;
            unsigned traits = arms[arm].items[i].binding->traits;
            struct values merged = {0};
            if (variable->stamp == stamp)
                continue;
            variable->stamp = stamp;
            for (size_t j = 0; j < choices->count && spend(resolver, arms[j].count); j++) {
                const struct binding *own = binding_in(&arms[j], variable);
                struct values values =
                    values_of(resolver, own ? own : variable_binding(resolver, variable));
                for (size_t k = 0; k < values.count && spend(resolver, sizeof(struct value)); k++)
                    add_under(resolver, &merged, values.items[k], &choices->items[j].when);
            }
            bool fits = merged.count && merged.count <= VALUE_COUNT_LIMIT;
            variable_bind(resolver, variable, fits ? merged : values_unknown(resolver, 0), traits);
        }
    }
}
