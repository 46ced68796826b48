/* What a command means for lists, whichever shell runs it. */
#include "lint/read/readers.h"

#define PRINTERS "echo printf Write-Output Write-Host Add-Content"
#define READERS                                                                                  \
    "grep egrep sed awk test [ [[ rm ls cd tr cut find findstr cat read unset Write-Error "      \
    "Write-Warning Write-Verbose Select-String Remove-Item Test-Path throw die fail error warn " \
    "log info usage"

bool take_first_word(struct traced *line, const char *words) {
    size_t start = traced_skip(*line, 0, BLANKS "@");
    size_t end = traced_until(*line, start, BLANKS "(");
    if (end == start || !span_is_among(span_slice(traced_span(*line), start, end), words))
        return false;
    *line = traced_slice(*line, traced_skip(*line, end, BLANKS), SIZE_MAX);
    return true;
}

struct traced command_join(struct arena *arena, const struct command_line *line, size_t first,
                           char separator) {
    struct draft joined = {.arena = arena};
    for (size_t i = first; i < line->count; i++) {
        if (i > first && separator)
            draft_mark(&joined, separator);
        draft_add(&joined, line->items[i]);
    }
    return draft_traced(&joined);
}

/* `echo X=1 >> $GITHUB_ENV` and its like set a variable for later steps. False for any other. */
static bool emit_export(struct builder *builder, const struct command_line *line) {
    struct traced printed = command_join(builder->arena, line, 1, ' ');
    size_t start = traced_find(printed, 0, "##vso[task.setvariable"), end, value;
    bool is_output = span_contains_any(traced_span(line->destination), "GITHUB_OUTPUT");
    if (start < printed.length) {
        start = traced_find(printed, start, " variable=") + span_of(" variable=").length;
        end = traced_until(printed, start, ";]");
        value = traced_until(printed, end, "]") + 1;
    } else if (is_output || span_contains_any(traced_span(line->destination), "GITHUB_ENV")) {
        for (size_t i = 1; i < line->count; i++)
            if (traced_has_mark(line->items[i], '=') && !traced_has_mark(line->items[i], '%')) {
                bool is_whole = i + 1 < line->count && traced_at(line->items[i + 1], 0) == '-';
                printed = is_whole ? line->items[i] : command_join(builder->arena, line, i, ' ');
                break;
            }
        start = 0;
        end = traced_until(printed, 0, "= ");
        value = end + 1;
        if (traced_at(printed, end) != '=')
            return false;
    } else {
        return false;
    }
    struct statement *assignment = build_assign(
        builder, traced_slice(printed, start, end), traced_slice(printed, value, SIZE_MAX),
        TRAIT_LASTING | TRAIT_PERSISTS | (is_output ? 0 : TRAIT_EXPORTED));
    if (is_output)
        assignment->name = span_of(
            text_format(builder->arena, "outputs.%s", span_copy(builder->arena, assignment->name)));
    return true;
}

/* The string after `bash -c` is read by a shell once more. */
static void expose_inner_script(struct builder *builder, const struct command_line *line) {
    for (size_t i = 2; i < line->count; i++) {
        struct span shell = traced_span(line->items[i - 2]);
        if (!span_is_among(traced_span(line->items[i - 1]), "-c -lc -ec -xc -exc") ||
            !span_take_suffix(&shell, "sh"))
            continue;
        const struct expression *script = expression_text(builder, line->items[i]);
        line->items[i] =
            traced_referring(builder, expression_of(builder, OPERATION_PASTE, script, NULL),
                             traced_offset(line->items[i], 0));
    }
}

/* `print_help "..."`, but not `run_and_log cmake ...`. */
static bool is_own_printer(const struct command_line *line) {
    return line->count == 2 && traced_at(line->items[1], 0) != '-' &&
           !traced_has_mark(line->items[0], '.') &&
           clue_in(CLUE_PRINTER, traced_span(line->items[0]));
}

void command_emit(struct builder *builder, const struct command_line *line) {
    if (line->count == 0)
        return;
    struct span program = traced_span(line->items[0]);
    if (span_is_among(program, "exit return throw") && !line->is_piped) {
        build_stop(builder);
    } else if (span_is_among(program, "break continue")) {
        build_jump(builder);
    } else if (span_is_among(program, "cd pushd Set-Location Push-Location") && line->count > 1) {
        build_action(builder, STATEMENT_MOVE, line->items[line->count - 1]);
    } else if (span_is_among(program, "popd Pop-Location")) {
        build_action(builder, STATEMENT_MOVE, traced_invent(builder->arena, "-", 0));
    } else if (span_is_among(program, PRINTERS)) {
        bool is_kept = line->destination.length && traced_at(line->destination, 0) != '&';
        if (!emit_export(builder, line) && is_kept &&
            !clue_in(CLUE_LOG, traced_span(line->destination)))
            build_use(builder, span_of(""), command_join(builder->arena, line, 1, ' '),
                      TRAIT_MENTION);
    } else if (!span_is_among(program, READERS) && !is_own_printer(line)) {
        uint32_t start = traced_offset(line->items[0], 0);
        expose_inner_script(builder, line);
        build_use(builder, span_of(""), command_join(builder->arena, line, 0, MARK_BREAK),
                  TRAIT_COMMAND)
            ->offset = start;
    }
}

struct traced command_pair(struct arena *arena, struct traced name, struct traced value) {
    struct traced both[] = {name, value};
    return command_join(arena, &(struct command_line){both, 2, .capacity = 2}, 0, '=');
}

/* In one word, since the value may turn out to be empty. */
static void add_option(struct builder *builder, struct command_line *line, const char *option,
                       struct traced value) {
    if (value.length)
        *PUSH(builder->arena, line) = command_pair(
            builder->arena, traced_invent(builder->arena, option, traced_offset(value, 0)), value);
}

void command_image_build(struct builder *builder, const struct image_build *build) {
    struct arena *arena = builder->arena;
    struct command_line line = {0};
    struct traced context =
        build->context.length ? build->context : traced_invent(arena, ".", build->offset);
    struct traced path[] = {context, build->file};
    *PUSH(arena, &line) = traced_invent(arena, "docker" BREAK "build", build->offset);
    *PUSH(arena, &line) = context;
    add_option(builder, &line, "--file",
               build->file_is_in_context && build->file.length
                   ? command_join(arena, &(struct command_line){path, 2, .capacity = 2}, 0, '/')
                   : build->file);
    add_option(builder, &line, "--target", build->target);
    for (size_t i = 0; i < build->arguments.count; i++) {
        *PUSH(arena, &line) = traced_invent(arena, "--build-arg", build->offset);
        *PUSH(arena, &line) = build->arguments.items[i];
    }
    build_use(builder, span_of(""), command_join(arena, &line, 0, MARK_BREAK),
              TRAIT_COMMAND | TRAIT_COPY | TRAIT_NO_TOOLKIT)
        ->offset = build->offset;
}
