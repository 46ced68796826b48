/* Turns values into sightings, and pairs each with the toolkit that is in force. */
#include "lint/resolve/matrix.h"
#include "lint/resolve/state.h"

static bool rests_on_default(const struct resolver *resolver, struct traced text) {
    for (size_t i = 0; i < text.length; i++)
        if (writer_of(resolver->program, text, i)->traits & TRAIT_DEFAULT)
            return true;
    return false;
}

static void pair_with_toolkit(struct resolver *resolver, const struct constraint *when,
                              struct sighting *sighting) {
    struct toolkit_in_force toolkit = toolkit_under(resolver, when);
    if (toolkit.versions & when->versions) {
        sighting->versions &= toolkit.versions;
        sighting->has_toolkit = toolkit.versions != VERSIONS_ALL;
        sighting->has_unknown_toolkit = !sighting->has_toolkit;
        if (sighting->has_toolkit)
            sighting->list.doubts =
                (sighting->list.doubts & ~(doubt_set)ANY_CONDITION_DOUBT) | toolkit.doubts;
        sighting->toolkit_default = toolkit.by_default;
        sighting->toolkit_offset = toolkit.offset;
    } else if (toolkit.versions && resolver->frame->caller) {
        sighting->versions = 0; /* this caller does not get here */
    } else if (toolkit.versions && rests_on_default(resolver, sighting->list.text)) {
        /* Both are defaults, so a caller who changes the toolkit may change the list too. */
        sighting->list.doubts |= DOUBT_TOOLKIT;
    }
}

static bool is_same_list(const struct sighting *a, const struct sighting *b) {
    return traced_offset(a->list.text, SIZE_MAX) == traced_offset(b->list.text, SIZE_MAX) &&
           a->list.doubts == b->list.doubts && a->gpu == b->gpu && a->following == b->following &&
           a->torch == b->torch && a->has_toolkit == b->has_toolkit &&
           a->has_unknown_toolkit == b->has_unknown_toolkit;
}

/* A sighting, with what tells one matrix cell from the next. */
struct seen {
    struct sighting *sighting;
    const struct block *cell;
    struct seen *earlier; /* of the same text at the same site */
};

static void record(struct resolver *resolver, struct sighting sighting) {
    if (!sighting.versions || !resolver->work)
        return;
    if (has_doubt(&sighting, DOUBT_TOOLKIT)) {
        sighting.job_toolkit = sighting.has_toolkit ? sighting.versions : 0;
        /* Inside a call, `admitted` is the caller's toolkit, and does not come from a condition. */
        sighting.versions =
            sighting.has_toolkit && sighting.depth ? VERSIONS_ALL : sighting.admitted;
        sighting.toolkit_default = NULL;
        sighting.has_toolkit = false;
        sighting.at_least = 0;
    }
    struct traced text = sighting.list.text;
    uint64_t place = (uint64_t)traced_offset(text, 0) << 32 | sighting.site->index;
    void **newest = table_place(resolver->arena, &resolver->sightings, place, traced_span(text));
    sighting.peers = sighting.versions;
    for (struct seen *old = *newest; old && spend(resolver, 16); old = old->earlier) {
        if (!is_same_list(old->sighting, &sighting))
            continue;
        sighting.peers = old->sighting->peers |= sighting.peers;
        if (old->sighting->versions == sighting.versions &&
            old->sighting->job_toolkit == sighting.job_toolkit) {
            old->sighting->further_cells += old->cell != resolver->cell ? resolver->copies : 0;
            old->cell = resolver->cell;
            return;
        }
    }
    struct arena *lasting = resolver->units->arena;
    if (++resolver->root->sightings > SIGHTING_LIMIT ||
        resolver->result->sightings.count == ALL_SIGHTINGS_LIMIT ||
        lasting->size > READING_MEMORY_LIMIT + RUN_MEMORY_LIMIT) {
        resolver->root->is_cut_short = true;
        resolver->work = 0;
        return;
    }
    struct sighting *kept = arena_allocate(lasting, 1, sizeof *kept);
    *kept = sighting;
    kept->root = resolver->root;
    kept->further_cells = resolver->copies ? resolver->copies - 1 : 0;
    kept->list.text = traced_join(lasting, text, (struct traced){0});
    kept->list.ptx = traced_join(lasting, sighting.list.ptx, (struct traced){0});
    bool is_invented = sighting.list.name.length && sighting.list.name.data[0] == '<';
    kept->list.name = span_of(is_invented ? "" : span_copy(lasting, sighting.list.name));
    kept->cell = resolver->cell ? matrix_cell_name(lasting, resolver->cell) : NULL;
    spend(resolver, sizeof *kept + text.length * sizeof(struct origin));
    struct seen *seen = arena_allocate(resolver->arena, 1, sizeof *seen);
    *seen = (struct seen){kept, resolver->cell, *newest};
    *newest = seen;
    *PUSH(lasting, &resolver->result->sightings) = kept;
}

