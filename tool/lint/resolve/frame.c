#include "lint/resolve/frame.h"

enum { VISITS_TRIED = 16 };

/* One run of a file: what it read of its callers', and what it left to them. */
struct visit {
    const struct visit *earlier; /* in the same circumstances */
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
        if (guard_both(&value->guard, &resolver->path).versions)
            digest = hash_value(
                resolver, hash_add(hash_add(digest, value->guard.versions), value->guard.doubts),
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

static const struct visit *find_visit(struct resolver *resolver, uint64_t key) {
    const struct visit *visit = table_find(&resolver->visits, key, NO_NAME);
    for (size_t tried = 0; visit && tried < VISITS_TRIED; tried++, visit = visit->earlier) {
        const struct change *input = visit->inputs.items;
        size_t same = 0;
        while (same < visit->inputs.count && spend(resolver, 4) &&
               visit->digests[same] ==
                   digest_of(resolver, variable_binding(resolver, input[same].variable)))
            same++;
        if (same == visit->inputs.count)
            return visit;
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
        frame->process = frame->start;
    if (kind == CALL_DOCKER || kind == CALL_WORKFLOW) {
        frame->wall = frame->start;
        frame->first_fact = resolver->facts.count;
        frame->is_open = false;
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
        if (span_holds_any(name, "$ \1"))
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
    const struct block *top = &resolver->frame->unit->top;
    bool is_one_job =
        top->count == 1 && top->items[0]->kind == STATEMENT_JOB && !top->items[0]->matrices;
    resolver->run(resolver, (kind == CALL_ACTION || kind == CALL_TEMPLATE) && is_one_job
                                ? &top->items[0]->body
                                : top);
}

static const struct visit *make_visit(struct resolver *resolver, const struct opening *opening,
                                      uint64_t key) {
    struct visit *visit = arena_allocate(resolver->arena, 1, sizeof *visit);
    enum call_kind kind = opening->kind;
    size_t mark = resolver->trail.count, facts = opening->frame.own_facts;
    struct guard path = resolver->path;
    run_unit(resolver, kind);
    struct changes reached = variables_rewind(resolver, mark), ending = {0};
    unsigned stays = kind == CALL_TEMPLATE ? TRAIT_PERSISTS | TRAIT_EXPORTED : TRAIT_PERSISTS;
    for (size_t i = 0; i < reached.count; i++) {
        const struct binding *binding = reached.items[i].binding;
        if (binding->traits & stays)
            *PUSH(resolver->arena, &visit->outputs) = reached.items[i];
        else if (!binding->settled)
            *PUSH(resolver->arena, &ending) = reached.items[i];
    }
    bool shares_machine =
        kind == CALL_SCRIPT || kind == CALL_ACTION || kind == CALL_TEMPLATE || kind == CALL_RECIPE;
    if (shares_machine && resolver->facts.count > facts)
        add_inherited(resolver, &ending);
    observe_ending(resolver, &ending, ENDING_JOB);
    /* A toolkit that it installs stays. */
    for (; shares_machine && facts < resolver->facts.count; facts++) {
        const struct fact *fact = &resolver->facts.items[facts];
        if (!(fact->guard.doubts & ~path.doubts & DOUBT_TOOLKIT))
            *PUSH(resolver->arena, &visit->facts) = *fact;
    }
    visit->inputs = opening->frame.inputs;
    visit->assumptions = path.count;
    visit->digests =
        arena_allocate(resolver->arena, visit->inputs.count + 1, sizeof *visit->digests);
    resolver->path = path;
    for (size_t i = 0; i < visit->inputs.count; i++)
        visit->digests[i] = digest_of(resolver, visit->inputs.items[i].binding);
    visit->torch = shares_machine ? resolver->machine.torch : opening->outer.machine.torch;
    void **newest = table_place(resolver->arena, &resolver->visits, key, NO_NAME);
    visit->earlier = *newest;
    *newest = visit;
    return visit;
}

void frame_run(struct resolver *resolver, struct opening *opening) {
    const struct resolver *outer = &opening->outer;
    const struct visit *visit = NULL;
    if (opening->kind == CALL_SOURCE) {
        run_unit(resolver, CALL_SOURCE);
    } else {
        /* What the call has bound counts as input, so an option that nothing reads changes nothing.
         */
        opening->frame.start = ++resolver->serial;
        uint64_t key = key_of(resolver, opening);
        visit = find_visit(resolver, key);
        visit = visit ? visit : make_visit(resolver, opening, key);
        variables_rewind(resolver, outer->trail.count);
        resolver->facts.count = outer->facts.count;
        resolver->machine = outer->machine;
        resolver->machine.torch = visit->torch;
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
    if (!visit)
        return;
    for (size_t i = 0; i < visit->outputs.count; i++) {
        struct change change = visit->outputs.items[i];
        variable_bind(resolver, change.variable, change.binding->values,
                      change.binding->traits | TRAIT_LASTING);
    }
    /* A script's default says nothing against the toolkit that its caller has. */
    version_set own = visit->facts.count ? toolkit_under(resolver, &resolver->path).versions : 0;
    for (size_t i = 0; i < visit->facts.count && spend(resolver, sizeof(struct fact)); i++) {
        struct fact fact = visit->facts.items[i];
        if (own && own != VERSIONS_ALL &&
            (fact.statement->traits & TRAIT_DEFAULT || fact.guard.count > visit->assumptions ||
             !(own & ~fact.versions)))
            continue;
        fact.scope = resolver->scope;
        if (fact.guard.count == visit->assumptions &&
            fact.guard.versions == resolver->path.versions)
            fact.guard = resolver->path;
        *PUSH(resolver->arena, &resolver->facts) = fact;
    }
}
