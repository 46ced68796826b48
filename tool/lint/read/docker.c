/* Dockerfiles. Each stage is a job. */
#include "base/table.h"
#include "document/tree.h"
#include "lint/program/names.h"
#include "lint/read/readers.h"

struct stage {
    struct statement *job;
    struct part *part;
    struct buffer needs;
    struct stage *base, *first_child, *next_child;
};

/* An ARG before the first FROM. */
struct global {
    struct traced name;
    bool is_list;
    bool is_used; /* a stage declares it, or has been told that it must */
    struct {
        const struct stage **items;
        size_t count, capacity;
    } stages; /* that give the name a value */
};

struct dockerfile {
    struct builder *builder;
    struct traced text;
    size_t at;
    char escape;
    reader *shell;
    struct table stages, globals;
    struct {
        struct global **items;
        size_t count, capacity;
    } lists; /* the globals that are lists */
    struct bookmark top;
    struct stage *stage;
    struct stage root; /* its children are the stages that start from an image */
};

/* One instruction on one line. Comments and empty lines may stand between its continuations. */
static struct traced take_instruction(struct dockerfile *file) {
    struct draft joined = {.arena = file->builder->arena};
    while (file->at < file->text.length) {
        size_t end = traced_until(file->text, file->at, "\n");
        struct traced whole = traced_slice(file->text, file->at, end);
        struct traced line = traced_trim(whole, BLANKS);
        file->at = end + 1;
        if (!line.length || line.data[0] == '#')
            continue;
        bool continues = line.data[line.length - 1] == file->escape;
        draft_add(
            &joined,
            traced_slice(whole, 0, (size_t)(line.data - whole.data) + line.length - continues));
        if (!continues)
            break;
    }
    return traced_trim(draft_traced(&joined), BLANKS);
}

static struct traced next_word(struct dockerfile *file, struct traced line, size_t *at) {
    *at = traced_skip(line, *at, BLANKS);
    return shell_word(file->builder, line, at, BLANKS);
}

static size_t skip_options(struct traced line) {
    size_t at = 0;
    while (traced_has_at(line, at, "--"))
        at = traced_skip(line, traced_until(line, at, BLANKS), BLANKS);
    return at;
}

static void add_need(struct stage *stage, struct span name) {
    buffer_add(&stage->needs, " ");
    buffer_append(&stage->needs, name);
    stage->part->needs = (struct span){stage->needs.data, stage->needs.length};
}

static void read_from(struct dockerfile *file, struct traced line) {
    struct builder *builder = file->builder;
    size_t start = skip_options(line), at = start;
    struct traced image = next_word(file, line, &at);
    struct span written = span_slice(traced_span(line), start, at);
    next_word(file, line, &at);
    struct span name = traced_span(next_word(file, line, &at));
    build_leave(builder, file->top);
    build_enter(builder, 0);
    for (size_t i = 0; i < file->lists.count && !file->stage; i++)
        build_assign(builder, file->lists.items[i]->name, traced_unknown(builder->arena, 0),
                     TRAIT_COPY | TRAIT_DECLARED);
    struct stage *stage = file->stage = arena_allocate(builder->arena, 1, sizeof *stage);
    stage->job = build_detached(builder, STATEMENT_JOB, 0, span_of(""), (struct traced){0}, 0);
    stage->job->part = stage->part =
        part_of(builder, name.length ? name : span_of("<last>"), span_of(""));
    stage->needs.arena = builder->arena;
    build_into(builder, stage->job);

    /* A stage starts with the variables and the toolkit of the one that it is built on. */
    struct stage *base = table_find(&file->stages, 0, traced_span(image));
    stage->base = base ? base : &file->root;
    stage->part->level = base ? base->part->level + 1 : 0;
    stage->next_child = stage->base->first_child;
    stage->base->first_child = stage;
    if (base || (image.length > 1 && !span_contains_any(written, ": /")))
        add_need(stage, written);
    if (!base)
        build_use(builder, span_of(""), image, TRAIT_IMAGE);
    if (name.length)
        *table_place(builder->arena, &file->stages, 0, name) = stage;
}

static struct global *global_named(const struct dockerfile *file, struct traced name) {
    return table_find(&file->globals, 0, traced_span(name));
}

static struct span global_variable(struct arena *arena, struct traced name) {
    return span_of(text_format(arena, GLOBAL_ARGUMENT "%s", span_copy(arena, traced_span(name))));
}

