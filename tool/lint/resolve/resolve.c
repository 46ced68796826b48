/* Runs the statements. */
#include "lint/resolve/matrix.h"
#include "lint/resolve/state.h"

static void run_block(struct resolver *resolver, const struct block *block);

static void forget_facts_of(struct resolver *resolver, struct span name) {
    for (size_t i = resolver->frame->first_fact; i < resolver->facts.count; i++) {
        struct fact *fact = &resolver->facts.items[i];
        if (fact->scope == resolver->scope && span_same(fact->statement->name, name) &&
            constraint_equals(&fact->when, &resolver->path))
            fact->when.versions = 0;
    }
}

/* What a caller has given in place of the statement's own value, or NULL. */
static const struct binding *given_for(struct resolver *resolver, const struct statement *statement,
                                       const struct binding *old) {
    if (statement->traits & TRAIT_ARGUMENT && resolver->frame->caller) {
        const char *name = text_format(resolver->arena, BUILD_ARGUMENT "%s",
                                       span_copy(resolver->arena, statement->name));
        return binding_named(resolver, span_of(name));
    }
    if (!old || !(old->traits & TRAIT_GIVEN))
        return NULL;
    return statement->traits & TRAIT_DEFAULT ||
                   (old->traits & ~statement->traits & TRAIT_OVERRIDE &&
                    resolver->frame->unit->file->format == BUILD_FORMAT_MAKE)
               ? old
               : NULL;
}

static void run_assignment(struct resolver *resolver, const struct statement *statement) {
    struct variable *variable = variable_named(resolver, statement->name, statement->traits);
    /* Reading the old value would make it an input of the file, which then runs again for each. */
    bool ignores_old =
        (statement->traits & (TRAIT_EXPORTED | TRAIT_DEFAULT | TRAIT_ARGUMENT)) == TRAIT_EXPORTED &&
        resolver->frame->unit->file->format != BUILD_FORMAT_MAKE &&
        (!variable->binding || variable->binding->serial < resolver->frame->start);
    struct binding *old = ignores_old ? NULL : variable_binding(resolver, variable);
    const struct binding *given = given_for(resolver, statement, old);
    if (given)
        mark_overridden(resolver, statement);
    resolver->frame->unit->gets_list |= given && variable->as_list.kind >= NAME_OWN;
    if (given && given == old)
        return;
    struct values values =
        given ? (struct values){0} : evaluate_text(resolver, statement, statement->value);
    for (size_t i = 0; given && i < given->values.count; i++)
        *PUSH(resolver->arena, &values) = given->values.items[i];
    for (size_t i = 0; i < values.count; i++) {
        /* After A=$B, the value is A's own. But an empty value stays that of B, which may be a
         * default. */
        const struct statement *earlier = values.items[i].statement;
        if (!earlier || values.items[i].text.length)
            values.items[i].statement = statement;
    }
    /* In `ARCHS=80; make; ARCHS=90`, the first list is judged here. Without the `make`, it is
     * unused. */
    if (statement->traits & TRAIT_DECLARED)
        forget_facts_of(resolver, statement->name);
    else if (old && old->depth == resolver->depth &&
             traced_until(statement->value, 0, "\1\4") == statement->value.length)
        observe_ending(resolver, &(struct changes){&(struct change){variable, old}, 1, 1},
                       old->serial > resolver->last_use ? ENDING_REPLACED : ENDING_JOB);
    if (statement->traits & TRAIT_APPEND && statement->traits & TRAIT_CODE) {
        struct values added =
            evaluate_text(resolver, statement, traced_slice(statement->value, 1, SIZE_MAX));
        observe_fragment(resolver, statement, &added);
    } else if (span_contains(traced_span(statement->value), "-D") &&
               span_contains(traced_span(statement->value), "ARCH")) {
        observe_fragment(resolver, statement, &values);
    }
    observe_toolkits(resolver, statement, variable, &values);
    variable_bind(resolver, variable, values,
                  (statement->traits & ~(unsigned)TRAIT_OVERRIDE) |
                      (old ? old->traits & TRAIT_EXPORTED : 0));
    find_hazards(resolver, statement, &values);
}

static void set_text(struct resolver *resolver, const char *name, const char *text) {
    variable_bind(resolver, variable_named(resolver, span_of(name), 0),
                  values_of_text(resolver, traced_invent(resolver->arena, text, 0)),
                  TRAIT_EXPORTED);
}

