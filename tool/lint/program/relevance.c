/* Two passes over a graph of statements and variables. CARRIES goes forward from what looks like a
 * list or a toolkit, to all that its value may reach. NEEDED goes back from those, to the variables
 * and conditions that they depend on. */
#include "lint/program/relevance.h"

#include "lint/files/prefilter.h"
#include "lint/program/names.h"
#include "lint/resolve/launch.h"

enum pass { CARRIES, NEEDED, PASS_COUNT };

struct link {
    struct vertex *to;
    struct link *next;
};

/* A statement or a variable. A mark goes on to the vertices that it has links to. */
struct vertex {
    struct link *links[PASS_COUNT];
    bool marks[PASS_COUNT];
    bool is_walked;  /* a statement */
    bool is_written; /* a variable */
    struct span name;
};

struct graph {
    struct arena *arena, *lasting;
    const struct program *program;
    size_t first;
    struct vertex *statements;
    struct table by_name, *read_names;
    struct {
        struct vertex **items;
        size_t count, capacity;
    } variables, pending;
    size_t steps; /* that are left; a limit, since an operand may be reached many times */
};

static void add_link(struct graph *graph, enum pass pass, struct vertex *from, struct vertex *to) {
    struct link *link = arena_allocate(graph->arena, 1, sizeof *link);
    *link = (struct link){to, from->links[pass]};
    from->links[pass] = link;
}

static struct vertex *vertex_named(struct graph *graph, struct span name) {
    struct vertex *variable = table_item(graph->arena, &graph->by_name, 0, name, sizeof *variable);
    if (variable->name.data)
        return variable;
    variable->name = name.data ? name : NO_NAME;
    return *PUSH(graph->arena, &graph->variables) = variable;
}

static struct vertex *vertex_of(const struct graph *graph, const struct statement *statement) {
    return &graph->statements[statement->index - graph->first];
}

static void link_text(struct graph *graph, const struct statement *statement, struct traced text,
                      size_t depth);

static void link_expression(struct graph *graph, const struct statement *statement,
                            const struct expression *expression, size_t depth) {
    if (!expression || depth == NESTING_LIMIT || !graph->steps)
        return;
    graph->steps--;
    struct vertex *reader = vertex_of(graph, statement);
    if (expression->operation == OPERATION_VARIABLE) {
        struct vertex *variable = vertex_named(graph, expression->source);
        add_link(graph, NEEDED, reader, variable);
        if (statement->kind == STATEMENT_IF)
            return;
        add_link(graph, CARRIES, variable, reader);
        bool is_own =
            statement->kind == STATEMENT_ASSIGN && span_same(expression->source, statement->name);
        if (!is_own && !(statement->traits & TRAIT_COPY))
            table_mark(graph->lasting, graph->read_names, 0, expression->source);
    }
    if (expression->fallback) {
        add_link(graph, CARRIES, vertex_of(graph, expression->fallback), reader);
        add_link(graph, NEEDED, reader, vertex_of(graph, expression->fallback));
    }
    link_text(graph, statement, expression->text, depth + 1);
    link_expression(graph, statement, expression->left, depth + 1);
    link_expression(graph, statement, expression->right, depth + 1);
}

static void link_text(struct graph *graph, const struct statement *statement, struct traced text,
                      size_t depth) {
    if (text.length > 2 && statement->kind != STATEMENT_IF &&
        !vertex_of(graph, statement)->marks[CARRIES])
        vertex_of(graph, statement)->marks[CARRIES] =
            text_may_hold_list(graph->program->prefilter, traced_span(text), false) ||
            (!(statement->traits & TRAIT_CODE) && (text_may_name_toolkit(traced_span(text)) ||
                                                   span_contains(traced_span(text), "torch==")));
    for (size_t at = 0; (at = traced_until(text, at, "\4")) < text.length; at++)
        link_expression(graph, statement, reference_at(graph->program, text, at), depth);
}

/* Whether another file may read it: it is exported, or looks like a version, but not Python's. */
static bool is_for_other_files(const struct statement *assignment) {
    struct traced value = assignment->value;
    size_t dot = traced_until(value, 0, ".");
    if (assignment->traits & TRAIT_CODE)
        return assignment->traits & TRAIT_CMAKE && assignment->traits & TRAIT_DECLARED;
    if (clue_in(CLUE_PYTHON, assignment->name))
        return false;
    return assignment->traits & (TRAIT_EXPORTED | TRAIT_PERSISTS | TRAIT_CMAKE) ||
           (!(assignment->traits & TRAIT_DECLARED) && value.length < 16 &&
            is_digit(traced_at(value, dot + 1)));
}

static void link_statement(struct graph *graph, const struct statement *statement) {
    enum {
        ALWAYS = TRAIT_IMAGE | TRAIT_RUNNER | TRAIT_TARGET | TRAIT_FINDCUDA | TRAIT_TORCH_BUILD |
                 TRAIT_TORCH_FLAGS | TRAIT_HIDDEN | TRAIT_UNEXPANDED
    };
    struct vertex *own = vertex_of(graph, statement);
    link_text(graph, statement, statement->value, 0);
    link_expression(graph, statement, statement->condition, 0);
    own->marks[NEEDED] = statement->traits & ALWAYS || statement->kind >= STATEMENT_STAGES ||
                         (statement->traits & TRAIT_COMMAND && launch_may_start(statement->value));
    if (!statement->name.length)
        return;
    struct vertex *variable = vertex_named(graph, statement->name);
    add_link(graph, CARRIES, variable, own);
    if (statement->kind == STATEMENT_USE)
        return;
    variable->is_written = true;
    variable->marks[NEEDED] |= statement->kind == STATEMENT_ASSIGN && is_for_other_files(statement);
    add_link(graph, CARRIES, own, variable);
    add_link(graph, NEEDED, variable, own);
}

