#include "lint/resolve/frame.h"

enum { RUNS_TRIED = 16 };

/* A finished run of a file. A call with the same inputs reuses its outputs. */
struct past_run {
    const struct past_run *earlier; /* with the same key */
    struct changes inputs, outputs;
    uint64_t *digests;  /* of the inputs */
    size_t assumptions; /* of the path that it ran on */
    struct facts facts;
    int torch;
};

static uint64_t hash_value(struct resolver *resolver, uint64_t digest, const struct value *value) {
    spend(resolver, value->text.length);
    for (size_t at = 0; at < value->text.length; at++) {
        char c = value->text.data[at];
        digest =
            hash_add(digest, (uint64_t)(is_digit(c) ? value->text.origins[at].offset : 0) << 8 |
                                 (unsigned char)c);
    }
    return hash_add(digest, value->unset);
}

/* Of the values that are possible on the current path. */
static uint64_t digest_of(struct resolver *resolver, struct binding *binding) {
    if (!binding || binding->digest)
        return binding ? binding->digest : 0;
    uint64_t digest = binding->traits + 1;
    for (size_t i = 0; i < binding->values.count; i++) {
        const struct value *value = &binding->values.items[i];
        if (constraint_both(&value->when, &resolver->path).versions)
            digest = hash_value(
                resolver, hash_add(hash_add(digest, value->when.versions), value->when.doubts),
                value);
    }
    binding->digest = binding->values.count == 1 ? digest | 1 : 0;
    return digest | 1;
}

static uint64_t key_of(struct resolver *resolver, const struct opening *opening) {
    const struct machine *machine = &resolver->machine;
    bool is_leaf = opening->kind == CALL_CMAKE || opening->kind == CALL_SUBDIRECTORY ||
                   opening->kind == CALL_PACKAGE;
    uint64_t key = context_hash(resolver);
    const uint64_t numbers[] = {opening->frame.unit->source.base,
                                opening->kind,
                                opening->frame.parts,
                                machine->folder.anchor,
                                table_hash(0, machine->folder.path),
                                table_hash(0, machine->context.path),
                                (uintptr_t)machine->copies};
    for (size_t i = 0; i < (is_leaf ? 2 : COUNT_OF(numbers)); i++)
        key = hash_add(key, numbers[i]);
    return key;
}

static const struct past_run *find_past_run(struct resolver *resolver, uint64_t key) {
    const struct past_run *past = table_find(&resolver->past_runs, key, NO_NAME);
    for (size_t tried = 0; past && tried < RUNS_TRIED; tried++, past = past->earlier) {
        const struct change *input = past->inputs.items;
        size_t same = 0;
        while (same < past->inputs.count && spend(resolver, 4) &&
               past->digests[same] ==
                   digest_of(resolver, variable_binding(resolver, input[same].variable)))
            same++;
        if (same == past->inputs.count)
            return past;
    }
    return NULL;
}