static void set_runner(struct resolver *resolver, const struct values *values) {
    static const struct {
        const char *prefix, *system;
    } hosted[] = {{"ubuntu-", "Linux"}, {"windows-", "Windows"}, {"macos-", "macOS"}};
    struct span label = traced_span(values->items[0].text);
    resolver->machine.is_hosted = resolver->machine.is_mac = false;
    for (size_t i = 0; i < COUNT_OF(hosted) && values->count == 1; i++) {
        struct span rest = label;
        if (!span_take_prefix_any_case(&rest, hosted[i].prefix))
            continue;
        /* ubuntu-22.04 is hosted. ubuntu-22.04-gpu is a custom runner, which may have a GPU. */
        const char *processor = span_take_suffix(&rest, "-arm") ? "ARM64" : "X64";
        resolver->machine.is_hosted =
            span_equals(rest, "latest") || !span_trim(rest, "0123456789.").length;
        resolver->machine.is_mac = span_equals(span_of(hosted[i].system), "macOS");
        set_text(resolver, "runner.os", hosted[i].system);
        set_text(resolver, "RUNNER_OS", hosted[i].system);
        if (resolver->machine.is_hosted && !resolver->machine.is_mac) {
            set_text(resolver, "runner.arch", processor);
            set_text(resolver, "RUNNER_ARCH", processor);
        }
    }
}

static void run_use(struct resolver *resolver, const struct statement *statement) {
    if (statement->traits & TRAIT_MENTION &&
        !(statement->traits &
          (TRAIT_APPEND | TRAIT_HIDDEN | TRAIT_UNEXPANDED | TRAIT_TORCH_BUILD))) {
        resolver->last_use = resolver->serial;
        return;
    }
    struct values values = evaluate_text(resolver, statement, statement->value);
    if (statement->traits & TRAIT_RUNNER) {
        set_runner(resolver, &values);
        return;
    }
    find_hazards(resolver, statement, &values);
    /* A toolkit that the same command names comes before any other. */
    size_t facts = resolver->facts.count;
    resolver->scope++;
    observe_toolkits(resolver, statement,
                     variable_named(resolver, statement->name, statement->traits), &values);
    enum following following = statement->traits & TRAIT_COMMAND
                                   ? follow_command(resolver, statement, &values)
                                   : FOLLOWED_NOT;
    resolver->last_use = resolver->serial;
    if (!(statement->traits & TRAIT_COPY))
        observe_use(resolver, statement, &values, following);
    resolver->scope--;
    if (following == FOLLOWED_ELSEWHERE)
        resolver->facts.count = facts;
    for (; facts < resolver->facts.count; facts++)
        resolver->facts.items[facts].scope = resolver->scope;
}

static void run_return(struct resolver *resolver, const struct statement *statement) {
    struct values values = evaluate_text(resolver, statement, statement->value);
    observe_fragment(resolver, statement, &values);
    for (size_t i = 0; i < values.count && resolver->returned; i++) {
        values.items[i].when = constraint_both(&values.items[i].when, &resolver->path);
        *PUSH(resolver->arena, resolver->returned) = values.items[i];
    }
    resolver->stopped = true;
}

/* The variable that is empty when the condition comes out as `outcome`, or NULL. */
static const struct expression *emptied_by(const struct expression *condition, bool outcome) {
    for (; condition->operation == OPERATION_NOT || condition->operation == OPERATION_FILLED;
         condition = condition->left)
        outcome ^= condition->operation == OPERATION_NOT;
    return condition->operation == OPERATION_VARIABLE && !outcome ? condition : NULL;
}

/* Under `if(NOT DEFINED LIST)`, what is appended to the list is all of it. */
static void assume_empty(struct resolver *resolver, const struct statement *statement,
                         bool outcome) {
    const struct expression *name = emptied_by(statement->condition, outcome);
    struct variable *variable =
        name ? variable_named(resolver, name->source, statement->traits) : NULL;
    if (variable && !variable_binding(resolver, variable) && variable->as_list.kind >= NAME_OWN)
        variable_bind(resolver, variable, values_of_text(resolver, (struct traced){0}), 0);
}

struct arm {
    struct changes changes;
    struct constraint
        end; /* the path after it; impossible if it cannot run, or stops the program */
};