static void add_global(struct dockerfile *file, struct traced name, struct traced value) {
    struct builder *builder = file->builder;
    struct global *global = arena_allocate(builder->arena, 1, sizeof *global);
    enum name_kind kind = name_as_list(traced_span(name)).kind;
    *global =
        (struct global){name, .is_list = (kind >= NAME_OWN && span_has_digit(traced_span(value))) ||
                                         (kind == NAME_VAGUE && is_digit(traced_at(value, 0)))};
    if (global->is_list && !global_named(file, name))
        *PUSH(builder->arena, &file->lists) = global;
    if (!global_named(file, name))
        *table_place(builder->arena, &file->globals, 0, traced_span(name)) = global;
    build_save(builder, name, global_variable(builder->arena, name));
}

static bool stage_sees(const struct stage *stage, const struct global *global) {
    enum { MOST_STEPS = 10000 };
    size_t steps = 0;
    for (; stage; stage = stage->base)
        for (size_t i = global->stages.count; i-- > 0;)
            if (global->stages.items[i] == stage || ++steps > MOST_STEPS)
                return true;
    return false;
}

static void report_hidden(struct builder *builder, struct global *global, uint32_t offset) {
    global->is_used = true;
    build_use(builder, traced_span(global->name), (struct traced){0}, TRAIT_MENTION | TRAIT_HIDDEN)
        ->offset = offset;
}

/* An ARG before the first FROM is empty in a stage that does not declare it again. */
static void check_globals(struct dockerfile *file, struct traced line) {
    for (size_t at = 0; file->lists.count && (at = traced_until(line, at, "$")) < line.length;
         at++) {
        size_t start = at + 1 + (traced_at(line, at + 1) == '{'),
               end = traced_name_end(line, start);
        struct traced name = traced_slice(line, start, end);
        struct global *global = global_named(file, name);
        if (!global || !global->is_list)
            continue;
        global->is_used |= !file->stage;
        const char *assignment = text_format(
            file->builder->arena, " %s=", span_copy(file->builder->arena, traced_span(name)));
        struct span before = span_slice(traced_span(line), 0, at);
        bool is_set_here =
            span_take_prefix(&before, assignment + 1) || span_contains(before, assignment);
        /* In `-DNAME=${NAME}` and `NAME=${NAME}`, nothing has been assigned yet. */
        is_set_here &= traced_at(line, at - 1 - (traced_at(line, at - 1) == '"')) != '=' ||
                       span_contains_any(before, "&& ;");
        if (file->stage && !is_set_here && traced_at(line, end) != ':' &&
            !stage_sees(file->stage, global))
            report_hidden(file->builder, global, traced_offset(line, at));
    }
}

static void read_variable(struct dockerfile *file, struct traced name, const struct traced *value,
                          bool is_argument) {
    struct builder *builder = file->builder;
    struct global *global = global_named(file, name);
    unsigned traits = (file->stage ? TRAIT_EXPORTED : TRAIT_NO_TOOLKIT) |
                      (is_argument ? TRAIT_ARGUMENT | TRAIT_DECLARED : 0);
    if (value) {
        build_assign(builder, name, *value, traits | (is_argument ? TRAIT_DEFAULT : 0));
    } else {
        struct span source = global ? global_variable(builder->arena, name) : traced_span(name);
        build_assign(builder, name, traced_variable(builder, source, traced_offset(name, 0)),
                     traits);
    }
    if (!file->stage) {
        add_global(file, name, value ? *value : (struct traced){0});
    } else if (global) {
        global->is_used = true;
        *PUSH(builder->arena, &global->stages) = file->stage;
    }
}

/* In one ENV line, a variable has the value that it had before the line. This saves that value, and
 * gives it to the references from `first` on that read the variable. */
static void keep_old_value(struct builder *builder, struct traced name, size_t first) {
    struct span saved = span_of(
        text_format(builder->arena, "<before>.%s", span_copy(builder->arena, traced_span(name))));
    bool is_read = false;
    for (size_t i = first; i < builder->program->references.count; i++) {
        for (const struct expression *read = builder->program->references.items[i]; read;
             read = read->left) {
            if (read->operation == OPERATION_VARIABLE &&
                span_same(read->source, traced_span(name))) {
                ((struct expression *)read)->source = saved;
                is_read = true;
            }
        }
    }
    if (is_read)
        build_save(builder, name, saved);
}