bool frame_open(struct resolver *resolver, struct opening *opening, const struct statement *call,
                enum call_kind kind, struct unit *unit) {
    struct frame *caller = resolver->frame;
    const struct frame *outer = caller;
    do {
        if (outer->unit == unit)
            return false;
    } while ((outer = outer->caller));
    if (caller->depth == CALL_DEPTH_LIMIT) {
        if (!table_find(&resolver->result->resolved, unit->source.base, NO_NAME))
            note_add(resolver->units->arena, &resolver->result->notes, SEVERITY_WARNING,
                     call->offset, "calls go more than %d files deep, so this one is not followed",
                     CALL_DEPTH_LIMIT);
        return false;
    }
    if (resolver->work &&
        table_mark(resolver->arena, &resolver->entered, unit->source.base, NO_NAME))
        resolver->work += unit->text.length * WORK_PER_BYTE_RUN;
    unit->is_called = true;
    unit->is_included |= kind == CALL_SOURCE || kind == CALL_SUBDIRECTORY;
    *opening = (struct opening){*caller, kind, *resolver};
    struct frame *frame = resolver->frame = &opening->frame;
    frame->caller = caller;
    frame->unit = unit;
    frame->call = call;
    frame->depth++;
    frame->inputs = (struct changes){0};
    frame->wanted = NULL;
    frame->parts = 0;
    frame->goals = (struct spans){0};
    frame->start = ++resolver->serial;
    if (kind != CALL_SOURCE && kind != CALL_SUBDIRECTORY)
        frame->process_start = frame->start;
    if (kind == CALL_DOCKER || kind == CALL_WORKFLOW) {
        frame->visible_from = frame->start;
        frame->first_fact = resolver->facts.count;
        frame->is_partial = false;
        resolver->machine =
            (struct machine){.in_image = kind == CALL_DOCKER,
                             .folder.anchor = kind == CALL_DOCKER ? ANCHOR_MACHINE : ANCHOR_TOP};
    }
    frame->own_facts = resolver->facts.count;
    if (kind != CALL_SOURCE) {
        resolver->depth++;
        resolver->scope++;
        resolver->cell_is_complete = false;
        resolver->returned = NULL;
    }
    resolver->loops = 0;
    /* The goals of a Makefile may be rules of one that it includes. */
    for (size_t i = 0; kind == CALL_SOURCE && caller->wanted &&
                       unit->file->format == BUILD_FORMAT_MAKE && i < caller->goals.count;
         i++)
        frame_want(resolver, caller->goals.items[i]);
    return true;
}

void frame_want(struct resolver *resolver, struct span part) {
    struct frame *frame = resolver->frame;
    struct spans pending = {0};
    if (!frame->parts)
        frame->wanted = arena_allocate(resolver->arena, 1, sizeof *frame->wanted);
    frame->parts = table_hash(frame->parts, part) | 1;
    *PUSH(resolver->arena, &pending) = part;
    while (frame->wanted && pending.count && spend(resolver, 32)) {
        struct span name = pending.items[--pending.count];
        *PUSH(resolver->arena, &frame->goals) = name;
        if (span_contains_any(name, "$ \1"))
            frame->wanted = NULL;
        const struct block *jobs = table_find(&frame->unit->parts, 0, name);
        for (size_t i = 0; jobs && frame->wanted && i < jobs->count; i++) {
            const struct statement *job = jobs->items[i];
            if (!table_mark(resolver->arena, frame->wanted, job->index, NO_NAME))
                continue;
            for (struct span rest = job->part->needs, need; span_take_word(&rest, " \t", &need);)
                *PUSH(resolver->arena, &pending) = need;
        }
    }
}

/* An action or a template is a part of its caller's job, and not a job of its own. */
static void run_unit(struct resolver *resolver, enum call_kind kind) {
    struct unit *unit = resolver->frame->unit;
    const struct block *top = &unit->top;
    size_t work = resolver->work;
    size_t withheld =
        unit->is_costly && work > WORK_FOR_COSTLY_FILE ? work - WORK_FOR_COSTLY_FILE : 0;
    resolver->work -= withheld;
    bool is_one_job =
        top->count == 1 && top->items[0]->kind == STATEMENT_JOB && !top->items[0]->matrices;
    resolver->run(resolver, (kind == CALL_ACTION || kind == CALL_TEMPLATE) && is_one_job
                                ? &top->items[0]->body
                                : top);
    unit->is_costly |= !resolver->work && work > WORK_FOR_ANY_RUN / 2;
    resolver->work += resolver->work ? withheld : 0;
}

