#include "cli/report.h"

#include "base/system.h"
#include "cli/options.h"

#include <string.h>

const char *report_paint(struct arena *arena, FILE *stream, enum colour colour, const char *text) {
    static const char *const codes[] = {"", "1", "1;31", "1;33", "32"};
    if (colour == COLOUR_NONE || environment_get(arena, "NO_COLOR") || !system_is_terminal(stream))
        return text;
    return text_format(arena, "\033[%sm%s\033[0m", codes[colour], text);
}

static const char *printable(struct arena *arena, const char *text) {
    return text_printable(arena, span_of(text));
}

const char *report_markdown_text(struct arena *arena, const char *text) {
    struct buffer escaped = {.arena = arena};
    const char *safe = printable(arena, text);
    for (size_t i = 0; safe[i]; i++) {
        /* An underscore inside a word, as in sm_90, is no emphasis. */
        bool inner = safe[i] == '_' && i > 0 && (is_letter(safe[i - 1]) || is_digit(safe[i - 1])) &&
                     (is_letter(safe[i + 1]) || is_digit(safe[i + 1]));
        if (is_one_of(safe[i], "\\`*_[]<>|&~$#!") && !inner)
            buffer_add(&escaped, "\\");
        buffer_append(&escaped, (struct span){safe + i, 1});
    }
    return buffer_text(&escaped);
}

struct gpu_rows report_rows_of(struct arena *arena, const struct image_set *images,
                               const struct criteria *criteria) {
    struct gpu_rows rows = {0};
    struct fleet fleet = criteria_rows(criteria);
    for (size_t i = 0; i < fleet.count; i++) {
        struct gpu_row *row = PUSH(arena, &rows);
        *row = (struct gpu_row){.gpu = fleet.items[i], .status = STATUS_UNKNOWN};
        if (!images)
            continue;
        struct coverage coverage =
            coverage_of(images, row->gpu.capability, criteria_allow_jit(criteria));
        row->status = coverage.status;
        if (coverage.status != STATUS_NONE)
            row->image = text_format(arena, "%s", image_name(coverage.image).text);
        if (coverage_is_cautious(images, row->gpu.capability))
            row->remark = "(cautious: no other 8.x cubin is counted)";
    }
    return rows;
}

static const char *row_products(const struct gpu_row *row) {
    return row->gpu.name ? row->gpu.name : capability_products(row->gpu.capability);
}

static const char *row_detail(struct arena *arena, const struct gpu_row *row) {
    struct buffer detail = {.arena = arena};
    if (row->image)
        buffer_add(&detail, row->image);
    if (row->remark)
        buffer_join(&detail, "  ", row->remark);
    return buffer_text(&detail);
}

void report_rows_text(struct arena *arena, const struct gpu_rows *rows) {
    static const enum colour colours[] = {COLOUR_RED, COLOUR_YELLOW, COLOUR_YELLOW, COLOUR_GREEN,
                                          COLOUR_YELLOW};
    size_t product_width = 0, status_width = 0;
    for (size_t i = 0; i < rows->count; i++) {
        size_t product = strlen(printable(arena, row_products(&rows->items[i])));
        size_t status = strlen(status_name(rows->items[i].status));
        product_width = product > product_width ? product : product_width;
        status_width = status > status_width ? status : status_width;
    }
    for (size_t i = 0; i < rows->count; i++) {
        const struct gpu_row *row = &rows->items[i];
        const char *status = status_name(row->status), *detail = row_detail(arena, row);
        printf("  %-6s  %-*s  %s%*s%s\n", capability_name(row->gpu.capability).text,
               (int)product_width, printable(arena, row_products(row)),
               report_paint(arena, stdout, colours[row->status], status),
               *detail ? (int)(status_width - strlen(status)) + 2 : 0, "",
               printable(arena, detail));
    }
}

