#include "cli/output/report.h"

#include "base/system.h"
#include "cli/options/options.h"
#include "model/list/declaration.h"
#include "model/rules/wording.h"

#include <stdlib.h>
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

struct gpu_row report_row_of(struct arena *arena, struct gpu gpu, struct verdict verdict) {
    struct gpu_row row = {.gpu = gpu,
                          .status = verdict.status,
                          .driver = verdict.driver,
                          .remark = wording_remark(arena, verdict, gpu.capability)};
    if (verdict.status == STATUS_CUBIN || verdict.status == STATUS_JIT)
        row.image = text_format(arena, "%s", image_name(verdict.image).text);
    return row;
}

struct gpu_rows report_rows_of(struct arena *arena, const struct image_set *images,
                               const struct criteria *criteria) {
    struct gpu_rows rows = {0};
    struct fleet fleet = criteria_rows(criteria);
    struct listed_artifact listed;
    struct shape shape = shape_of_list(images ? images : &(struct image_set){0}, criteria->toolkit);
    const struct artifact *artifact = artifact_of_shape(&listed, &shape);
    for (size_t i = 0; i < fleet.count; i++) {
        struct gpu gpu = fleet.items[i];
        *PUSH(arena, &rows) =
            report_row_of(arena, gpu,
                          images ? artifact_verdict(artifact, gpu.capability, criteria->driver)
                                 : (struct verdict){.status = STATUS_UNKNOWN});
    }
    return rows;
}

static const char *row_products(const struct gpu_row *row) {
    return row->gpu.name ? row->gpu.name : capability_products(row->gpu.capability);
}

static const char *row_detail(struct arena *arena, const struct gpu_row *row, size_t image_width) {
    struct buffer detail = {.arena = arena};
    if (row->image)
        buffer_format(&detail, "%-*s", (int)image_width, row->image);
    /* Where there is no code, the remark says what a driver has to do with it. */
    if (row->driver && row->status != STATUS_NONE)
        buffer_join(&detail, "  ", text_format(arena, "driver %d+", row->driver));
    if (row->remark)
        buffer_join(&detail, "  ", row->remark);
    if (row->ptx_bytes >= NOTABLE_PTX)
        buffer_join(&detail, "  ", wording_jit_cost(arena, row->ptx_bytes));
    return span_copy(arena, span_trim(span_of(buffer_text(&detail)), " "));
}

enum colour report_status_colour(enum status status) {
    return status == STATUS_NONE    ? COLOUR_RED
           : status == STATUS_CUBIN ? COLOUR_GREEN
                                    : COLOUR_YELLOW;
}

bool report_range_goes_on(const struct fleet *fleet, size_t index, enum platform platform) {
    if (index + 1 >= fleet->count)
        return false;
    struct fleet all = fleet_of_all();
    for (size_t i = 0; i < all.count; i++) {
        int capability = all.items[i].capability;
        if (capability > fleet->items[index].capability &&
            capability < fleet->items[index + 1].capability && *capability_products(capability) &&
            (platform == PLATFORM_AARCH64 || !capability_needs_arm(capability)))
            return false;
    }
    return true;
}

const char *report_gpu_range(struct arena *arena, const struct fleet *fleet, size_t first,
                             size_t last) {
    struct name low = capability_name(fleet->items[first].capability);
    if (fleet->items[last].capability == CAPABILITY_FUTURE)
        return first == last ? "later" : text_format(arena, "%s and later", low.text);
    return first == last ? text_format(arena, "%s", low.text)
                         : text_format(arena, "%s to %s", low.text,
                                       capability_name(fleet->items[last].capability).text);
}

void report_rows_text(struct arena *arena, const struct gpu_rows *rows) {
    size_t product_width = 0, status_width = 0, image_width = 0;
    for (size_t i = 0; i < rows->count; i++) {
        size_t product = strlen(printable(arena, row_products(&rows->items[i])));
        size_t status = strlen(status_name(rows->items[i].status));
        size_t image = rows->items[i].image ? strlen(rows->items[i].image) : 0;
        image_width = image > image_width ? image : image_width;
        product_width = product > product_width ? product : product_width;
        status_width = status > status_width ? status : status_width;
    }
    for (size_t i = 0; i < rows->count; i++) {
        const struct gpu_row *row = &rows->items[i];
        const char *status = status_name(row->status),
                   *detail = row_detail(arena, row, image_width);
        printf("  %-6s  %-*s  %s%*s%s\n", capability_name(row->gpu.capability).text,
               (int)product_width, printable(arena, row_products(row)),
               report_paint(arena, stdout, report_status_colour(row->status), status),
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
               report_markdown_text(arena, row_detail(arena, row, 0)));
    }
}

void report_row_json(struct emitter *json, const struct gpu_row *row) {
    emit_string(json, "cc", capability_name(row->gpu.capability).text);
    emit_string(json, "status", status_name(row->status));
    if (row->image)
        emit_string(json, "image", row->image);
    if (row->driver)
        emit_number(json, "driver", (uint64_t)row->driver);
    if (row->ptx_bytes) {
        emit_number(json, "ptx_bytes", row->ptx_bytes);
        emit_number(json, "jit_seconds", driver_jit_seconds(row->ptx_bytes));
    }
}

