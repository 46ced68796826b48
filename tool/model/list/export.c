#include "model/list/export.h"

#include "model/list/export_script.h"
#include "model/list/export_table.h"

#include <inttypes.h>
#include <string.h>

enum { EXPORT_VERSION = 1 };

/* FNV-1a of the words, so that line ends and a formatter's layout do not count. Files store it. */
static struct span export_checksum(struct arena *arena, struct span text) {
    uint32_t sum = 2166136261u;
    for (struct span word; span_take_word(&text, "()" WHITESPACE, &word);)
        for (size_t i = 0; i <= word.length; i++)
            sum = (sum ^ (unsigned char)(i < word.length ? word.data[i] : ' ')) * 16777619u;
    return span_of(text_format(arena, "%08" PRIx32, sum));
}

/* A checksum of the declaration's values. With `sources` it covers the lists too, since a change in
 * the sources shows only there. */
static struct span request_checksum(struct arena *arena, const struct declaration *declaration,
                                    const struct export_table *table, int newest) {
    struct buffer text = {.arena = arena};
    for (size_t i = 0; i < declaration->words.count; i++)
        buffer_format(&text, "%s %s\n", declaration->words.items[i].key,
                      declaration->words.items[i].word);
    for (size_t i = 0; declaration->sources.count && i < table->count; i++)
        if (table->items[i].list && table->items[i].version <= newest)
            buffer_format(&text, "%s\n", table->items[i].list);
    return export_checksum(arena, span_of(buffer_text(&text)));
}

/* Replaces each character that is special in a quoted argument of CMake, or in a row. */
static const char *export_cell(struct arena *arena, const char *text, char semicolon) {
    char *cell = span_copy(arena, span_of(text));
    for (char *c = cell; *c; c++)
        if (!is_letter(*c) && !is_digit(*c) && !is_one_of(*c, " .,:()'_-"))
            *c = (char)(*c == ';' ? semicolon : '?');
    return cell;
}

static void write_table(struct buffer *text, const struct export_table *table) {
    enum { WIDEST_PADDED = 60 };
    int width = 0, cpu_width = table->items[table->count - 1].platform ? 7 : 3;
    for (size_t i = 0; i < table->count; i++) {
        int own = (int)strlen(table->items[i].list ? table->items[i].list : "stop");
        width = own > width && own <= WIDEST_PADDED ? own : width;
    }
    buffer_add(text, "set(_archpolicy_export_rows # CPU | from CUDA | list | GPUs. The last row "
                     "that fits counts.\n");
    for (size_t i = 0; i < table->count; i++) {
        const struct export_row *row = &table->items[i];
        buffer_format(text, "    \"%-*s | %s | %-*s | %s\"\n", cpu_width,
                      row->platform ? platform_name(row->platform) : "any",
                      version_name(row->version).text, width,
                      export_cell(text->arena, row->list ? row->list : "stop", ' '),
                      export_cell(text->arena, row->gpus, ','));
    }
    buffer_add(text, ")\n\n");
}

static const char *export_from_table(struct arena *arena, const struct declaration *declaration,
                                     struct list_format format, const struct export_table *table) {
    const struct criteria *criteria = declaration->criteria;
    struct buffer body = {.arena = arena};
    buffer_format(&body,
                  "# The %s policy. Do not edit: %s.\n"
                  "# include() this before project(). Once CUDA is enabled or found, and before "
                  "any target, call\n"
                  "#     archpolicy_apply([OPTION your_cache_variable] [OUTPUT variable])\n"
                  "# %s. A builder's own list wins.\n",
                  policy_name(declaration->policy),
                  declaration->path ? "change " CONFIG_NAME ", and run `archpolicy lint --fix`"
                                    : "run `archpolicy export` again",
                  export_script_usage(format));
    write_table(&body, table);
    export_script_write(&body, format,
                        !criteria->closed && !criteria->allowed.has[RULE_SPECIFIC_PTX_TAIL]);
    int newest = toolkit_newest_version();
    return text_format(
        arena, EXPORT_MARK "%d: %s, %s, up to CUDA %s, checksums %s %s\n%s", EXPORT_VERSION,
        declaration->path ? "declaration" : "options",
        format.numbers ? "numbers" : dialect_name(format.dialect), version_name(newest).text,
        request_checksum(arena, declaration, table, newest).data,
        export_checksum(arena, span_of(buffer_text(&body))).data, buffer_text(&body));
}

