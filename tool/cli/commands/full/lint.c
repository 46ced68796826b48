#include "cli/commands/full/lint.h"

#include "base/file.h"
#include "cli/options/options.h"
#include "cli/output/full/annotations.h"
#include "cli/output/full/sarif.h"
#include "cli/output/report.h"
#include "lint/files/format.h"
#include "lint/lint.h"
#include "sources/source_needs.h"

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

static void print_lists(struct arena *arena, FILE *stream, const struct lint_report *report) {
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
        fprintf(stream, "%s\n", text_printable(arena, span_of(buffer_text(&line))));
    }
}

/* The findings, grouped by how they are shown. */
struct sorted_findings {
    struct findings faults;     /* errors and warnings, but for `unread` */
    struct findings unread;     /* errors and notes about files */
    struct findings notes;      /* about lists */
    struct findings unresolved; /* places that use a value which no file tells */
};

static struct sorted_findings sort_findings(struct arena *arena, const struct findings *all) {
    struct sorted_findings sorted = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct finding *finding = &all->items[i];
        bool is_note = finding->severity == SEVERITY_NOTE;
        struct findings *kind =
            finding->rule == RULE_UNREAD_FILE && finding->severity != SEVERITY_WARNING
                ? &sorted.unread
            : !is_note                           ? &sorted.faults
            : finding->cause == CAUSE_UNRESOLVED ? &sorted.unresolved
                                                 : &sorted.notes;
        *PUSH(arena, kind) = *finding;
    }
    return sorted;
}

/* "path:line: label: message" */
static void print_labelled(struct arena *arena, FILE *stream, const char *label,
                           const struct findings *findings, bool with_rule) {
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        const char *line = text_format(
            arena, "%s: %s: %s",
            place_of(arena, finding->path, (struct position){finding->line, finding->column}),
            label, finding->message);
        fputs(text_printable(arena, span_of(line)), stream);
        fprintf(stream, with_rule ? " [%s]\n" : "\n", rule_name(finding->rule));
    }
}

static void print_notes(struct arena *arena, struct findings notes, bool is_verbose) {
    enum { MOST_SHOWN = 5 };
    size_t hidden = !is_verbose && notes.count > MOST_SHOWN + 1 ? notes.count - MOST_SHOWN : 0;
    notes.count -= hidden;
    report_findings_text(arena, stderr, &notes);
    if (hidden)
        report_note(arena, "%zu more notes; --verbose shows them", hidden);
}

static void emit_place(struct emitter *json, const char *path, struct position position) {
    if (path)
        emit_string(json, "path", path);
    if (position.line)
        emit_number(json, "line", position.line);
    if (position.column)
        emit_number(json, "column", position.column);
}

static void emit_note(struct emitter *json, const char *kind, const char *message,
                      const struct finding *finding) {
    emit_object(json, NULL);
    emit_string(json, "kind", kind);
    emit_string(json, "message", message);
    emit_string(json, "rule", rule_name(finding->rule));
    emit_place(json, finding->path, (struct position){finding->line, finding->column});
    emit_object_end(json);
}

static bool is_about_reading(const struct finding *finding) {
    return finding->rule == RULE_UNREAD_FILE || finding->rule == RULE_UNCHECKED_LIST;
}

/* What lint could not read or check is under "notes", and under "findings" too if it can fail. */
static void emit_notes(struct arena *arena, struct emitter *json,
                       const struct lint_report *report) {
    emit_array(json, "notes");
    for (size_t i = 0; i < report->fixed.count; i++) {
        const struct finding *fixed = &report->fixed.items[i];
        emit_note(json, "fixed",
                  text_format(arena, "%s [%s]", fixed->message, rule_name(fixed->rule)), fixed);
    }
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        if (is_about_reading(finding))
            emit_note(json,
                      finding->severity == SEVERITY_ERROR  ? "trouble"
                      : finding->cause == CAUSE_UNRESOLVED ? "unresolved"
                                                           : "note",
                      finding->message, finding);
    }
    emit_array_end(json);
}

static void print_json(const struct invocation *invocation, const struct lint_report *report) {
    struct findings findings = {0};
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct finding *finding = &report->findings.items[i];
        if (finding->severity != SEVERITY_NOTE || finding->is_lowered || !is_about_reading(finding))
            *PUSH(invocation->arena, &findings) = *finding;
    }
    struct emitter json = report_json_begin(invocation, &findings);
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
    emit_notes(invocation->arena, &json, report);
    report_strings_json(&json, "skipped_folders", &report->skipped);
    emit_number(&json, "files", report->files);
    emit_number(&json, "exported_files", report->exports);
    emit_object(&json, "checked");
    emit_number(&json, "in_full", report->in_full);
    emit_number(&json, "in_part", report->in_part);
    emit_number(&json, "not_at_all", report->not_at_all);
    emit_object_end(&json);
    emit_object_end(&json);
}

