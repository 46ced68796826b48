#include "cli/full/lint.h"

#include "base/file.h"
#include "cli/full/annotations.h"
#include "cli/full/sarif.h"
#include "cli/options.h"
#include "cli/report.h"
#include "lint/format.h"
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
        buffer_add(&line, list->is_whole ? ")" : "; not known to be a whole list)");
        print_line(arena, stream, format, buffer_text(&line));
    }
}

static const char *const remark_names[] = {"note", "unresolved", "fixed", "trouble"};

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
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_array(&json, "notes");
    for (size_t i = 0; i < report->remarks.count; i++) {
        const struct lint_remark *remark = &report->remarks.items[i];
        emit_object(&json, NULL);
        emit_string(&json, "kind", remark_names[remark->kind]);
        emit_string(&json, "message", remark->message);
        emit_place(&json, remark->path, remark->position);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_number(&json, "files", report->files);
    emit_object_end(&json);
}

static const char *counted(struct arena *arena, size_t count, const char *noun) {
    return text_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_summary(struct arena *arena, const struct lint_report *report) {
    size_t lists = 0; /* one that meets several toolkits has an entry for each */
    for (size_t i = 0; i < report->lists.count; i++) {
        const struct lint_list *list = &report->lists.items[i];
        lists += i == 0 || list[-1].path != list->path ||
                 list[-1].position.line != list->position.line ||
                 list[-1].position.column != list->position.column;
    }
    report_note(arena, "%s in %s: %s, %s", counted(arena, lists, "list"),
                counted(arena, report->files, "file"),
                counted(arena, findings_count(&report->findings, SEVERITY_ERROR), "error"),
                counted(arena, findings_count(&report->findings, SEVERITY_WARNING), "warning"));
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
    if (format == FORMAT_JSON)
        print_json(invocation, report);
    else if (format == FORMAT_SARIF)
        sarif_print(arena, &report->findings);
    else if (format == FORMAT_GITHUB)
        annotations_print(arena, &report->findings);
    else
        report_findings_text(arena, stdout, &report->findings);
    fflush(stdout);
    print_remarks(arena, stderr, format, report, REMARK_NOTE);
    print_remarks(arena, stderr, format, report, REMARK_TROUBLE);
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
    if (option_given(invocation, &option_gpus))
        request.criteria.named = (struct fleet){0};
    if (!options_read_criteria(invocation, &request.criteria) ||
        !lint_run(invocation->arena, &request, &report, &invocation->error))
        return EXIT_TROUBLE;
    print_report(invocation, format, &report);
    for (size_t i = 0; i < report.remarks.count; i++)
        if (report.remarks.items[i].kind == REMARK_TROUBLE)
            return EXIT_TROUBLE;
    return report_exit_code(invocation, &report.findings);
}

const struct command command_lint = {
    .name = "lint",
    .operands = "[PATH...]",
    .summary = "find and check every list in CI and build files",
    .details =
        "Finds the architecture lists in CI pipelines, Dockerfiles, scripts and build files,\n"
        "and checks each against the toolkit that its job uses. With no PATH it reads the\n"
        "current directory, without what git ignores. It needs no GPU and no toolkit.\n"
        "\n"
        "A comment 'archpolicy: allow RULE' on or above a line silences one finding.\n"
        "A " CONFIG_NAME " may hold 'gpus', 'exclude' and 'allow'.\n",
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