void report_rows_markdown(struct arena *arena, const struct gpu_rows *rows) {
    puts("| Capability | GPUs | Status | Image |\n|---|---|---|---|");
    for (size_t i = 0; i < rows->count; i++) {
        const struct gpu_row *row = &rows->items[i];
        printf("| %s | %s | %s | %s |\n", capability_name(row->gpu.capability).text,
               report_markdown_text(arena, row_products(row)), status_name(row->status),
               report_markdown_text(arena, row_detail(arena, row)));
    }
}

void report_rows_json(struct emitter *json, const struct gpu_rows *rows) {
    emit_array(json, "gpus");
    for (size_t i = 0; i < rows->count; i++) {
        const struct gpu_row *row = &rows->items[i];
        emit_object(json, NULL);
        emit_string(json, "cc", capability_name(row->gpu.capability).text);
        emit_string(json, "status", status_name(row->status));
        if (row->image)
            emit_string(json, "image", row->image);
        emit_object_end(json);
    }
    emit_array_end(json);
}

/* "path:line:col: ", as far as it is known. */
static const char *finding_place(struct arena *arena, const struct finding *finding) {
    struct buffer place = {.arena = arena};
    if (!finding->path)
        return "";
    buffer_add(&place, finding->path);
    if (finding->line)
        buffer_format(&place, ":%zu", finding->line);
    if (finding->line && finding->column)
        buffer_format(&place, ":%zu", finding->column);
    buffer_add(&place, ": ");
    return buffer_text(&place);
}

void report_findings_text(struct arena *arena, FILE *stream, const struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        enum colour colour = finding->severity == SEVERITY_ERROR ? COLOUR_RED : COLOUR_YELLOW;
        fprintf(stream, "%s%s: %s [%s]\n", printable(arena, finding_place(arena, finding)),
                report_paint(arena, stream, colour, severity_name(finding->severity)),
                printable(arena, finding->message), rule_name(finding->rule));
        if (finding->fix)
            fprintf(stream, "  fix: %s\n", printable(arena, finding->fix));
    }
}

void report_findings_markdown(struct arena *arena, const struct findings *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        printf("%s- **%s**: %s%s (`%s`)", i ? "" : "\n", severity_name(finding->severity),
               report_markdown_text(arena, finding_place(arena, finding)),
               report_markdown_text(arena, finding->message), rule_name(finding->rule));
        if (finding->fix)
            printf(". Fix: %s", report_markdown_text(arena, finding->fix));
        putchar('\n');
    }
}

struct emitter report_json_begin(const struct invocation *invocation,
                                 const struct findings *findings) {
    struct emitter json = {.out = stdout};
    emit_object(&json, NULL);
    emit_number(&json, "schema", 1);
    emit_string(&json, "command", invocation->command->name);
    emit_array(&json, "findings");
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        emit_object(&json, NULL);
        emit_string(&json, "rule", rule_name(finding->rule));
        emit_string(&json, "severity", severity_name(finding->severity));
        emit_string(&json, "message", finding->message);
        if (finding->fix)
            emit_string(&json, "fix", finding->fix);
        if (finding->path)
            emit_string(&json, "path", finding->path);
        if (finding->line)
            emit_number(&json, "line", finding->line);
        if (finding->column)
            emit_number(&json, "column", finding->column);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    return json;
}

void report_images_json(struct emitter *json, const char *key, const struct image_set *images) {
    emit_array(json, key);
    for (size_t i = 0; i < images->count; i++)
        emit_string(json, NULL, image_name(images->items[i]).text);
    emit_array_end(json);
}

void report_note(struct arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "archpolicy: %s\n",
            printable(arena, text_format_list(arena, format, arguments)));
    va_end(arguments);
}

enum exit_code report_exit_code(const struct invocation *invocation,
                                const struct findings *findings) {
    bool fails = option_given(invocation, &option_strict)
                     ? findings->count > 0
                     : findings_count(findings, SEVERITY_ERROR) > 0;
    return fails ? EXIT_FINDINGS : EXIT_FINE;
}
