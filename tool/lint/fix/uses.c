#include "lint/fix/uses.h"

#include <string.h>

enum { ALIAS_LIMIT = 16 };

struct site {
    const struct sighting **items;
    size_t count, capacity;
};

/* The search for the uses of one variable. It is transparent if each use takes it, unchanged, as a
 * list. */
struct inquiry {
    enum { INQUIRY_NEW, INQUIRY_TRANSPARENT, INQUIRY_OPAQUE } state;
    struct span name;
    struct table explained; /* the offsets of the uses that are known to be harmless */
};

static bool is_transparent(struct uses *uses, struct span name, const struct unit *home,
                           size_t depth);

/* The position of the name as a whole identifier, from `at` on; or the text's length. */
static size_t find_name(struct span text, size_t at, const char *name) {
    size_t length = strlen(name);
    for (size_t next; (next = span_find(span_slice(text, at, SIZE_MAX), name)) != SIZE_MAX; at++) {
        at += next;
        if (!(at && is_name_character(text.data[at - 1])) &&
            !(at + length < text.length && is_name_character(text.data[at + length])))
            return at;
    }
    return text.length;
}

/* Marks the next use of the name after an offset as harmless. `${{ matrix.` may come between. */
static void explain(struct uses *uses, struct inquiry *inquiry, uint32_t offset) {
    const struct source_text *source = &units_at(&uses->analysis->units, offset)->source;
    size_t start = offset - source->base;
    size_t at = find_name(span_slice(source->text, 0, start + inquiry->name.length + 32), start,
                          inquiry->name.data);
    table_mark(uses->arena, &inquiry->explained, source->base + at, NO_NAME);
}

static bool reads_unchanged(const struct expression *read, struct span name) {
    while (read->operation == OPERATION_PASTE || read->operation == OPERATION_FALLBACK)
        read = read->left;
    return read->operation == OPERATION_VARIABLE && span_same(name_last_part(read->source), name);
}

/* Whether the statement hands a list on that comes, or may come, from its reference at `at`. */
static bool takes_as_list(struct uses *uses, const struct statement *statement, size_t at,
                          size_t depth) {
    const struct site *site = table_find(&uses->by_site, statement->index, NO_NAME);
    struct span before = span_trim(span_slice(traced_span(statement->value), 0, at), "\"'");
    for (size_t i = 0; site && i < site->count; i++) {
        const struct candidate *list = &site->items[i]->list;
        struct span rest = before;
        bool is_named = (span_take_suffix(&rest, ":STRING=") || span_take_suffix(&rest, "=")) &&
                        list->name.length &&
                        span_take_suffix(&rest, span_copy(uses->arena, list->name));
        if (list->dialect == DIALECT_NVCC
                ? !(list->doubts & DOUBT_DIALECT) &&
                      (!at || is_one_of(statement->value.data[at - 1], " " BREAK))
                : (is_named && is_transparent(uses, list->name, NULL, depth + 1)) ||
                      statement->value.length == 1)
            return true;
    }
    return false;
}

static void explain_statement(struct uses *uses, struct inquiry *inquiry,
                              const struct statement *statement, size_t depth) {
    const struct units *units = &uses->analysis->units;
    struct traced value = statement->value;
    bool assigns = statement->kind == STATEMENT_ASSIGN;
    const struct source_text *source = &units_at(units, statement->offset)->source;
    /* The default in ${NAME:-80} is a statement too, but stands where the name is read. */
    if (assigns && span_same(name_last_part(statement->name), inquiry->name) &&
        !span_equals(source_slice(source, statement->offset - 2, statement->offset), "${") &&
        !span_equals(traced_span(value), "\1"))
        explain(uses, inquiry, statement->offset);
    for (size_t at = 0; (at = traced_until(value, at, "\4")) < value.length; at++) {
        if (!reads_unchanged(reference_at(&units->program, value, at), inquiry->name))
            continue;
        bool is_alias = assigns && (value.length == 1 || statement->traits & TRAIT_APPEND);
        if (is_alias ? is_transparent(uses, statement->name, units_at(units, statement->offset),
                                      depth + 1)
                     : takes_as_list(uses, statement, at, depth))
            explain(uses, inquiry, value.origins[at].offset);
    }
}

