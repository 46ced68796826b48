#include "cli/output/full/sarif.h"

#include "base/emitter.h"

/* Brackets would make a link and braces a placeholder (SARIF 3.11.5 and 3.11.6). */
static const char *plain_message(struct arena *arena, const char *text) {
    struct buffer plain = {.arena = arena};
    for (const char *c = text_printable(arena, span_of(text)); *c; c++) {
        if (is_one_of(*c, "[]\\"))
            buffer_add(&plain, "\\");
        buffer_append(&plain, (struct span){c, 1});
        if (is_one_of(*c, "{}"))
            buffer_append(&plain, (struct span){c, 1});
    }
    return buffer_text(&plain);
}

static const char *uri_of(struct arena *arena, const char *path) {
    struct buffer uri = {.arena = arena};
    bool has_drive = is_letter(path[0]) && path[1] == ':' && is_one_of(path[2], "/\\");
    if (has_drive || path[0] == '/')
        buffer_add(&uri, has_drive ? "file:///" : "file://");
    for (const char *c = path; *c; c++) {
#ifdef _WIN32
        if (*c == '\\') {
            buffer_add(&uri, "/");
            continue;
        }
#endif
        if (is_letter(*c) || is_digit(*c) || is_one_of(*c, "/-._~") || (has_drive && c == path + 1))
            buffer_append(&uri, (struct span){c, 1});
        else
            buffer_format(&uri, "%%%02X", (unsigned char)*c);
    }
    return buffer_text(&uri);
}

static void emit_text(struct emitter *json, const char *key, const char *text) {
    emit_object(json, key);
    emit_string(json, "text", text);
    emit_object_end(json);
}

/* GitHub's code scanning shows all three. */
static void emit_descriptions(struct arena *arena, struct emitter *json, enum rule rule) {
    const char *summary = plain_message(arena, rule_summary(rule)), *name = rule_name(rule);
    emit_text(json, "shortDescription", summary);
    emit_text(
        json, "fullDescription",
        text_format(
            arena,
            "%s A CUDA program runs only on the GPUs that its architecture list gives code to.",
            summary));
    emit_text(json, "help",
              text_format(arena,
                          "%s The section '%s' of ArchPolicy's docs/rules.md explains it. If it is "
                          "meant, put the comment 'archpolicy: allow %s' above the line, or add "
                          "the rule to 'allow' in .archpolicy.yaml.",
                          summary, name, name));
}

/* Lists the rules that have a finding, and gives each its index. */
static void emit_tool(struct arena *arena, struct emitter *json, const struct findings *findings,
                      size_t indexes[RULE_COUNT]) {
    struct rule_set used = {0};
    for (size_t i = 0; i < findings->count; i++)
        used.has[findings->items[i].rule] = true;
    emit_object(json, "tool");
    emit_object(json, "driver");
    emit_string(json, "name", "ArchPolicy");
    emit_string(json, "version", ARCHPOLICY_VERSION);
    emit_array(json, "rules");
    for (size_t rule = 0, count = 0; rule < RULE_COUNT; rule++) {
        if (!used.has[rule])
            continue;
        indexes[rule] = count++;
        emit_object(json, NULL);
        emit_string(json, "id", rule_name((enum rule)rule));
        emit_descriptions(arena, json, (enum rule)rule);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_object_end(json);
    emit_object_end(json);
}

static void emit_location(struct arena *arena, struct emitter *json,
                          const struct finding *finding) {
    emit_array(json, "locations");
    emit_object(json, NULL);
    emit_object(json, "physicalLocation");
    emit_object(json, "artifactLocation");
    emit_string(json, "uri", uri_of(arena, finding->path));
    emit_object_end(json);
    /* GitHub needs a line even for a whole file. */
    emit_object(json, "region");
    emit_number(json, "startLine", finding->line ? finding->line : 1);
    emit_number(json, "startColumn", finding->column ? finding->column : 1);
    emit_object_end(json);
    emit_object_end(json);
    emit_object_end(json);
    emit_array_end(json);
}

void sarif_print(struct arena *arena, const struct findings *findings) {
    struct emitter json = {.out = stdout};
    size_t indexes[RULE_COUNT] = {0};
    emit_object(&json, NULL);
    emit_string(&json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                "sarif-schema-2.1.0.json");
    emit_string(&json, "version", "2.1.0");
    emit_array(&json, "runs");
    emit_object(&json, NULL);
    emit_tool(arena, &json, findings, indexes);
    emit_string(&json, "columnKind", "unicodeCodePoints");
    emit_array(&json, "results");
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        const char *message =
            finding->fix ? text_format(arena, "%s. Fix: %s", finding->message, finding->fix)
                         : finding->message;
        emit_object(&json, NULL);
        emit_string(&json, "ruleId", rule_name(finding->rule));
        emit_number(&json, "ruleIndex", indexes[finding->rule]);
        emit_string(&json, "level", severity_name(finding->severity));
        emit_text(&json, "message", plain_message(arena, message));
        if (finding->path)
            emit_location(arena, &json, finding);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
    emit_array_end(&json);
    emit_object_end(&json);
}