static struct arm run_arm(struct resolver *resolver, const struct statement *statement,
                          struct constraint *when, bool outcome) {
    struct constraint outer = resolver->path;
    const struct block *block = outcome ? &statement->body : &statement->otherwise;
    struct arm arm = {{0}, constraint_both(&outer, when)};
    if (!arm.end.versions)
        return arm;
    struct route folder = resolver->machine.folder;
    size_t mark = resolver->log.count;
    resolver->path = arm.end;
    resolver->depth++;
    if (block->count)
        assume_empty(resolver, statement, outcome);
    run_block(resolver, block);
    resolver->depth--;
    /* A toolkit for which the arm exits does not get its values. */
    when->versions &= resolver->path.versions | ~arm.end.versions;
    arm = (struct arm){variables_rewind(resolver, mark), resolver->path};
    if (resolver->stopped) {
        observe_ending(resolver, &arm.changes, ENDING_JOB);
        resolver->machine.folder = folder;
        arm.end.versions = 0;
    }
    resolver->stopped = false;
    resolver->path = outer;
    return arm;
}

static void run_if(struct resolver *resolver, const struct statement *statement) {
    struct outcomes outcomes = decide(resolver, statement, statement->condition);
    struct arm first = run_arm(resolver, statement, &outcomes.if_true, true);
    struct arm second = run_arm(resolver, statement, &outcomes.if_false, false);
    resolver->stopped = !first.end.versions && !second.end.versions;
    if (resolver->stopped)
        return;
    resolver->path.versions = first.end.versions | second.end.versions;
    if (first.end.versions && second.end.versions) {
        variables_merge(resolver, &outcomes, &first.changes, &second.changes);
        return;
    }
    const struct arm *live = first.end.versions ? &first : &second;
    for (size_t i = 0; i < live->changes.count; i++) {
        struct change change = live->changes.items[i];
        variable_bind(resolver, change.variable, change.binding->values, change.binding->traits);
    }
    /* One arm exits, so what follows runs only under the condition of the other. */
    resolver->path.doubts |= live->end.doubts & DOUBT_TOOLKIT;
}

static bool is_wanted(const struct resolver *resolver, const struct statement *job) {
    const struct table *wanted = resolver->frame->wanted;
    return !wanted || !job->part || !job->part->names.length ||
           table_find(wanted, job->index, NO_NAME);
}

static void end_scope(struct resolver *resolver, const struct changes *reached, bool is_job) {
    struct changes ending = {0};
    for (size_t i = 0; i < reached->count; i++) {
        struct change change = reached->items[i];
        struct binding *outer = change.variable->binding;
        bool ends = is_job || !(change.binding->traits & TRAIT_LASTING);
        if (ends)
            *PUSH(resolver->arena, &ending) = change;
        if (outer && ends && outer->serial > resolver->frame->start)
            *(is_job ? &outer->is_judged : &outer->shadowed) = true;
    }
    size_t own = ending.count, kept = 0;
    if (is_job)
        add_inherited(resolver, &ending);
    for (size_t i = 0; i < ending.count; i++)
        if (i >= own || !ending.items[i].binding->is_judged)
            ending.items[kept++] = ending.items[i];
    ending.count = kept;
    observe_ending(resolver, &ending, is_job ? ENDING_JOB : ENDING_STEP);
}

static void run_scope(struct resolver *resolver, const struct statement *scope,
                      const struct block *cell) {
    struct resolver outer = *resolver;
    struct frame frame = *resolver->frame;
    struct values returned = {0};
    bool is_job = scope->kind == STATEMENT_JOB;
    resolver->depth++;
    resolver->scope++;
    if (scope->name.length)
        resolver->returned = &returned;
    /* A function runs where it is defined, though nothing may call it. */
    if (!is_job && scope->traits & TRAIT_CODE)
        resolver->path.doubts |= DOUBT_CONDITION;
    if (scope->traits & TRAIT_ISOLATED) {
        resolver->frame->visible_from = ++resolver->serial;
        resolver->frame->first_fact = resolver->facts.count;
    }
    if (cell) {
        resolver->cell = cell;
        run_block(resolver, cell);
    }
    run_block(resolver, &scope->body);
    /* If the work has run out, grants enough to judge what the file has set so far. */
    if (!resolver->work && !resolver->follows_calls && !resolver->is_finishing &&
        resolver->depth <= 2) {
        resolver->is_finishing = true;
        resolver->work = resolver->root->text.length;
    }
    struct changes reached = variables_rewind(resolver, outer.log.count);
    end_scope(resolver, &reached, is_job);

    resolver->frame->visible_from = frame.visible_from;
    resolver->frame->first_fact = frame.first_fact;
    resolver->depth = outer.depth;
    resolver->scope = outer.scope;
    resolver->path = outer.path;
    resolver->cell = outer.cell;
    resolver->returned = outer.returned;
    resolver->machine.folder = outer.machine.folder;
    resolver->stopped = false;
    if (is_job) {
        resolver->facts.count = outer.facts.count;
        resolver->machine = outer.machine;
    }
    for (size_t i = outer.facts.count; i < resolver->facts.count; i++)
        resolver->facts.items[i].scope = outer.scope;
    for (size_t i = 0; i < reached.count && !is_job; i++)
        if (reached.items[i].binding->traits & TRAIT_LASTING)
            variable_bind(resolver, reached.items[i].variable, reached.items[i].binding->values,
                          reached.items[i].binding->traits);
    if (scope->name.length)
        variable_bind(resolver, variable_named(resolver, scope->name, 0),
                      returned.count && returned.count <= VALUE_COUNT_LIMIT
                          ? returned
                          : values_unknown(resolver, 0),
                      0);
}