static bool has_several_writers(struct traced text) {
    uint32_t writer = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.data[i]))
            continue;
        if (writer && text.origins[i].link != writer)
            return true;
        writer = text.origins[i].link;
    }
    return false;
}

struct writer_path {
    size_t assumptions;
    bool is_doubtful;
};

void remember_path(struct resolver *resolver, const struct statement *statement) {
    if (constraint_is_plain(&resolver->path) || !span_has_digit(traced_span(statement->value)))
        return;
    struct writer_path *path =
        table_item(resolver->arena, &resolver->writers, statement->index, NO_NAME, sizeof *path);
    *path = (struct writer_path){resolver->path.count, resolver->path.doubts & DOUBT_TOOLKIT};
}

/* Over the statements that wrote its numbers: the fewest assumptions, and any DOUBT_TOOLKIT. */
static struct writer_path writers_of(const struct resolver *resolver, struct traced text) {
    struct writer_path all = {ASSUMPTION_LIMIT, false};
    for (size_t i = 0; i < text.length; i++) {
        if (!is_digit(text.data[i]))
            continue;
        const struct writer_path *kept =
            table_find(&resolver->writers, text.origins[i].link, NO_NAME);
        struct writer_path own = kept ? *kept : (struct writer_path){0, false};
        all.assumptions = own.assumptions < all.assumptions ? own.assumptions : all.assumptions;
        all.is_doubtful |= own.is_doubtful;
    }
    return all;
}

/* In `list(APPEND unknown_list ${OLDEST_ARCH})`, the number is a limit and no target. */
static bool is_only_bound(const struct resolver *resolver, struct candidate list) {
    size_t digit = traced_until(list.text, 0, "0123456789");
    if (!(list.doubts & DOUBT_PART) || digit == list.text.length || has_several_writers(list.text))
        return false;
    const struct statement *writer = writer_of(resolver->program, list.text, digit);
    return is_entry(traced_span(writer->value)) && name_as_list(writer->name).is_table;
}

