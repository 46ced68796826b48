/* Dockerfiles. Each stage is a job. */
#include "lint/index.h"
#include "lint/read/readers.h"

struct stage {
    struct span name;
    const struct statement *job;
};

struct dockerfile {
    struct builder *builder;
    struct passage text;
    size_t at;
    char escape;
    reader *shell;
    struct index stages;
    struct bookmark top;
    bool in_stage;
};

/* One instruction on one line. Comments and empty lines may stand between its continuations. */
static struct passage take_instruction(struct dockerfile *file) {
    struct draft joined = {.arena = file->builder->arena};
    while (file->at < file->text.length) {
        size_t end = passage_until(file->text, file->at, "\n");
        struct passage whole = passage_slice(file->text, file->at, end);
        struct passage line = passage_trim(whole, BLANKS);
        file->at = end + 1;
        if (!line.length || line.data[0] == '#')
            continue;
        bool continues = line.data[line.length - 1] == file->escape;
        draft_add(
            &joined,
            passage_slice(whole, 0, (size_t)(line.data - whole.data) + line.length - continues));
        if (!continues)
            break;
    }
    return passage_trim(draft_passage(&joined), BLANKS);
}

static struct passage next_word(struct dockerfile *file, struct passage line, size_t *at) {
    *at = passage_skip(line, *at, BLANKS);
    return shell_word(file->builder, line, at, BLANKS);
}

static size_t skip_options(struct passage line) {
    size_t at = 0;
    while (passage_has_at(line, at, "--"))
        at = passage_skip(line, passage_until(line, at, BLANKS), BLANKS);
    return at;
}

static void read_from(struct dockerfile *file, struct passage line) {
    struct builder *builder = file->builder;
    size_t at = skip_options(line);
    struct passage image = next_word(file, line, &at);
    build_leave(builder, file->top);
    build_enter(builder, TRAIT_NO_GPU);
    struct stage *stage = arena_allocate(builder->arena, 1, sizeof *stage);
    stage->job = build_scope(builder, STATEMENT_JOB);
    file->in_stage = true;

    /* A stage starts with the variables and the toolkit of the one that it is built on. */
    const struct index_entry *entry = index_first(&file->stages, span_hash(passage_span(image), 0));
    const struct stage *base = entry ? entry->item : NULL;
    if (base && span_same_any_case(base->name, passage_span(image))) {
        struct statement *again =
            build_detached(builder, STATEMENT_IF, 0, span_of(""), (struct passage){0}, 0);
        again->condition = expression_text(builder, passage_invent(builder->arena, "true", 0));
        again->body = base->job->body;
        build_place(builder, again);
    } else {
        build_use(builder, span_of(""), image, TRAIT_IMAGE);
    }
    next_word(file, line, &at);
    stage->name = passage_span(next_word(file, line, &at));
    index_add(builder->arena, &file->stages, span_hash(stage->name, 0), stage);
}

static void read_variables(struct dockerfile *file, struct passage line, bool is_argument) {
    struct builder *builder = file->builder;
    unsigned traits = !is_argument ? 0 : TRAIT_DEFAULT | TRAIT_DECLARED;
    for (size_t at = 0; (at = passage_skip(line, at, BLANKS)) < line.length;) {
        size_t end = passage_until(line, at, BLANKS "=");
        struct passage name = passage_slice(line, at, end);
        at = end + 1;
        if (passage_at(line, end) == '=') {
            build_assign(builder, name, shell_word(builder, line, &at, BLANKS),
                         traits | (file->in_stage ? 0 : TRAIT_DORMANT));
        } else if (!is_argument) { /* ENV NAME the rest of the line */
            at = passage_skip(line, at, BLANKS);
            build_assign(builder, name, shell_word(builder, line, &at, ""), 0);
        } else if (file->in_stage) { /* brings in the one from before the first FROM */
            build_append(builder, name, '\0', (struct passage){0});
        }
    }
}

/* Appends the lines of a here-document, if the instruction opens one. */
static struct passage with_here_document(struct dockerfile *file, struct passage line) {
    size_t start = passage_skip(line, passage_find(line, 0, "<<"), "<-\"'");
    struct span word = span_slice(passage_span(line), start, passage_name_end(line, start));
    if (!word.length || !is_letter(word.data[0]) || passage_find(line, 0, "<<<") < line.length)
        return line;
    struct draft whole = {.arena = file->builder->arena};
    draft_add(&whole, line);
    draft_mark(&whole, '\n');
    while (file->at < file->text.length) {
        size_t end = passage_until(file->text, file->at, "\n") + 1;
        struct passage next = passage_slice(file->text, file->at, end);
        file->at = end;
        draft_add(&whole, next);
        if (span_same(span_trim(passage_span(next), WHITESPACE), word))
            break;
    }
    return draft_passage(&whole);
}

static void read_run(struct dockerfile *file, struct passage line) {
    struct builder *builder = file->builder;
    line = with_here_document(file, passage_slice(line, skip_options(line), SIZE_MAX));
    struct bookmark bookmark = build_enter(builder, 0);
    build_scope(builder, STATEMENT_STEP);
    if (passage_at(line, 0) == '[' && passage_at(line, passage_skip(line, 1, BLANKS)) == '"' &&
        line.data[line.length - 1] == ']' && passage_find(line, 0, "\",") < line.length) {
        struct command_line words = {0};
        for (size_t at = 0; (at = passage_until(line, at, "\"")) < line.length;)
            *PUSH(builder->arena, &words) = shell_word(builder, line, &at, BLANKS ",]");
        command_emit(builder, &words);
    } else {
        file->shell(builder, line);
    }
    build_leave(builder, bookmark);
}

void read_docker(struct builder *builder, struct passage text) {
    /* Only Windows images change the escape character, and their shell is cmd. */
    bool for_windows = span_holds_any(span_slice(passage_span(text), 0, 200), "escape=`");
    struct dockerfile file = {builder, text, .escape = for_windows ? '`' : '\\',
                              .shell = for_windows ? read_batch : read_shell,
                              .top = build_enter(builder, TRAIT_NO_GPU)};
    while (file.at < text.length && !builder->program->incomplete) {
        struct passage line = take_instruction(&file);
        size_t end = passage_until(line, 0, BLANKS);
        struct span keyword = span_slice(passage_span(line), 0, end);
        line = passage_slice(line, passage_skip(line, end, BLANKS), SIZE_MAX);
        if (span_is_among(keyword, "FROM"))
            read_from(&file, line);
        else if (span_is_among(keyword, "ARG ENV"))
            read_variables(&file, line, span_is_among(keyword, "ARG"));
        else if (span_is_among(keyword, "RUN"))
            read_run(&file, line);
        else if (span_is_among(keyword, "COPY ADD"))
            with_here_document(&file, line);
        else if (span_is_among(keyword, "SHELL"))
            file.shell = span_holds_any(passage_span(line), "powershell pwsh") ? read_powershell
                         : span_holds_any(passage_span(line), "cmd")           ? read_batch
                                                                               : read_shell;
    }
    build_leave(builder, file.top);
}