static void read_variables(struct dockerfile *file, struct traced line, bool is_argument) {
    enum { MOST_LOOKED_AT = 256 };
    struct builder *builder = file->builder;
    struct {
        struct pair {
            struct traced name, value;
            bool has_value;
            size_t later; /* the first reference after it */
        } * items;
        size_t count, capacity;
    } pairs = {0};
    for (size_t at = 0;
         (at = traced_skip(line, at, BLANKS)) < line.length && has_room_to_parse(builder->arena);) {
        size_t end = traced_until(line, at, BLANKS "=");
        bool has_sign = traced_at(line, end) == '=';
        struct pair pair = {traced_slice(line, at, end), .has_value = has_sign || !is_argument};
        at = has_sign ? end + 1 : traced_skip(line, end, BLANKS);
        if (pair.has_value) /* or ENV NAME the rest of the line */
            pair.value = shell_word(builder, line, &at, has_sign ? BLANKS : "");
        pair.later = builder->program->references.count;
        *PUSH(builder->arena, &pairs) = pair;
    }
    for (size_t i = 0; i + 1 < pairs.count && i < MOST_LOOKED_AT && !is_argument; i++)
        keep_old_value(builder, pairs.items[i].name, pairs.items[i].later);
    for (size_t i = 0; i < pairs.count; i++)
        read_variable(file, pairs.items[i].name,
                      pairs.items[i].has_value ? &pairs.items[i].value : NULL, is_argument);
}

/* The value of `key` in one of an instruction's options; empty if there is none. */
static struct traced option_value(struct traced option, const char *key) {
    size_t start = traced_find(option, 0, key) + span_of(key).length;
    return traced_slice(option, start, traced_until(option, start, ","));
}

static void copy_files(struct builder *builder, const struct command_line *paths) {
    build_action(builder, STATEMENT_COPY, command_join(builder->arena, paths, 0, MARK_BREAK));
}

/* Returns whether the files come from another stage. A bind mount is as good as a copy. */
static bool read_options(struct dockerfile *file, struct traced line) {
    bool is_from_stage = false;
    for (size_t at = 0; traced_has_at(line, at, "--"); at = traced_skip(line, at, BLANKS)) {
        struct traced option = traced_slice(line, at, traced_until(line, at, BLANKS));
        struct traced from = option_value(option, "from="),
                      paths[] = {option_value(option, "source="), option_value(option, "target=")};
        at += option.length;
        is_from_stage |= from.length > 0;
        if (from.length && file->stage)
            add_need(file->stage, traced_span(from));
        if (from.length || !paths[1].length ||
            span_contains_any(traced_span(option), "type=cache type=secret type=tmpfs type=ssh"))
            continue;
        paths[0] = paths[0].length ? paths[0] : traced_invent(file->builder->arena, ".", 0);
        copy_files(file->builder, &(struct command_line){paths, 2, .capacity = 2});
    }
    return is_from_stage;
}

static void read_copy(struct dockerfile *file, struct traced line) {
    struct command_line paths = {0};
    if (read_options(file, line))
        return;
    for (size_t at = skip_options(line); (at = traced_skip(line, at, BLANKS "[,]")) < line.length &&
                                         has_room_to_parse(file->builder->arena);)
        *PUSH(file->builder->arena, &paths) = shell_word(file->builder, line, &at, BLANKS ",]");
    copy_files(file->builder, &paths);
}

/* Orders the stages depth first, so that each comes after its base. */
static void place_stages(struct dockerfile *file) {
    struct statement *stages = build_action(file->builder, STATEMENT_STAGES, (struct traced){0});
    for (const struct stage *stage = file->root.first_child; stage;) {
        *PUSH(file->builder->arena, &stages->body) = stage->job;
        if (stage->first_child) {
            stage = stage->first_child;
            continue;
        }
        while (stage && !stage->next_child)
            stage = stage->base;
        stage = stage ? stage->next_child : NULL;
    }
}

/* Appends the lines of a here-document, if the instruction opens one. */
static struct traced with_here_document(struct dockerfile *file, struct traced line) {
    size_t start = traced_skip(line, traced_find(line, 0, "<<"), "<-\"'");
    struct span word = span_slice(traced_span(line), start, traced_name_end(line, start));
    if (!word.length || !is_letter(word.data[0]) || traced_find(line, 0, "<<<") < line.length)
        return line;
    struct draft whole = {.arena = file->builder->arena};
    draft_add(&whole, line);
    draft_mark(&whole, '\n');
    while (file->at < file->text.length) {
        size_t end = traced_until(file->text, file->at, "\n") + 1;
        struct traced next = traced_slice(file->text, file->at, end);
        file->at = end;
        draft_add(&whole, next);
        if (span_same(span_trim(traced_span(next), WHITESPACE), word))
            break;
    }
    return draft_traced(&whole);
}