/* Where a stage has left off, for those that are built on it. */
struct stage_end {
    size_t log, facts;
    struct machine machine;
};

static void run_stages(struct resolver *resolver, const struct statement *stages) {
    struct stage_end *ends = arena_allocate(resolver->arena, stages->body.count + 1, sizeof *ends);
    struct constraint path = resolver->path;
    ends[0] = (struct stage_end){resolver->log.count, resolver->facts.count, resolver->machine};
    resolver->depth++;
    resolver->scope++;
    for (size_t i = 0; i <= stages->body.count && spend(resolver, 64); i++) {
        const struct statement *stage = i < stages->body.count ? stages->body.items[i] : NULL;
        if (stage && !is_wanted(resolver, stage))
            continue;
        struct stage_end base = ends[stage ? stage->part->level : 0];
        variables_rewind(resolver, base.log);
        resolver->facts.count = base.facts;
        resolver->machine = base.machine;
        resolver->path = path;
        if (!stage)
            break;
        run_block(resolver, &stage->body);
        resolver->stopped = false;
        struct changes reached = variables_rewind(resolver, base.log);
        for (size_t j = 0; j < reached.count; j++) {
            struct variable *variable = reached.items[j].variable;
            *PUSH(resolver->arena, &resolver->log) = (struct change){variable, variable->binding};
            variable->binding = reached.items[j].binding;
        }
        add_inherited(resolver, &reached);
        size_t next = i + 1, kept = 0;
        while (next < stages->body.count && !is_wanted(resolver, stages->body.items[next]))
            next++;
        /* A list that no command has used yet is judged in the stages built on this one. */
        bool has_child =
            next < stages->body.count && stages->body.items[next]->part->level > stage->part->level;
        for (size_t j = 0; j < reached.count; j++) {
            struct binding *binding = reached.items[j].binding;
            if (!has_child || binding->serial <= resolver->last_use)
                reached.items[kept++] = reached.items[j];
            else
                binding->observed = 0;
        }
        reached.count = kept;
        observe_ending(resolver, &reached, ENDING_JOB);
        ends[stage->part->level + 1] =
            (struct stage_end){resolver->log.count, resolver->facts.count, resolver->machine};
    }
    resolver->depth--;
    resolver->scope--;
}

static void run_job(struct resolver *resolver, const struct statement *job) {
    bool outer_complete = resolver->cell_is_complete, ran = false;
    if (!is_wanted(resolver, job))
        return;
    for (const struct matrix *matrix = job->matrices; matrix && resolver->work;
         matrix = matrix->next) {
        struct rows cells = {0};
        bool expanded = matrix_expand(resolver->arena, matrix, &cells);
        spend(resolver, (cells.count + 1) * (64 + matrix->include.count + matrix->exclude.count));
        if (!expanded)
            note_add(resolver->units->arena, &resolver->result->notes, SEVERITY_WARNING,
                     job->offset,
                     "the matrix has more than %d cells, so its values are checked one by one",
                     MATRIX_CELL_LIMIT);
        resolver->cell_is_complete = expanded && matrix->absent_is_empty;
        const size_t *copies = matrix_copies(resolver->arena, &cells);
        size_t outer_copies = resolver->copies;
        for (size_t i = 0; i < cells.count && resolver->work; i++)
            if ((resolver->copies = copies[i]))
                run_scope(resolver, job, &cells.items[i]);
        resolver->copies = outer_copies;
        ran |= cells.count > 0;
    }
    resolver->cell_is_complete = outer_complete;
    if (!ran)
        run_scope(resolver, job, NULL);
}