static struct sighting sighting_of(struct resolver *resolver, const struct statement *site,
                                   const struct value *value, struct candidate list) {
    struct constraint when = constraint_both(&value->when, &resolver->path);
    struct sighting sighting = {list, site, .admitted = when.versions, .versions = when.versions};
    sighting.at_least = when.at_least;
    sighting.torch = resolver->machine.torch;
    sighting.depth = resolver->frame->depth;
    doubt_set *doubts = &sighting.list.doubts;
    *doubts |= (when.doubts & ANY_CONDITION_DOUBT) | value->when.doubts | resolver->machine.doubts |
               resolver->frame->doubts;
    struct writer_path writers = writers_of(resolver, list.text);
    /* Pieces from under different conditions may never meet. An `if` around all does not count. */
    if (value->when.count > 1 && when.count > writers.assumptions + 1 &&
        has_several_writers(list.text))
        *doubts |= DOUBT_PIECES;
    /* The same for a piece that is added under an undecided test of the toolkit. */
    if (value->when.doubts & DOUBT_TOOLKIT && value->when.versions != VERSIONS_ALL &&
        has_several_writers(list.text) && writers.is_doubtful) {
        sighting.admitted = VERSIONS_ALL;
        *doubts |= DOUBT_PIECES;
    }
    sighting.gpu = resolver->machine.in_image    ? GPU_IMAGE_BUILD
                   : resolver->machine.is_hosted ? GPU_HOSTED_RUNNER
                                                 : GPU_POSSIBLE;
    pair_with_toolkit(resolver, &when, &sighting);
    if (resolver->frame->is_partial &&
        (rests_on_default(resolver, list.text) || sighting.toolkit_default))
        *doubts |= DOUBT_CALL;
    /* Toolkits older than the table are not told apart, so their pieces may never meet. */
    if (is_only_bound(resolver, list) ||
        (when.versions == VERSIONS_OLDER && has_several_writers(list.text)))
        sighting.versions = 0;
    return sighting;
}

/* What the settings say about a variable comes before what its name suggests. */
static struct list_name described(const struct resolver *resolver, struct span name,
                                  struct list_name meaning, struct traced value) {
    const struct config *config = resolver->units->project->config;
    for (size_t i = 0; i < config->lists.count && value.length; i++) {
        const struct list_setting *setting = &config->lists.items[i];
        bool is_named = setting_names_variable(setting, name);
        bool is_meant = is_named || (!setting->variables.count && meaning.kind == NAME_OWN &&
                                     !meaning.is_table && setting->dialect != DIALECT_COUNT);
        const struct unit *unit = units_at(resolver->units, traced_offset(value, value.length - 1));
        if (!is_meant || !setting_covers_path(setting, span_of(unit->file->rooted)))
            continue;
        if (setting->dialect != DIALECT_COUNT)
            meaning = (struct list_name){.kind = NAME_STANDARD, .dialect = setting->dialect};
        meaning.kind = meaning.kind < NAME_OWN ? NAME_OWN : meaning.kind;
        meaning.is_table = meaning.is_variant = false;
        meaning.is_described = true;
    }
    return meaning;
}

static struct candidates lists_in(struct resolver *resolver, struct span name,
                                  struct list_name meaning, const struct value *value) {
    if (value->unset || !constraint_both(&value->when, &resolver->path).versions ||
        !spend(resolver, value->text.length * 2))
        return (struct candidates){0};
    return extract_lists(resolver->arena, resolver->program, name, meaning, value->text);
}

static struct list_name meaning_of(struct resolver *resolver, const struct statement *statement) {
    if (statement->traits & TRAIT_FINDCUDA)
        return (struct list_name){.kind = NAME_STANDARD, .dialect = DIALECT_TORCH};
    if (statement->traits & TRAIT_TARGET)
        return (struct list_name){.kind = NAME_STANDARD, .dialect = DIALECT_CMAKE};
    return variable_named(resolver, statement->name, statement->traits)->as_list;
}

