#include "sources/guards.h"

#include "sources/conditions.h"
#include "sources/formula.h"

#include <string.h>

/* For each target: whether it may compile the present branch of an #if, and a later one. */
struct open_conditional {
    bool *in_branch, *in_later;
    size_t line;
};

struct guard_reading {
    struct arena *arena;
    const struct macro_table *macros;
    struct condition_reader conditions;
    const char *path;
    struct {
        struct open_conditional *items;
        size_t count, capacity;
    } open; /* the first is the file itself */
    struct code_guards result;
};

static void add_unread(struct guard_reading *job, size_t line, struct span text, const char *why) {
    struct unread_guards *unread = &job->result.unread;
    if (unread->count && unread->items[unread->count - 1].path == job->path &&
        unread->items[unread->count - 1].line == line)
        return;
    *PUSH(job->arena, unread) =
        (struct unread_guard){job->path, line, lexemes_tidy(job->arena, text), why};
}

/* Keeps a condition if two targets that reach it go different ways. */
static void add_guard(struct guard_reading *job, size_t line, struct span text, const bool *reaches,
                      bool is_code) {
    const struct condition_truths *condition = condition_evaluate(&job->conditions, text);
    size_t count = job->result.targets.count, first = 0;
    while (first < count && !reaches[first])
        first++;
    if (!condition->is_guard || first == count)
        return;
    if (condition->why || (is_code && condition->is_number))
        add_unread(job, line, text,
                   condition->why ? condition->why : "it is used as a number, and not compared");
    if (is_code && condition->is_number)
        return;
    bool divides = false;
    for (size_t i = first; i < count; i++)
        divides |= reaches[i] && condition->truths[i] != condition->truths[first];
    if (!divides)
        return;
    bool *reached = memcpy(arena_allocate(job->arena, count, sizeof *reaches), reaches,
                           count * sizeof *reaches);
    *PUSH(job->arena, &job->result) = (struct code_guard){job->path,
                                                          line,
                                                          lexemes_tidy(job->arena, text),
                                                          reached,
                                                          condition->truths,
                                                          condition->tests_family};
}

static struct open_conditional *innermost_conditional(const struct guard_reading *job) {
    return &job->open.items[job->open.count - 1];
}

static void open_conditional(struct guard_reading *job, size_t line) {
    size_t count = job->result.targets.count;
    bool *room = arena_allocate(job->arena, 2 * count, sizeof *room);
    for (size_t i = 0; i < count; i++)
        room[i] = room[count + i] = !job->open.count || innermost_conditional(job)->in_branch[i];
    *PUSH(job->arena, &job->open) = (struct open_conditional){room, room + count, line};
}

static void enter_branch(struct guard_reading *job, size_t line, struct span text) {
    struct open_conditional *open = innermost_conditional(job);
    const uint64_t *truths = condition_evaluate(&job->conditions, text)->truths;
    add_guard(job, line, text, open->in_later, false);
    for (size_t i = 0; i < job->result.targets.count; i++) {
        open->in_branch[i] = open->in_later[i] && truths[i] != TRUTH_NO;
        open->in_later[i] &= truths[i] != TRUTH_YES;
    }
}