static void run_block(struct resolver *resolver, const struct block *block) {
    if (resolver->depth > (size_t)NESTING_LIMIT * 2)
        spend(resolver, SIZE_MAX);
    for (size_t i = 0; i < block->count && !resolver->stopped && spend(resolver, 32); i++) {
        const struct statement *statement = block->items[i];
        if (statement->is_skipped) {
            resolver->last_use =
                statement->kind == STATEMENT_ASSIGN ? resolver->last_use : resolver->serial;
            continue;
        }
        if (statement->kind == STATEMENT_ASSIGN)
            remember_path(resolver, statement);
        switch (statement->kind) {
        case STATEMENT_ASSIGN:
            run_assignment(resolver, statement);
            break;
        case STATEMENT_USE:
            run_use(resolver, statement);
            break;
        case STATEMENT_IF:
            run_if(resolver, statement);
            break;
        case STATEMENT_STEP:
            run_scope(resolver, statement, NULL);
            break;
        case STATEMENT_JOB:
            run_job(resolver, statement);
            break;
        case STATEMENT_STOP:
            resolver->stopped = true;
            break;
        case STATEMENT_RETURN:
            run_return(resolver, statement);
            break;
        case STATEMENT_LOOP:
            run_loop(resolver, statement);
            break;
        case STATEMENT_STAGES:
            run_stages(resolver, statement);
            break;
        case STATEMENT_CALL:
            follow_call(resolver, statement);
            resolver->last_use = resolver->serial;
            break;
        case STATEMENT_MOVE:
        case STATEMENT_COPY: {
            struct values paths = evaluate_text(resolver, statement, statement->value);
            (statement->kind == STATEMENT_MOVE ? route_move : route_copy)(resolver, &paths);
            break;
        }
        }
    }
}

static struct machine machine_for(const struct project_file *file) {
    struct machine machine = {.folder.anchor = ANCHOR_LOOSE, .context.anchor = ANCHOR_LOOSE};
    if (file->format == BUILD_FORMAT_DOCUMENT)
        machine.folder.anchor = ANCHOR_TOP;
    if (file->format == BUILD_FORMAT_DOCKER) {
        machine.folder.anchor = ANCHOR_MACHINE;
        machine.in_image = true;
    }
    return machine;
}

enum run { RUN_MENTIONS, RUN_ALONE, RUN_WITH_CALLS };

/* False if the work ran out. */
static bool run_root(struct units *units, struct unit *root, struct resolution *resolution,
                     enum run run) {
    struct arena scratch = {0};
    struct frame frame = {.unit = root};
    struct resolver resolver = {&scratch,
                                units,
                                &units->program,
                                root,
                                resolution,
                                .variables.ignores_case = true,
                                .path = constraint_of(VERSIONS_ALL),
                                .frame = &frame,
                                .machine = machine_for(root->file),
                                .follows_calls = run == RUN_WITH_CALLS,
                                .work = WORK_FOR_ANY_RUN + root->text.length * WORK_PER_BYTE_RUN,
                                .run = run_block};
    if (run == RUN_MENTIONS)
        observe_mentions(&resolver);
    else
        run_scope(&resolver, &(struct statement){.kind = STATEMENT_JOB, .body = root->top}, NULL);
    arena_free(&scratch);
    return resolver.work > 0 && !resolver.is_finishing;
}

void resolve_mentions(struct units *units, struct unit *unit, struct resolution *resolution) {
    unit->is_cut_short |= !unit->is_cut_short && !run_root(units, unit, resolution, RUN_MENTIONS);
}

void resolve(struct units *units, struct unit *root, struct resolution *resolution) {
    enum build_format format = root->file->format;
    /* The calls of a script were followed when its caller ran. */
    bool follows = !root->is_called || format == BUILD_FORMAT_CMAKE ||
                   format == BUILD_FORMAT_MAKE || format == BUILD_FORMAT_DOCKER;
    table_mark(units->arena, &resolution->resolved, root->source.base, NO_NAME);
    /* When the work runs out, what was seen until then stands, and a cheaper way takes over. */
    if ((follows && run_root(units, root, resolution, RUN_WITH_CALLS)) || root->is_cut_short)
        return;
    if (run_root(units, root, resolution, RUN_ALONE)) {
        if (follows)
            note_add(units->arena, &resolution->notes, SEVERITY_WARNING, root->source.base,
                     "runs more than can be followed, so it is checked by itself");
    } else if (!root->is_cut_short) {
        units_read_as_text(units, root);
        root->is_cut_short = !run_root(units, root, resolution, RUN_ALONE);
    }
}