/* RUN ["cmake", "."] has no shell, so nothing is expanded. False for any other form. */
static bool read_exec_form(struct builder *builder, struct traced line) {
    const struct node *documents =
        traced_at(line, 0) == '[' && traced_at(line, traced_skip(line, 1, BLANKS)) == '"'
            ? tree_parse(builder->arena, line, true, &(struct tree_problem){0})
            : NULL;
    const struct node *array = node_count(documents) ? documents->items[0].value : NULL;
    struct command_line words = {0};
    for (size_t i = 0; i < node_count(array); i++)
        *PUSH(builder->arena, &words) = array->items[i].value->text;
    if (words.count > 2 && clue_in(CLUE_POSIX_SHELL, traced_span(words.items[0])) &&
        span_is_among(traced_span(words.items[words.count - 2]), "-c -lc -ec -xc -exc")) {
        read_shell(builder, words.items[words.count - 1]);
        return true;
    }
    for (size_t i = 1; i < words.count; i++) {
        size_t sign = traced_find(words.items[i], 0, "=$");
        struct span name = span_slice(traced_span(words.items[i]), 0, sign);
        if (sign < words.items[i].length && span_take_prefix(&name, "-D") &&
            name_as_list(name).kind >= NAME_OWN)
            build_use(builder, name, words.items[i], TRAIT_MENTION | TRAIT_UNEXPANDED);
    }
    command_emit(builder, &words);
    return array != NULL;
}

static void read_run(struct dockerfile *file, struct traced line) {
    struct builder *builder = file->builder;
    read_options(file, line);
    line = with_here_document(file, traced_slice(line, skip_options(line), SIZE_MAX));
    check_globals(file, line);
    struct bookmark bookmark = build_enter(builder, 0);
    build_scope(builder, STATEMENT_STEP);
    if (!read_exec_form(builder, line))
        file->shell(builder, line);
    build_leave(builder, bookmark);
}

void read_docker(struct builder *builder, struct traced text) {
    /* Only Windows images change the escape character, and their shell is cmd. */
    bool for_windows = span_contains_any(span_slice(traced_span(text), 0, 200), "escape=`");
    struct dockerfile file = {builder,
                              text,
                              .escape = for_windows ? '`' : '\\',
                              .shell = for_windows ? read_batch : read_shell,
                              .stages.ignores_case = true,
                              .top = build_enter(builder, 0)};
    while (file.at < text.length && !builder->incomplete) {
        struct traced line = take_instruction(&file);
        size_t end = traced_until(line, 0, BLANKS);
        struct span keyword = span_slice(traced_span(line), 0, end);
        line = traced_slice(line, traced_skip(line, end, BLANKS), SIZE_MAX);
        if (span_is_among(keyword, "ARG ENV"))
            check_globals(&file, line);
        if (span_is_among(keyword, "FROM"))
            read_from(&file, line);
        else if (span_is_among(keyword, "ARG ENV"))
            read_variables(&file, line, span_is_among(keyword, "ARG"));
        else if (span_is_among(keyword, "RUN"))
            read_run(&file, line);
        else if (span_is_among(keyword, "COPY ADD") &&
                 with_here_document(&file, line).length == line.length)
            read_copy(&file, line);
        else if (span_is_among(keyword, "WORKDIR"))
            build_action(builder, STATEMENT_MOVE, shell_word(builder, line, &(size_t){0}, ""));
        else if (span_is_among(keyword, "SHELL"))
            file.shell = has_word(traced_span(line), WORDS("powershell", "pwsh")) ? read_powershell
                         : has_word(traced_span(line), WORDS("cmd"))              ? read_batch
                                                                                  : read_shell;
    }
    build_leave(builder, file.top);
    for (size_t i = 0; i < file.lists.count && file.stage; i++) {
        struct global *global = file.lists.items[i];
        if (!global->is_used && name_as_list(traced_span(global->name)).kind == NAME_STANDARD)
            report_hidden(builder, global, traced_offset(global->name, 0));
    }
    place_stages(&file);
}