bool export_text(struct arena *arena, const struct declaration *declaration,
                 struct list_format format, const char **text, struct error *error) {
    struct export_table table = {0};
    if (!export_table_make(arena, declaration, format, &table, error))
        return false;
    *text = export_from_table(arena, declaration, format, &table);
    return true;
}

/* What cannot be read stays zero, and the checksum of the contents then fails. */
static void read_stamp(struct span line, struct export_stamp *stamp) {
    enum { ORIGIN, FORMAT, NEWEST = 5, REQUEST = 7, CONTENTS, WORD_COUNT };
    struct span words[WORD_COUNT] = {0};
    span_take_number(&line, &stamp->version);
    for (size_t i = 0; i < WORD_COUNT; i++)
        span_take_word(&line, ":, \t", &words[i]);
    stamp->is_declared = !span_equals(words[ORIGIN], "options");
    if (!list_format_parse(words[FORMAT], &stamp->format) ||
        !version_parse(words[NEWEST], &stamp->newest))
        return;
    stamp->request = words[REQUEST];
    stamp->contents = words[CONTENTS];
}

bool export_recognise(struct span file, struct export_stamp *stamp) {
    *stamp = (struct export_stamp){.body = file, .request = {"", 0}, .contents = {"", 0}};
    span_take_prefix(&stamp->body, "\xEF\xBB\xBF");
    while (stamp->body.length) {
        stamp->above = span_slice(file, 0, file.length - stamp->body.length);
        struct span line = span_trim(span_take_line(&stamp->body), WHITESPACE);
        if (span_take_prefix(&line, EXPORT_MARK)) {
            read_stamp(line, stamp);
            return true;
        }
        if (line.length && line.data[0] != '#')
            break;
    }
    return false;
}

bool export_compare(struct arena *arena, const struct declaration *declaration, struct span file,
                    struct export_comparison *comparison, struct error *error) {
    struct export_stamp old, fresh;
    *comparison = (struct export_comparison){EXPORT_NONE, NULL};
    if (!export_recognise(file, &old))
        return true;
    bool is_edited = !span_same(old.contents, export_checksum(arena, old.body));
    if (old.version > EXPORT_VERSION || !old.is_declared || !declaration) {
        comparison->state = old.version > EXPORT_VERSION ? EXPORT_NEWER_TOOL
                            : old.is_declared            ? EXPORT_ORPHANED
                            : is_edited                  ? EXPORT_EDITED
                                                         : EXPORT_FROM_OPTIONS;
        return true;
    }
    struct export_table table = {0};
    if (!export_table_make(arena, declaration, old.format, &table, error))
        return false;
    const char *text = export_from_table(arena, declaration, old.format, &table);
    export_recognise(span_of(text), &fresh);
    bool is_changed =
        !span_same(old.request, request_checksum(arena, declaration, &table, old.newest));
    bool is_newer = old.newest > fresh.newest;
    comparison->state = is_edited                                                 ? EXPORT_EDITED
                        : span_same(old.contents, fresh.contents)                 ? EXPORT_CURRENT
                        : is_changed && !(is_newer && declaration->sources.count) ? EXPORT_CHANGED
                        : is_newer ? EXPORT_NEWER_TOOL
                                   : EXPORT_OLDER_TOOL;
    if (comparison->state != EXPORT_CURRENT && !is_newer)
        comparison->fresh = text_format(arena, "%s%s", span_copy(arena, old.above), text);
    return true;
}