/* `scope` is the step or job around the block, or NULL. */
static void link_block(struct graph *graph, const struct block *block, struct vertex *owner,
                       struct vertex *scope, size_t depth);

static void link_rows(struct graph *graph, const struct rows *rows, struct vertex *job) {
    for (size_t i = 0; i < rows->count; i++)
        for (size_t j = 0; j < rows->items[i].count; j++)
            add_link(graph, NEEDED, vertex_of(graph, rows->items[i].items[j]), job);
}

static void link_parts(struct graph *graph, const struct statement *statement, struct vertex *scope,
                       size_t depth) {
    struct vertex *own = vertex_of(graph, statement);
    for (const struct matrix *matrix = statement->matrices; matrix; matrix = matrix->next) {
        link_rows(graph, &matrix->include, own);
        for (size_t i = 0; i < matrix->axes.count; i++)
            link_rows(graph, &matrix->axes.items[i], own);
    }
    for (size_t i = 0; i < statement->body.count && statement->kind == STATEMENT_CALL; i++)
        vertex_of(graph, statement->body.items[i])->marks[NEEDED] |=
            !clue_in(CLUE_PYTHON, statement->body.items[i]->name);
    scope = statement->kind == STATEMENT_STEP || statement->kind == STATEMENT_JOB ? own : scope;
    link_block(graph, &statement->body, own, scope, depth + 1);
    link_block(graph, &statement->otherwise, own, scope, depth + 1);
}

static void link_block(struct graph *graph, const struct block *block, struct vertex *owner,
                       struct vertex *scope, size_t depth) {
    graph->steps = depth > (size_t)NESTING_LIMIT * 2 ? 0 : graph->steps;
    for (size_t i = 0; i < block->count && graph->steps; i++) {
        const struct statement *statement = block->items[i];
        struct vertex *own = vertex_of(graph, statement);
        if (owner)
            add_link(graph, NEEDED, own, owner);
        if (statement->kind == STATEMENT_STOP || statement->kind == STATEMENT_RETURN) {
            own->marks[NEEDED] |= !scope;
            if (scope)
                add_link(graph, NEEDED, scope, own);
            if (scope && statement->kind == STATEMENT_RETURN)
                add_link(graph, CARRIES, own, scope);
        }
        if (!own->is_walked) {
            own->is_walked = true;
            link_parts(graph, statement, scope, depth);
        }
    }
}

static void spread(struct graph *graph, enum pass pass, struct vertex *start) {
    if (start->marks[pass])
        *PUSH(graph->arena, &graph->pending) = start;
    while (graph->pending.count) {
        struct vertex *vertex = graph->pending.items[--graph->pending.count];
        for (const struct link *link = vertex->links[pass]; link; link = link->next)
            if (!link->to->marks[pass]) {
                link->to->marks[pass] = true;
                *PUSH(graph->arena, &graph->pending) = link->to;
            }
        vertex->links[pass] = NULL;
    }
}

static bool may_carry(const struct vertex *variable) {
    struct span name = variable->name;
    if ((name.length && is_digit(name.data[0])) || span_equals(name, "@"))
        return true;
    if (!variable->is_written && span_contains_any(name, "args flags opts options"))
        return !clue_in(CLUE_OTHER_FLAGS, name);
    struct toolkit_name toolkit = name_as_toolkit(name);
    return toolkit.part || (toolkit.is_location && variable->is_written) ||
           name_as_list(name).kind >= NAME_VAGUE || span_contains_any(name, "kokkos_arch");
}

void relevance_mark(struct arena *arena, const struct program *program, size_t first, size_t end,
                    const struct block *top, bool keeps_all, struct table *read_names) {
    struct arena scratch = {0};
    struct graph graph = {&scratch,
                          arena,
                          program,
                          first,
                          arena_allocate(&scratch, end - first + 1, sizeof(struct vertex)),
                          .by_name.ignores_case = true,
                          .read_names = read_names,
                          .steps = 1000000 + (end - first) * 64};
    for (size_t i = first; i < end; i++)
        link_statement(&graph, program->statements.items[i]);
    link_block(&graph, top, NULL, NULL, 0);
    for (size_t i = 0; i < graph.variables.count; i++)
        graph.variables.items[i]->marks[CARRIES] = may_carry(graph.variables.items[i]);
    for (enum pass pass = CARRIES; pass < PASS_COUNT; pass++) {
        for (size_t i = 0; i < end - first; i++) {
            graph.statements[i].marks[pass] |= graph.statements[i].marks[CARRIES];
            spread(&graph, pass, &graph.statements[i]);
        }
        for (size_t i = 0; i < graph.variables.count; i++)
            spread(&graph, pass, graph.variables.items[i]);
    }
    for (size_t i = first; i < end && graph.steps && !keeps_all; i++)
        ((struct statement *)program->statements.items[i])->is_skipped =
            !graph.statements[i - first].marks[NEEDED];
    arena_free(&scratch);
}