static const struct past_run *run_anew(struct resolver *resolver, const struct opening *opening,
                                       uint64_t key) {
    struct past_run *past = arena_allocate(resolver->arena, 1, sizeof *past);
    enum call_kind kind = opening->kind;
    size_t mark = resolver->log.count, facts = opening->frame.own_facts;
    struct constraint path = resolver->path;
    run_unit(resolver, kind);
    struct changes reached = variables_rewind(resolver, mark), ending = {0};
    unsigned stays = kind == CALL_TEMPLATE ? TRAIT_PERSISTS | TRAIT_EXPORTED : TRAIT_PERSISTS;
    for (size_t i = 0; i < reached.count; i++) {
        const struct binding *binding = reached.items[i].binding;
        if (binding->traits & stays)
            *PUSH(resolver->arena, &past->outputs) = reached.items[i];
        else if (!binding->is_judged)
            *PUSH(resolver->arena, &ending) = reached.items[i];
    }
    bool same_machine =
        kind == CALL_SCRIPT || kind == CALL_ACTION || kind == CALL_TEMPLATE || kind == CALL_RECIPE;
    if (same_machine && resolver->facts.count > facts)
        add_inherited(resolver, &ending);
    observe_ending(resolver, &ending, ENDING_JOB);
    /* A toolkit that it installs stays. */
    for (; same_machine && facts < resolver->facts.count; facts++) {
        const struct fact *fact = &resolver->facts.items[facts];
        if (!(fact->when.doubts & ~path.doubts & DOUBT_TOOLKIT))
            *PUSH(resolver->arena, &past->facts) = *fact;
    }
    past->inputs = opening->frame.inputs;
    past->assumptions = path.count;
    past->digests = arena_allocate(resolver->arena, past->inputs.count + 1, sizeof *past->digests);
    resolver->path = path;
    for (size_t i = 0; i < past->inputs.count; i++)
        past->digests[i] = digest_of(resolver, past->inputs.items[i].binding);
    past->torch = same_machine ? resolver->machine.torch : opening->outer.machine.torch;
    void **newest = table_place(resolver->arena, &resolver->past_runs, key, NO_NAME);
    past->earlier = *newest;
    *newest = past;
    return past;
}

void frame_run(struct resolver *resolver, struct opening *opening) {
    const struct resolver *outer = &opening->outer;
    const struct past_run *past = NULL;
    if (opening->kind == CALL_SOURCE) {
        run_unit(resolver, CALL_SOURCE);
    } else {
        /* Only the arguments that the file reads count as its inputs. */
        opening->frame.start = ++resolver->serial;
        uint64_t key = key_of(resolver, opening);
        past = find_past_run(resolver, key);
        past = past ? past : run_anew(resolver, opening, key);
        variables_rewind(resolver, outer->log.count);
        resolver->facts.count = outer->facts.count;
        resolver->machine = outer->machine;
        resolver->machine.torch = past->torch;
    }
    resolver->frame = outer->frame;
    resolver->depth = outer->depth;
    resolver->scope = outer->scope;
    resolver->loops = outer->loops;
    resolver->path = outer->path;
    resolver->cell_is_complete = outer->cell_is_complete;
    resolver->returned = outer->returned;
    resolver->stopped = false;
    for (size_t i = 0; i < opening->frame.inputs.count && spend(resolver, 16); i++)
        variable_binding(resolver, opening->frame.inputs.items[i].variable);
    if (!past)
        return;
    for (size_t i = 0; i < past->outputs.count; i++) {
        struct change change = past->outputs.items[i];
        variable_bind(resolver, change.variable, change.binding->values,
                      change.binding->traits | TRAIT_LASTING);
    }
    /* A toolkit that the script only has as a default does not replace the caller's. */
    version_set own = past->facts.count ? toolkit_under(resolver, &resolver->path).versions : 0;
    for (size_t i = 0; i < past->facts.count && spend(resolver, sizeof(struct fact)); i++) {
        struct fact fact = past->facts.items[i];
        if (own && own != VERSIONS_ALL &&
            (fact.statement->traits & TRAIT_DEFAULT || fact.when.count > past->assumptions ||
             !(own & ~fact.versions)))
            continue;
        fact.scope = resolver->scope;
        if (fact.when.count == past->assumptions && fact.when.versions == resolver->path.versions)
            fact.when = resolver->path;
        *PUSH(resolver->arena, &resolver->facts) = fact;
    }
}