void report_rows_json(struct emitter *json, const struct gpu_rows *rows) {
    emit_array(json, "gpus");
    for (size_t i = 0; i < rows->count; i++) {
        emit_object(json, NULL);
        report_row_json(json, &rows->items[i]);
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

static int compare_words(const struct finding *a, const struct finding *b) {
    int order = strcmp(a->message, b->message);
    return order ? order : strcmp(a->advice ? a->advice : "", b->advice ? b->advice : "");
}

static int compare_messages(const void *a, const void *b) {
    const struct finding *left = *(const struct finding *const *)a,
                         *right = *(const struct finding *const *)b;
    int order = compare_words(left, right);
    return order ? order : left < right ? -1 : 1;
}

struct findings report_findings_merged(struct arena *arena, const struct findings *findings) {
    const struct finding **sorted = arena_allocate(arena, findings->count + 1, sizeof(void *));
    size_t *repeats = arena_allocate(arena, findings->count + 1, sizeof *repeats);
    for (size_t i = 0; i < findings->count; i++)
        sorted[i] = &findings->items[i];
    qsort(sorted, findings->count, sizeof(void *), compare_messages);
    for (size_t i = 0, first = 0; i < findings->count; i++) {
        /* What was not read is always named. */
        if (compare_words(sorted[i], sorted[first]) != 0 || sorted[i]->rule == RULE_UNREAD_FILE)
            first = i;
        repeats[sorted[first] - findings->items]++;
    }
    struct findings merged = {0};
    for (size_t i = 0; i < findings->count; i++) {
        struct finding finding = findings->items[i];
        if (repeats[i] > 1 && finding.path)
            finding.path = text_format(arena, "%s and %zu more", finding.path, repeats[i] - 1);
        if (repeats[i])
            *PUSH(arena, &merged) = finding;
    }
    return merged;
}

const char *report_unread_text(struct arena *arena, const struct finding *finding) {
    return text_format(arena, "%s%s", finding_place(arena, finding), finding->message);
}

void report_findings_text(struct arena *arena, FILE *stream, const struct findings *findings) {
    static const enum colour colours[] = {[SEVERITY_WARNING] = COLOUR_YELLOW,
                                          [SEVERITY_ERROR] = COLOUR_RED,
                                          [SEVERITY_NOTE] = COLOUR_BOLD};
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        enum colour colour = colours[finding->severity];
        fprintf(stream, "%s%s: %s [%s]\n", printable(arena, finding_place(arena, finding)),
                report_paint(arena, stream, colour, severity_name(finding->severity)),
                printable(arena, finding->message), rule_name(finding->rule));
        if (finding->fix)
            fprintf(stream, "  fix: %s\n", printable(arena, finding->fix));
        if (finding->advice)
            fprintf(stream, "  %s\n", printable(arena, finding->advice));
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
        if (finding->advice)
            printf(" (%s)", report_markdown_text(arena, finding->advice));
        putchar('\n');
    }
}

static void emit_finding_data(struct emitter *json, const struct finding *finding) {
    if (finding->is_lowered)
        emit_string(json, "guess", finding->guess);
    if (finding->other_fix)
        emit_string(json, "other_fix", finding->other_fix);
    if (finding->advice)
        emit_string(json, "advice", finding->advice);
    if (finding->for_user)
        emit_string(json, "for_user", finding->for_user);
    if (finding->gpus) {
        emit_array(json, "gpus");
        for (size_t i = 0; i < finding->gpus->count; i++)
            emit_string(json, NULL, capability_name(finding->gpus->items[i].capability).text);
        emit_array_end(json);
    }
    if (finding->cause)
        emit_string(json, "cause", cause_name(finding->cause));
    if (finding->driver)
        emit_number(json, "driver", (uint64_t)finding->driver);
}

struct emitter report_json_begin(const struct invocation *invocation,
                                 const struct findings *findings) {
    struct emitter json = {.out = stdout};
    emit_object(&json, NULL);
    emit_number(&json, "schema", 1);
    emit_string(&json, "command", invocation->command->name);
    if (invocation->declaration) {
        emit_string(&json, "declaration", invocation->declaration->path);
        report_strings_json(&json, "declared", &invocation->declared_keys);
    }
    const struct finding *unread = findings_first_unread(findings);
    if (unread)
        emit_string(&json, "error", report_unread_text(invocation->arena, unread));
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
        emit_finding_data(&json, finding);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    return json;
}

void report_strings_json(struct emitter *json, const char *key, const struct strings *strings) {
    emit_array(json, key);
    for (size_t i = 0; i < strings->count; i++)
        emit_string(json, NULL, strings->items[i]);
    emit_array_end(json);
}

void report_images_json(struct emitter *json, const char *key, const struct image_set *images) {
    emit_array(json, key);
    for (size_t i = 0; i < images->count; i++)
        emit_string(json, NULL, image_name(images->items[i]).text);
    emit_array_end(json);
}

void report_targets_json(struct emitter *json, const struct image_set *targets) {
    emit_array(json, "targets");
    for (size_t i = 0; i < targets->count; i++)
        emit_string(json, NULL, target_name(targets->items[i]).text);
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

void report_notes(struct arena *arena, const struct strings *notes) {
    for (size_t i = 0; i < notes->count; i++)
        report_note(arena, "%s", notes->items[i]);
}

enum exit_code exit_code_of(enum grade grade) {
    return grade == GRADE_PASS ? EXIT_FINE : grade == GRADE_FAIL ? EXIT_FINDINGS : EXIT_TROUBLE;
}