void observe_mentions(struct resolver *resolver) {
    const struct block *statements = &resolver->program->statements;
    for (size_t i = resolver->root->first; i < resolver->root->end; i++) {
        const struct statement *statement = statements->items[i];
        if (statement->is_skipped || statement->kind > STATEMENT_USE ||
            statement->traits & TRAIT_COPY || !span_has_digit(traced_span(statement->value)))
            continue;
        observe_named_toolkits(resolver, statement);
        struct draft own = {.arena = resolver->arena};
        draft_add(&own, statement->value);
        for (size_t at = 0; at < own.length; at++) {
            own.origins[at].link = statement->index;
            if (own.data[at] == MARK_REFERENCE)
                own.data[at] = MARK_UNKNOWN;
        }
        struct candidates lists =
            extract_lists(resolver->arena, resolver->program, statement->name,
                          meaning_of(resolver, statement), draft_traced(&own));
        for (size_t j = 0; j < lists.count; j++) {
            /* Programs have many a lone `arch = 90`. */
            if (statement->traits & TRAIT_CODE &&
                (statement->traits & TRAIT_CMAKE
                     ? name_as_list(lists.items[j].name).kind == NAME_VAGUE
                     : !name_is_sure_list(lists.items[j].name)) &&
                is_entry(traced_span(lists.items[j].text)) &&
                lists.items[j].doubts & (DOUBT_PTX | DOUBT_USE))
                continue;
            lists.items[j].doubts =
                (lists.items[j].doubts & DOUBT_PART) | DOUBT_DIALECT | DOUBT_USE;
            record(resolver,
                   (struct sighting){lists.items[j], statement, .versions = VERSIONS_ALL});
        }
    }
}

static bool runs_nvcc(struct traced command) {
    struct span program = span_slice(traced_span(command), 0, traced_until(command, 0, BREAK));
    return span_take_suffix(&program, "nvcc") || span_take_suffix(&program, "nvcc.exe");
}

void observe_fragment(struct resolver *resolver, const struct statement *statement,
                      const struct values *values) {
    for (size_t i = 0; i < values->count; i++) {
        const struct value *value = &values->items[i];
        if (!span_contains_any(traced_span(value->text), "compute_ sm_ arch"))
            continue;
        struct candidates lists =
            lists_in(resolver, statement->name, meaning_of(resolver, statement), value);
        for (size_t j = 0; j < lists.count; j++) {
            if (lists.items[j].dialect != DIALECT_NVCC && !lists.items[j].is_option)
                continue;
            lists.items[j].doubts |= DOUBT_FRAGMENT | DOUBT_CALL |
                                     (lists.items[j].dialect == DIALECT_NVCC ? DOUBT_PART : 0);
            record(resolver, sighting_of(resolver, statement, value, lists.items[j]));
        }
    }
}

void observe_use(struct resolver *resolver, const struct statement *statement,
                 const struct values *values, enum following following) {
    if (statement->traits & TRAIT_APPEND)
        observe_fragment(resolver, statement, values);
    for (size_t i = 0; i < values->count && !(statement->traits & TRAIT_MENTION); i++) {
        const struct value *value = &values->items[i];
        struct list_name meaning =
            described(resolver, statement->name, meaning_of(resolver, statement), value->text);
        struct candidates lists = lists_in(resolver, statement->name, meaning, value);
        for (size_t j = 0; j < lists.count; j++) {
            struct candidate list = lists.items[j];
            if (list.dialect == DIALECT_NVCC && list.doubts & DOUBT_DIALECT) {
                /* A program other than nvcc may add more flags. */
                if (runs_nvcc(value->text))
                    list.doubts &= ~(doubt_set)DOUBT_DIALECT;
                else if (!(statement->traits & TRAIT_TORCH_FLAGS))
                    list.doubts |= DOUBT_PART;
            } else if (statement->traits & TRAIT_CODE && list.doubts & DOUBT_PTX &&
                       !meaning.is_described && !list.is_option) {
                continue;
            }
            struct sighting sighting = sighting_of(resolver, statement, value, list);
            sighting.in_command = statement->traits & TRAIT_COMMAND;
            sighting.following = following;
            record(resolver, sighting);
        }
    }
}

static bool is_read(const struct resolver *resolver, const struct variable *variable,
                    const struct value *value) {
    return value->statement &&
           table_find(&units_at(resolver->units, value->statement->offset)->read_names, 0,
                      variable->name);
}