/* Whether a lexeme may be part of a comparison in code. */
static bool is_in_comparison(struct lexeme lexeme) {
    static const char *const others[] = {
        "&&", "||", "=", "+=", "-=", "*=", "/=", "|=", "&=", "return", "case"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (span_equals(lexeme.text, others[i]))
            return false;
    return !is_one_of(lexeme.text.data[0], ",;{}[]?#") && !span_equals(lexeme.text, ":");
}

/* Whether no operator joins the lexeme at `left` to the next, as in `void BOUNDS kernel`. */
static bool lexemes_are_unjoined(const struct lexemes *code, size_t left) {
    return (code->items[left].kind != LEXEME_PUNCTUATION || lexeme_is(code, left, ")")) &&
           code->items[left + 1].kind != LEXEME_PUNCTUATION;
}

/* Moves `at` by `step`, 1 or -1, to the last lexeme on that side of its comparison. */
static size_t comparison_edge(const struct lexemes *code, size_t at, int step) {
    const char *inward = step > 0 ? "(" : ")", *outward = step > 0 ? ")" : "(";
    for (size_t depth = 0, next; (next = at + (size_t)step) < code->count; at = next) {
        if (depth == 0 && (!is_in_comparison(code->items[next]) || lexeme_is(code, next, outward) ||
                           lexemes_are_unjoined(code, step > 0 ? at : next)))
            break;
        depth += lexeme_is(code, next, inward);
        depth -= lexeme_is(code, next, outward);
    }
    return at;
}

/* Reads the comparison around the name at `at`, and returns where it ends. */
static size_t read_comparison(struct guard_reading *job, size_t line, const struct lexemes *code,
                              size_t at) {
    enum { MOST_PARENTHESES = 8 };
    size_t first = comparison_edge(code, at, -1), last = comparison_edge(code, at, 1);
    for (int i = 0; i < MOST_PARENTHESES && lexeme_is(code, first - 1, "(") &&
                    lexeme_is(code, last + 1, ")") &&
                    (first < 2 || code->items[first - 2].kind != LEXEME_NAME ||
                     lexeme_is(code, first - 2, "return"));
         i++) {
        first = comparison_edge(code, first - 1, -1);
        last = comparison_edge(code, last + 1, 1);
    }
    struct span start = code->items[first].text, end = code->items[last].text;
    add_guard(job, line, (struct span){start.data, (size_t)(end.data - start.data) + end.length},
              innermost_conditional(job)->in_branch, true);
    return last;
}

static void read_mention(struct guard_reading *job, const struct directive *mention) {
    struct span after = span_slice(mention->text, mention->before, SIZE_MAX);
    struct lexemes code = {0};
    lexemes_add_text(job->arena, span_slice(mention->text, 0, mention->before), &code);
    size_t at = code.count;
    lexemes_add_text(job->arena, after, &code);
    read_comparison(job, mention->line, &code, at);
}

static void read_macro_body(struct guard_reading *job, const struct directive *definition) {
    enum { LOOK_BACK = 64 }; /* keeps a body with many comparisons linear */
    struct span body = definition->text, parameters;
    struct lexeme name;
    struct lexemes code = {0};
    lexeme_take(&body, &name);
    macros_take_parameters(&body, &parameters);
    lexemes_add_text(job->arena, body, &code);
    for (size_t at = 0; at < code.count; at++) {
        size_t from = at > LOOK_BACK ? at - LOOK_BACK : 0;
        if (macros_name_target(job->macros, code.items[at].text))
            at = from + read_comparison(job, definition->line,
                                        &(struct lexemes){code.items + from, code.count - from, 0},
                                        at - from);
    }
}

static bool concerns_target(const struct macro_table *macros, const struct directive *directive) {
    struct span rest = span_slice(directive->text, directive->before, SIZE_MAX);
    struct lexeme name;
    if (directive->kind == DIRECTIVE_MENTION)
        return lexeme_take(&rest, &name) && macros_name_target(macros, name.text);
    if (directive->kind == DIRECTIVE_DEFINE)
        return macros_mention_target(macros, rest) && !macros_defines_alias(macros, rest);
    return directive->kind <= DIRECTIVE_ELIF && macros_mention_target(macros, rest);
}

static void read_directive(struct guard_reading *job, const struct directive *directive) {
    enum directive_kind kind = directive->kind;
    if (kind == DIRECTIVE_IF)
        open_conditional(job, directive->line);
    if (kind <= DIRECTIVE_ENDIF && job->open.count == 1)
        add_unread(job, directive->line, span_of(kind == DIRECTIVE_ENDIF ? "#endif" : "#else"),
                   "no #if goes with it");
    else if (kind <= DIRECTIVE_ELSE)
        enter_branch(job, directive->line, kind == DIRECTIVE_ELSE ? span_of("1") : directive->text);
    else if (kind == DIRECTIVE_ENDIF)
        job->open.count--;
    else if (concerns_target(job->macros, directive))
        (kind == DIRECTIVE_MENTION ? read_mention : read_macro_body)(job, directive);
}

static void read_file_guards(struct guard_reading *job, const struct scanned_file *file) {
    const struct directives *directives = &file->directives;
    size_t first = directives->has_watched ? 0 : directives->count;
    while (first < directives->count && !concerns_target(job->macros, &directives->items[first]))
        first++;
    if (first == directives->count)
        return;
    job->path = file->path;
    job->open.count = 0;
    open_conditional(job, 0);
    for (size_t i = 0; i < directives->count; i++)
        read_directive(job, &directives->items[i]);
    if (job->open.count > 1)
        add_unread(job, innermost_conditional(job)->line, span_of("#if"), "no #endif goes with it");
}

/* How sure it is that the targets in `reach` compile the instruction. A device function may have no
 * guard because its callers have one. That is unlikely if it has a guard of its own, or if the
 * sources show no guard at all. */
static enum certainty certainty_of_use(const struct guard_reading *job,
                                       const struct scanned_file *file, enum inline_place place,
                                       const enum reach *reach) {
    bool is_guarded = false;
    for (size_t i = 0; i < job->result.targets.count; i++)
        is_guarded |= reach[i] == REACH_NO;
    if (place == INLINE_UNDER_CHECK)
        return CERTAINTY_OPEN;
    /* A folder may have sources that are built for targets of their own. */
    if (place == INLINE_IN_KERNEL)
        return file->is_walked ? CERTAINTY_LIKELY : CERTAINTY_SURE;
    bool has_no_guard = (!job->result.count && !job->result.unread.count) ||
                        (file->instructions.beside_kernel && !file->directives.has_watched);
    return is_guarded || has_no_guard ? CERTAINTY_LIKELY : CERTAINTY_OPEN;
}

static void read_file_instructions(struct guard_reading *job, const struct scanned_file *file) {
    const struct directives *directives = &file->directives;
    const struct branch *branch = NULL;
    const enum reach *reach = NULL;
    for (size_t i = 0, next = 0; i < file->instructions.count; i++) {
        struct inline_instruction found = file->instructions.items[i];
        for (; next < directives->count && directives->items[next].line <= found.line; next++) {
            reach = directives->items[next].branch == branch ? reach : NULL;
            branch = directives->items[next].branch;
        }
        reach = reach ? reach : branch_reach(&job->conditions, branch);
        *PUSH(job->arena, &job->result.uses) =
            (struct instruction_use){file->path, found.line, found.instruction, reach,
                                     certainty_of_use(job, file, found.place, reach)};
    }
}

void guards_learn_macros(struct arena *arena, const struct scanned_files *files,
                         struct macro_table *macros) {
    for (size_t i = 0; i < files->count; i++) {
        const struct directives *directives = &files->items[i].directives;
        for (size_t j = 0; j < directives->count; j++)
            if (directives->items[j].kind == DIRECTIVE_DEFINE)
                macros_learn(arena, macros, &directives->items[j]);
    }
    macros_find_aliases(arena, macros);
}

struct code_guards guards_read(struct arena *arena, const struct scanned_files *files,
                               const struct macro_table *macros, const struct image_set *targets,
                               int toolkit) {
    struct condition_reader conditions = {
        .arena = arena, .macros = macros, .targets = targets, .toolkit = toolkit};
    struct guard_reading job = {.arena = arena,
                                .macros = macros,
                                .conditions = conditions,
                                .result = {.targets = *targets, .toolkit = toolkit}};
    for (size_t i = 0; i < files->count; i++)
        read_file_guards(&job, &files->items[i]);
    job.conditions = conditions;
    job.conditions.follows_switches = true;
    for (size_t i = 0; i < files->count; i++)
        read_file_instructions(&job, &files->items[i]);
    return job.result;
}