/* The name is given a value, printed, or only asked whether it is set. */
static bool is_harmless_at(struct span text, size_t at, size_t length) {
    static const char *const asks[] = {"NOT ",   "DEFINED ", "if(",     "if (",
                                       "-z \"$", "-n \"$",   "-z \"${", "-n \"${"};
    size_t start = at;
    while (start && at - start < 256 && text.data[start - 1] != '\n')
        start--;
    struct span before = span_slice(text, start, at),
                rest = span_slice(text, at + length, at + 4096), first;
    struct span after = span_take_line(&rest),
                line = {before.data, before.length + length + after.length};
    struct span sign = span_trim(after, "\"' ");
    bool is_read = before.length && is_one_of(before.data[before.length - 1], "${(%");
    if (!is_read && (span_take_prefix(&sign, "=") || span_take_prefix(&sign, ":")) &&
        !span_take_prefix(&sign, "="))
        return true;
    for (size_t i = 0; i < COUNT_OF(asks); i++)
        if (span_take_suffix(&before, asks[i]) && after.length && is_one_of(after.data[0], ")\"}"))
            return true;
    return span_take_word(&line, " \t(@", &first) &&
           span_is_among(first, "echo printf message print") &&
           !span_contains_any(line, "| > ; & $( `");
}

static bool is_explained_in(struct uses *uses, struct inquiry *inquiry, struct project_file *file,
                            size_t depth) {
    const struct units *units = &uses->analysis->units;
    if (!project_load(units->project, file))
        return true;
    const struct unit *unit = table_find(&units->by_file, file->number, NO_NAME);
    struct span text = file->source.text;
    size_t at = find_name(text, 0, inquiry->name.data);
    for (size_t i = unit ? unit->first : 0; unit && at < text.length && i < unit->end; i++)
        explain_statement(uses, inquiry, units->program.statements.items[i], depth);
    for (; at < text.length; at = find_name(text, at + 1, inquiry->name.data))
        if (!(unit && table_find(&inquiry->explained, unit->source.base + at, NO_NAME)) &&
            !is_in_comment(text, at) && !is_harmless_at(text, at, inquiry->name.length))
            return false;
    return true;
}

/* Any file may read a variable, but for one such as matrix.archs, which stays in its `home`. */
static bool is_transparent(struct uses *uses, struct span name, const struct unit *home,
                           size_t depth) {
    const struct project_files *files = &uses->analysis->units.project->files;
    struct span own = name_last_part(name);
    home = span_take_prefix(&name, "matrix.") ? home : NULL;
    if (!own.length || !is_name_character(own.data[0]) || is_digit(own.data[0]) ||
        depth == ALIAS_LIMIT)
        return false;
    struct inquiry *inquiry =
        table_item(uses->arena, &uses->by_name, home ? home->source.base : 0, own, sizeof *inquiry);
    if (inquiry->state != INQUIRY_NEW)
        return inquiry->state == INQUIRY_TRANSPARENT;
    *inquiry = (struct inquiry){INQUIRY_TRANSPARENT, .name = span_of(span_copy(uses->arena, own))};
    for (size_t i = 0; i < files->count && inquiry->state == INQUIRY_TRANSPARENT; i++)
        if ((!home || home->file == files->items[i]) &&
            !is_explained_in(uses, inquiry, files->items[i], depth))
            inquiry->state = INQUIRY_OPAQUE;
    return inquiry->state == INQUIRY_TRANSPARENT;
}

bool uses_are_known(struct uses *uses, const struct sighting *sighting) {
    const struct analysis *analysis = uses->analysis;
    const struct candidate *list = &sighting->list;
    size_t unsorted = uses->by_site.count ? 0 : analysis->resolution.sightings.count;
    for (size_t i = 0; i < unsorted; i++) {
        const struct sighting *one = analysis->resolution.sightings.items[i];
        struct site *site =
            table_item(uses->arena, &uses->by_site, one->site->index, NO_NAME, sizeof *site);
        if (!has_doubt(one, DOUBT_USE))
            *PUSH(uses->arena, site) = one;
    }
    const struct statement *writer = writer_of(&analysis->units.program, list->text, 0);
    const struct unit *home = units_at(&analysis->units, writer->offset);
    /* The project's own code may take the text in any way. An argument may be handed on. */
    if ((has_doubt(sighting, DOUBT_DIALECT) && !(sighting->site->traits & TRAIT_TORCH_FLAGS)) ||
        (writer->kind != STATEMENT_ASSIGN && writer != sighting->site))
        return false;
    return (writer->kind != STATEMENT_ASSIGN || is_transparent(uses, writer->name, home, 0)) &&
           (!list->name.length || sighting->site->traits & (TRAIT_TARGET | TRAIT_TORCH_FLAGS) ||
            is_transparent(uses, list->name, home, 0));
}