/* A variable that its file reads is judged where it is read, unless a tool reads it as well. */
static bool is_final(const struct resolver *resolver, const struct change *change,
                     const struct value *value) {
    const struct variable *variable = change->variable;
    if (!value->statement || value->statement->kind != STATEMENT_ASSIGN ||
        value->statement->traits & (TRAIT_MENTION | TRAIT_COPY))
        return false;
    return !is_read(resolver, variable, value) || variable->as_list.from_environment ||
           span_contains_any(variable->name, "CMAKE_ARGS") ||
           (variable->as_list.kind == NAME_OWN && change->binding->traits & TRAIT_EXPORTED &&
            !(value->statement->traits & TRAIT_DECLARED)) ||
           (variable->as_list.kind == NAME_STANDARD && value->statement->traits & TRAIT_CMAKE);
}

static size_t count_flag_variables(struct resolver *resolver, const struct changes *ending) {
    size_t count = 0;
    for (size_t i = 0; i < ending->count; i++) {
        const struct values *values = &ending->items[i].binding->values;
        bool has_flags = false;
        for (size_t j = 0; j < values->count && spend(resolver, values->items[j].text.length); j++)
            has_flags |= span_contains(traced_span(values->items[j].text), "compute_");
        count += has_flags && !is_read(resolver, ending->items[i].variable, &values->items[0]);
    }
    return count;
}

void observe_ending(struct resolver *resolver, const struct changes *ending, enum ending kind) {
    size_t flag_variables = count_flag_variables(resolver, ending);
    for (size_t i = 0; i < ending->count; i++) {
        const struct change *change = &ending->items[i];
        const struct variable *variable = change->variable;
        for (size_t j = 0; j < change->binding->values.count; j++) {
            const struct value *value = &change->binding->values.items[j];
            struct list_name meaning =
                described(resolver, variable->name, variable->as_list, value->text);
            if (!(meaning.is_described && value->statement) && !is_final(resolver, change, value))
                continue;
            unsigned traits = value->statement->traits;
            struct candidates lists = lists_in(resolver, variable->name, meaning, value);
            for (size_t k = 0; k < lists.count; k++) {
                struct candidate list = lists.items[k];
                bool is_own = list.doubts & DOUBT_DIALECT;
                if (is_own && traits & TRAIT_CODE && list.doubts & DOUBT_PTX &&
                    !meaning.is_described && !list.is_option)
                    continue;
                /* The PTX may be in a variable of its own, for another file to put together. */
                if (is_own && list.dialect == DIALECT_NVCC &&
                    (flag_variables > 1 || traits & TRAIT_CODE))
                    list.doubts |= DOUBT_PART;
                struct sighting sighting = sighting_of(resolver, value->statement, value, list);
                sighting.in_command = kind == ENDING_STEP;
                sighting.list.doubts |= kind == ENDING_REPLACED ? DOUBT_REPLACED : 0;
                if (change->binding->shadowed || (is_own && meaning.is_variant) ||
                    (is_own && list.dialect == DIALECT_NVCC && flag_variables > 1))
                    sighting.list.doubts |= DOUBT_TOOLKIT;
                record(resolver, sighting);
            }
        }
    }
}

void add_inherited(struct resolver *resolver, struct changes *ending) {
    uint32_t stamp = ++resolver->serial;
    uint64_t now = 0;
    for (size_t i = 0; i < ending->count; i++)
        ending->items[i].variable->stamp = stamp;
    for (size_t i = 0; i < resolver->environment.count && spend(resolver, 1); i++) {
        struct variable *variable = resolver->environment.items[i].variable;
        struct binding *binding =
            variable->stamp == stamp ? NULL : variable_binding(resolver, variable);
        if (!binding ||
            (variable->as_list.kind != NAME_STANDARD && !(binding->traits & TRAIT_EXPORTED)))
            continue;
        now = now ? now : context_hash(resolver) + (uintptr_t)resolver->cell;
        if (binding->observed != now)
            *PUSH(resolver->arena, ending) = (struct change){variable, binding};
        binding->observed = now;
        binding->is_judged |= binding->serial > resolver->frame->start;
    }
}
