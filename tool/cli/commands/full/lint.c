#include "cli/commands/full/lint.h"

#include "base/file.h"
#include "cli/options/options.h"
#include "cli/output/full/annotations.h"
#include "cli/output/full/sarif.h"
#include "cli/output/report.h"
#include "lint/files/format.h"
#include "lint/lint.h"

static const struct option option_fix = {"--fix", NULL, "rewrite the lists that have a safe fix"};
static const struct option option_verbose = {"--verbose", NULL,
                                             "show every list, and what could not be resolved"};
static const struct option option_config = {"--config", "FILE",
                                            "read this instead of the nearest " CONFIG_NAME};
static const struct option option_lint_cuda = {"--cuda", "VERSION",
                                               "the toolkit, where a file states none"};
static const struct option option_lint_format = {"--format", "NAME", "text, json, sarif or github"};

static const char *place_of(struct arena *arena, const char *path, struct position position) {
    struct buffer place = {.arena = arena};
    buffer_add(&place, path);
    if (position.line)
        buffer_format(&place, ":%zu", position.line);
    if (position.column)
        buffer_format(&place, ":%zu", position.column);
    return buffer_text(&place);
}

/* Through the printer of the format, so that a file's text is never taken for a command. */
static void print_line(struct arena *arena, FILE *stream, enum format format, const char *line) {
    line = text_printable(arena, span_of(line));
    fprintf(stream, "%s\n", format == FORMAT_GITHUB ? annotations_plain_line(arena, line) : line);
}

static void print_lists(struct arena *arena, FILE *stream, enum format format,
                        const struct lint_report *report) {
    for (size_t i = 0; i < report->lists.count; i++) {
        const struct lint_list *list = &report->lists.items[i];
        struct buffer line = {.arena = arena};
        buffer_format(&line, "%s: list: %s (%s", place_of(arena, list->path, list->position),
                      list->text, dialect_name(list->dialect));
        if (list->name)
            buffer_format(&line, ", %s", list->name);
        if (list->toolkit)
            buffer_format(&line, ", CUDA %s", list->toolkit);
        if (list->toolkit_place)
            buffer_format(&line, " from %s", list->toolkit_place);
        buffer_add(&line, list->is_whole ? ")" : "; not known to be a whole list)");
        if (list->why_not)
            buffer_format(&line, ", not checked for %s", list->why_not);
        print_line(arena, stream, format, buffer_text(&line));
    }
}

static const char *const remark_names[] = {
    [REMARK_NOTE] = "note",  [REMARK_UNRESOLVED] = "unresolved", [REMARK_UNCHECKED] = "note",
    [REMARK_LIMIT] = "note", [REMARK_FIXED] = "fixed",           [REMARK_TROUBLE] = "trouble"};

static void print_remarks(struct arena *arena, FILE *stream, enum format format,
                          const struct lint_report *report, enum remark_kind kind) {
    for (size_t i = 0; i < report->remarks.count; i++) {
        const struct lint_remark *remark = &report->remarks.items[i];
        if (remark->kind != kind)
            continue;
        print_line(arena, stream, format,
                   remark->path ? text_format(arena, "%s: %s: %s",
                                              place_of(arena, remark->path, remark->position),
                                              remark_names[kind], remark->message)
                                : text_format(arena, "archpolicy: %s", remark->message));
    }
}

static enum rule rule_of(const struct lint_remark *remark) {
    return remark->kind == REMARK_UNCHECKED || remark->kind == REMARK_UNRESOLVED
               ? RULE_UNCHECKED_LIST
               : RULE_UNREAD_FILE;
}

/* The notes of one kind, as findings after those that `findings` has. */
static void add_notes(struct arena *arena, struct findings *findings,
                      const struct lint_report *report, enum remark_kind kind) {
    for (size_t i = 0; i < report->remarks.count; i++) {
        const struct lint_remark *remark = &report->remarks.items[i];
        if (remark->kind == kind)
            *PUSH(arena, findings) = (struct finding){rule_of(remark),
                                                      SEVERITY_NOTE,
                                                      remark->message,
                                                      .path = remark->path,
                                                      .line = remark->position.line,
                                                      .column = remark->position.column};
    }
}

/* A file that cannot be read goes to standard error, as trouble. */
static void print_findings(struct arena *arena, const struct findings *all) {
    struct findings shown = {0};
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].rule != RULE_UNREAD_FILE || all->items[i].severity != SEVERITY_ERROR)
            *PUSH(arena, &shown) = all->items[i];
    report_findings_text(arena, stdout, &shown);
}