static void print_summary(struct arena *arena, const struct lint_report *report, size_t unknown) {
    size_t lists = report->in_full + report->in_part + report->not_at_all;
    struct buffer line = {.arena = arena};
    buffer_format(
        &line, "%s in %s: %s, %s", text_counted(arena, lists, "list"),
        text_counted(arena, report->files, "file"),
        text_counted(arena, findings_count(&report->findings, SEVERITY_ERROR), "error"),
        text_counted(arena, findings_count(&report->findings, SEVERITY_WARNING), "warning"));
    if (lists)
        buffer_format(&line, "; checked %zu in full, %zu in part, %zu not at all", report->in_full,
                      report->in_part, report->not_at_all);
    if (report->exports)
        buffer_format(&line, "; %s", text_counted(arena, report->exports, "exported file"));
    if (unknown)
        buffer_format(&line, "; %s a value that no file tells",
                      unknown == 1 ? "1 place uses"
                                   : text_format(arena, "%zu places use", unknown));
    struct strings skipped = {0};
    for (size_t i = 0; i < report->skipped.count; i++)
        *PUSH(arena, &skipped) = report->skipped.items[i];
    strings_abridge(arena, &skipped, 2, "folders");
    if (skipped.count)
        buffer_format(&line, "; %s skipped by name: %s",
                      text_counted(arena, report->skipped.count, "folder"),
                      text_enumerate(arena, &skipped, "and"));
    report_note(arena, "%s", buffer_text(&line));
}

static void print_declined_fixes(struct arena *arena, const struct findings *findings) {
    size_t declined = 0;
    for (size_t i = 0; i < findings->count; i++)
        declined += findings->items[i].fix != NULL;
    if (declined)
        report_note(
            arena,
            "--fix left %s for you to mend: it edits a list only where it knows every use, and "
            "takes no code or features from a GPU",
            text_counted(arena, declined, "finding"));
}

static void print_report(const struct invocation *invocation, enum format format,
                         const struct lint_report *report) {
    struct arena *arena = invocation->arena;
    struct sorted_findings sorted = sort_findings(arena, &report->findings);
    bool is_verbose = option_given(invocation, &option_verbose);
    FILE *side_stream = format == FORMAT_TEXT ? stdout : stderr;
    if (is_verbose && format != FORMAT_JSON) {
        print_lists(arena, side_stream, report);
        print_labelled(arena, side_stream, "unresolved", &sorted.unresolved, false);
    }
    print_labelled(arena, side_stream, "fixed", &report->fixed, true);
    struct findings shown = {0};
    findings_append(arena, &shown, &sorted.faults);
    findings_append(arena, &shown, &sorted.unread);
    findings_append(arena, &shown, &sorted.notes);
    if (format == FORMAT_JSON)
        print_json(invocation, report);
    else if (format == FORMAT_SARIF)
        sarif_print(arena, &shown);
    else if (format == FORMAT_GITHUB)
        annotations_print(arena, &shown);
    else
        report_findings_text(arena, stdout, &sorted.faults);
    fflush(stdout);
    if (format == FORMAT_TEXT)
        print_notes(arena, sorted.notes, is_verbose);
    if (format != FORMAT_GITHUB)
        report_findings_text(arena, stderr, &sorted.unread);
    if (format == FORMAT_TEXT && option_given(invocation, &option_fix))
        print_declined_fixes(arena, &sorted.faults);
    if (format == FORMAT_TEXT || format == FORMAT_GITHUB)
        print_summary(arena, report, sorted.unresolved.count);
}

/* The settings belong to the tree that is linted, which need not be the current one. */
static bool load_config(struct invocation *invocation, struct config *config) {
    const char *given = option_value(invocation, &option_config), *folder = ".";
    bool is_ignored = option_given(invocation, &option_no_config);
    if (given && is_ignored)
        return FAIL(&invocation->error, "--config and --no-config disagree; give one");
    if (given)
        return config_read(invocation->arena, given, config, &invocation->error);
    struct span first = span_of(invocation->operands.count ? invocation->operands.items[0] : ".");
    size_t length = first.length - path_base_name(first).length;
    if (file_kind(first.data) == FILE_DIRECTORY)
        folder = first.data;
    else if (length && file_kind(first.data) != FILE_MISSING)
        folder = span_copy(invocation->arena, span_slice(first, 0, length));
    return (is_ignored ? config_ignore : config_find)(invocation->arena, folder, config,
                                                      &invocation->error);
}

/* For the JSON: the declaration, and those of its keys that no option replaces. */
static void name_declaration(struct invocation *invocation, const struct declaration *declaration) {
    invocation->declaration = declaration;
    for (size_t i = 0; declaration && i < declaration->words.count; i++) {
        const char *key = declaration->words.items[i].key;
        if (i && key == declaration->words.items[i - 1].key)
            continue;
        const char *name = span_equals(span_of(key), "optional_gpus") ? "gpus" : key;
        const struct option *option =
            command_option(invocation->command, text_format(invocation->arena, "--%s", name));
        if (!option || option == &option_allow || !option_given(invocation, option))
            *PUSH(invocation->arena, &invocation->declared_keys) = key;
    }
}

/* To check an exported file, lint must know which targets the declared sources need. */
static bool read_declared_sources(struct invocation *invocation, struct declaration *declaration) {
    return !declaration || !declaration->sources.count ||
           needs_gather_sources(invocation->arena,
                                &(struct source_request){.paths = declaration->sources},
                                &declaration->needs, &invocation->error);
}

static enum exit_code run_lint(struct invocation *invocation) {
    struct config config;
    enum format format;
    if (!options_read_format(invocation, 1u << FORMAT_SARIF | 1u << FORMAT_GITHUB, &format) ||
        !load_config(invocation, &config))
        return EXIT_TROUBLE;
    name_declaration(invocation, config.declaration);
    struct lint_request request = {invocation->operands, &config, config.criteria,
                                   option_given(invocation, &option_fix)};
    struct lint_report report;
    if (!options_read_criteria(invocation, &request.criteria) ||
        !read_declared_sources(invocation, config.declaration) ||
        !lint_run(invocation->arena, &request, &report, &invocation->error))
        return EXIT_TROUBLE;
    enum grade grade = grade_findings(invocation->arena, &request.criteria, &report.findings);
    print_report(invocation, format, &report);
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