static void print_unchecked(struct arena *arena, const struct lint_report *report,
                            bool is_verbose) {
    enum { MOST_SHOWN = 5 };
    struct findings notes = {0};
    add_notes(arena, &notes, report, REMARK_UNCHECKED);
    size_t hidden = !is_verbose && notes.count > MOST_SHOWN + 1 ? notes.count - MOST_SHOWN : 0;
    notes.count -= hidden;
    report_findings_text(arena, stderr, &notes);
    if (hidden)
        report_note(arena, "%zu more files have lists that are not checked; --verbose shows them",
                    hidden);
}

static void emit_place(struct emitter *json, const char *path, struct position position) {
    if (path)
        emit_string(json, "path", path);
    if (position.line)
        emit_number(json, "line", position.line);
    if (position.column)
        emit_number(json, "column", position.column);
}

static void print_json(const struct invocation *invocation, const struct lint_report *report) {
    struct emitter json = report_json_begin(invocation, &report->findings);
    emit_array(&json, "lists");
    for (size_t i = 0; i < report->lists.count; i++) {
        const struct lint_list *list = &report->lists.items[i];
        emit_object(&json, NULL);
        emit_place(&json, list->path, list->position);
        emit_array(&json, "images");
        for (size_t j = 0; j < list->image_count; j++)
            emit_string(&json, NULL, image_name(list->images[j]).text);
        emit_array_end(&json);
        emit_string(&json, "list", list->text);
        emit_string(&json, "dialect", dialect_name(list->dialect));
        emit_boolean(&json, "whole", list->is_whole);
        if (list->name)
            emit_string(&json, "name", list->name);
        if (list->toolkit)
            emit_string(&json, "cuda", list->toolkit);
        if (list->toolkit_place)
            emit_string(&json, "cuda_from", list->toolkit_place);
        emit_array(&json, "checked");
        for (size_t check = 0; check < CHECK_COUNT; check++)
            if (list->checked[check])
                emit_string(&json, NULL, check_name((enum check)check));
        emit_array_end(&json);
        emit_string(&json, "why_not", list->why_not);
        if (list->is_piece)
            emit_boolean(&json, "piece", true);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_array(&json, "notes");
    for (size_t i = 0; i < report->remarks.count; i++) {
        const struct lint_remark *remark = &report->remarks.items[i];
        emit_object(&json, NULL);
        emit_string(&json, "kind", remark_names[remark->kind]);
        emit_string(&json, "message", remark->message);
        if (remark->kind == REMARK_UNCHECKED || remark->kind == REMARK_LIMIT)
            emit_string(&json, "rule", rule_name(rule_of(remark)));
        emit_place(&json, remark->path, remark->position);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_number(&json, "files", report->files);
    emit_object(&json, "checked");
    emit_number(&json, "in_full", report->in_full);
    emit_number(&json, "in_part", report->in_part);
    emit_number(&json, "not_at_all", report->not_at_all);
    emit_object_end(&json);
    emit_object_end(&json);
}

static void print_summary(struct arena *arena, const struct lint_report *report) {
    size_t lists = report->in_full + report->in_part + report->not_at_all, unknown = 0;
    for (size_t i = 0; i < report->remarks.count; i++)
        unknown += report->remarks.items[i].kind == REMARK_UNRESOLVED;
    struct buffer line = {.arena = arena};
    buffer_format(
        &line, "%s in %s: %s, %s", text_counted(arena, lists, "list"),
        text_counted(arena, report->files, "file"),
        text_counted(arena, findings_count(&report->findings, SEVERITY_ERROR), "error"),
        text_counted(arena, findings_count(&report->findings, SEVERITY_WARNING), "warning"));
    if (lists)
        buffer_format(&line, "; checked %zu in full, %zu in part, %zu not at all", report->in_full,
                      report->in_part, report->not_at_all);
    if (unknown)
        buffer_format(&line, "; %s a value that no file tells",
                      unknown == 1 ? "1 place uses"
                                   : text_format(arena, "%zu places use", unknown));
    report_note(arena, "%s", buffer_text(&line));
}

static void print_declined_fixes(struct arena *arena, const struct findings *findings) {
    size_t declined = 0;
    for (size_t i = 0; i < findings->count; i++)
        declined += findings->items[i].fix != NULL;
    if (declined)
        report_note(
            arena,
            "--fix left %s for you to mend: it makes no edit that is a guess, or that takes "
            "code or features from a GPU",
            text_counted(arena, declined, "finding"));
}

static void print_report(const struct invocation *invocation, enum format format,
                         const struct lint_report *report) {
    struct arena *arena = invocation->arena;
    FILE *beside = format == FORMAT_TEXT ? stdout : stderr;
    if (option_given(invocation, &option_verbose) && format != FORMAT_JSON) {
        print_lists(arena, beside, format, report);
        print_remarks(arena, beside, format, report, REMARK_UNRESOLVED);
    }
    print_remarks(arena, beside, format, report, REMARK_FIXED);
    struct findings with_notes = {0};
    findings_append(arena, &with_notes, &report->findings);
    add_notes(arena, &with_notes, report, REMARK_NOTE);
    add_notes(arena, &with_notes, report, REMARK_UNCHECKED);
    if (format == FORMAT_JSON)
        print_json(invocation, report);
    else if (format == FORMAT_SARIF)
        sarif_print(arena, &with_notes);
    else if (format == FORMAT_GITHUB)
        annotations_print(arena, &with_notes);
    else
        print_findings(arena, &report->findings);
    fflush(stdout);
    if (format != FORMAT_GITHUB)
        print_remarks(arena, stderr, format, report, REMARK_NOTE);
    if (format == FORMAT_TEXT)
        print_unchecked(arena, report, option_given(invocation, &option_verbose));
    print_remarks(arena, stderr, format, report, REMARK_TROUBLE);
    if (format == FORMAT_TEXT && option_given(invocation, &option_fix))
        print_declined_fixes(arena, &report->findings);
    if (format == FORMAT_TEXT || format == FORMAT_GITHUB)
        print_summary(arena, report);
}

/* The settings belong to the tree that is linted, which need not be the current one. */
static bool load_config(struct invocation *invocation, struct config *config) {
    const char *given = option_value(invocation, &option_config), *folder = ".";
    if (given)
        return config_read(invocation->arena, given, config, &invocation->error);
    struct span first = span_of(invocation->operands.count ? invocation->operands.items[0] : ".");
    size_t length = first.length - path_base_name(first).length;
    if (file_kind(first.data) == FILE_DIRECTORY)
        folder = first.data;
    else if (length && file_kind(first.data) != FILE_MISSING)
        folder = span_copy(invocation->arena, span_slice(first, 0, length));
    return config_find(invocation->arena, folder, config, &invocation->error);
}

static enum exit_code run_lint(struct invocation *invocation) {
    struct config config;
    enum format format;
    if (!options_read_format(invocation, 1u << FORMAT_SARIF | 1u << FORMAT_GITHUB, &format) ||
        !load_config(invocation, &config))
        return EXIT_TROUBLE;
    struct lint_request request = {invocation->operands, &config, config.criteria,
                                   option_given(invocation, &option_fix)};
    struct lint_report report;
    if (!options_read_criteria(invocation, &request.criteria) ||
        !lint_run(invocation->arena, &request, &report, &invocation->error))
        return EXIT_TROUBLE;
    enum grade grade = grade_findings(invocation->arena, &request.criteria, &report.findings);
    print_report(invocation, format, &report);
    for (size_t i = 0; i < report.remarks.count; i++)
        if (report.remarks.items[i].kind == REMARK_TROUBLE)
            return EXIT_TROUBLE;
    return exit_code_of(grade);
}

const struct command command_lint = {
    .name = "lint",
    .operands = "[PATH...]",
    .takes_paths = true,
    .summary = "find and check every list in CI and build files",
    .details =
        "Finds the architecture lists in CI pipelines, Dockerfiles, scripts and build files,\n"
        "and checks each against the toolkit that its job uses. With no PATH it reads the\n"
        "current directory, without what git ignores. It needs no GPU and no toolkit.\n"
        "\n"
        "A comment 'archpolicy: allow RULE' on or above a line silences one finding.\n"
        "A " CONFIG_NAME " holds settings, such as 'gpus', 'cuda', 'exclude' and 'lists'.\n",
    .examples = "  archpolicy lint\n"
                "  archpolicy lint --verbose .github/workflows Dockerfile\n"
                "  archpolicy lint --fix\n"
                "  archpolicy lint --format sarif > archpolicy.sarif\n",
    .options = (const struct option *const[]){&option_fix, &option_verbose, &option_lint_cuda,
                                              &option_nvcc, &option_gpus, &option_closed,
                                              &option_min, &option_platform, &option_driver,
                                              &option_config, &option_lint_format, &option_json,
                                              &option_strict, &option_allow, NULL},
    .run = run_lint,
};
