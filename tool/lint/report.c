#include "lint/report.h"

#include "model/rules/grade.h"

#include <string.h>

const char *check_name(enum check check) {
    static const char *const names[CHECK_COUNT] = {"syntax", "toolkit", "coverage"};
    return names[check];
}

void lint_report_file(struct lint_report *report, const struct project *project,
                      const struct project_file *file, struct rule_set allowed,
                      struct finding finding) {
    struct criteria criteria = {.allowed = allowed};
    struct findings one = {&finding, 1, 1};
    finding.path = file->path;
    config_add_allowed(project->config, span_of(file->rooted), &criteria.allowed);
    grade_findings(project->arena, &criteria, &one);
    findings_append(project->arena, &report->findings, &one);
}

static void add_at(struct arena *arena, struct lint_report *report, const struct units *units,
                   struct finding finding, uint32_t offset) {
    const struct unit *unit = units_at(units, offset);
    struct position position = source_position(&unit->source, offset);
    finding.path = unit->file->path;
    finding.line = position.line;
    finding.column = position.column;
    *PUSH(arena, &report->findings) = finding;
}

static const char *with_cell(struct arena *arena, const struct program *program,
                             const struct placed_finding *placed) {
    const struct sighting *sighting = placed->sighting;
    enum rule rule = placed->finding.rule;
    if (!sighting || !sighting->cell || !*sighting->cell)
        return placed->finding.message;
    struct traced text = sighting->list.text;
    bool from_cell =
        sighting->has_toolkit &&
        (rule == RULE_UNSUPPORTED_ARCH || rule == RULE_NEWER_GPU || rule == RULE_OLD_DRIVER ||
         (rule == RULE_UNCOVERED_GPU && !span_has_digit(traced_span(text))));
    for (size_t i = 0; i < text.length && !from_cell; i++)
        from_cell = writer_of(program, text, i)->traits & TRAIT_MATRIX;
    const char *more = sighting->further_cells
                           ? text_format(arena, ", and %zu more", sighting->further_cells)
                           : "";
    return from_cell ? text_format(arena, "%s (matrix cell %s%s)", placed->finding.message,
                                   sighting->cell, more)
                     : placed->finding.message;
}

/* The first of several findings that say the same, and where the others are. */
struct repeat {
    const struct placed_finding *first;
    struct strings places;
    size_t line; /* of the last */
};

/* The group of equal findings that this one joins, or `fresh`. Syntax errors are never grouped, and
 * other errors only within one file. */
static struct repeat *repeat_of(struct arena *arena, struct table *seen, const struct units *units,
                                const struct placed_finding *placed, struct repeat *fresh) {
    const struct finding *finding = &placed->finding;
    if (!placed->sighting || finding->rule == RULE_SYNTAX || finding->rule == RULE_UNQUOTED_LIST ||
        finding->rule == RULE_NATIVE_IN_CI)
        return fresh;
    const struct candidate *list = &placed->sighting->list;
    uint64_t file = (uint64_t)units_at(units, placed->offset)->source.base << 2;
    void **places[3] = {table_place(arena, seen, file, span_of(finding->message))};
    size_t count = 1;
    /* One no-ptx covers all the values that a variable has in a file. */
    if (finding->rule == RULE_NO_PTX)
        places[count++] = table_place(arena, seen, file + 1 + finding->is_lowered, list->name);
    if (finding->severity != SEVERITY_ERROR)
        places[count++] = table_place(
            arena, seen, 0,
            span_of(text_format(arena, "%s %s", span_copy(arena, traced_span(list->text)),
                                finding->message)));
    struct repeat *repeat = fresh;
    for (size_t i = count; i-- > 0;)
        repeat = *places[i] ? *places[i] : repeat;
    for (size_t i = 0; i < count && repeat == fresh; i++)
        *places[i] = fresh;
    return repeat;
}

static void report_findings(struct arena *arena, struct lint_report *report,
                            const struct analysis *analysis) {
    enum { MOST_PLACES = 8 };
    const struct placed_findings *all = &analysis->found.findings;
    const struct units *units = &analysis->units;
    struct repeat *kept = arena_allocate(arena, all->count + 1, sizeof *kept);
    struct table by_key = {0};
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct placed_finding *placed = &all->items[i];
        const struct unit *unit = units_at(units, placed->offset);
        struct repeat *repeat = repeat_of(arena, &by_key, units, placed, &kept[count]);
        count += !repeat->first;
        size_t line = source_line_at(&unit->source, placed->offset);
        bool is_beside = repeat->first && units_at(units, repeat->first->offset) == unit;
        if (!repeat->first) {
            repeat->first = placed;
        } else if (!is_beside || line != repeat->line) {
            *PUSH(arena, &repeat->places) = is_beside ? text_format(arena, "line %zu", line)
                                                      : units_place(arena, units, placed->offset);
        }
        repeat->line = line;
    }
    for (size_t i = 0; i < count; i++) {
        struct finding finding = kept[i].first->finding;
        struct strings *places = &kept[i].places;
        finding.message = with_cell(arena, &units->program, kept[i].first);
        strings_abridge(arena, places, MOST_PLACES, "places");
        if (places->count)
            finding.message = text_format(arena, "%s; the same at %s", finding.message,
                                          text_enumerate(arena, places, "and"));
        add_at(arena, report, units, finding, kept[i].first->offset);
    }
}

/* "toolkit: no file says ...; coverage: only a part ..." */
static const char *why_not(struct arena *arena, const struct omissions *omissions) {
    struct buffer text = {.arena = arena};
    for (size_t check = 0; check < CHECK_COUNT; check++) {
        const char *reason = omissions->why_not[check];
        struct strings names = {0};
        for (size_t other = 0; other < CHECK_COUNT && reason; other++)
            if (omissions->why_not[other] == reason && (names.count || other == check))
                *PUSH(arena, &names) = check_name((enum check)other);
            else if (omissions->why_not[other] == reason)
                reason = NULL; /* it has been given */
        if (reason)
            buffer_join(&text, "; ",
                        text_format(arena, "%s: %s", text_enumerate(arena, &names, "and"), reason));
    }
    return text.length ? buffer_text(&text) : NULL;
}

static struct lint_list list_of(struct arena *arena, const struct units *units,
                                const struct list_entry *entry) {
    const struct sighting *sighting = entry->sighting;
    const struct unit *unit = units_at(units, entry->offset);
    struct lint_list list = {unit->file->path,
                             source_position(&unit->source, entry->offset),
                             entry->text,
                             .images = entry->images,
                             .image_count = entry->image_count,
                             .is_whole = entry->is_whole,
                             .is_piece = entry->is_piece,
                             .why_not = why_not(arena, &entry->omissions)};
    for (size_t check = 0; check < CHECK_COUNT; check++)
        list.checked[check] = !entry->omissions.why_not[check];
    list.dialect = sighting ? sighting->list.dialect : dialect_detect(span_of(entry->text));
    list.name =
        sighting && sighting->list.name.length ? span_copy(arena, sighting->list.name) : NULL;
    list.toolkit =
        entry->versions == VERSIONS_ALL ? NULL : versions_describe(arena, entry->versions);
    if (list.toolkit && sighting && sighting->toolkit_offset)
        list.toolkit_place = units_place(arena, units, sighting->toolkit_offset);
    return list;
}

/* One note for a file, at the first of its lists that wants one. */
static void note_unchecked(struct arena *arena, struct lint_report *report,
                           const struct units *units, const struct list_entry *first,
                           size_t count) {
    bool is_followed = first->sighting && !has_doubt(first->sighting, DOUBT_USE);
    const char *more =
        count > 1 ? text_format(arena, " (and %zu more in this file)", count - 1) : "";
    bool lacks_declaration =
        is_followed && first->sighting->list.is_request && first->omissions.why_not[CHECK_SYNTAX];
    const char *advice = lacks_declaration ? "give that file to --config"
                         : is_followed     ? "name it under 'lists' in " CONFIG_NAME
                                           : "run 'archpolicy inspect --commands' on the build, or "
                                             "describe it under 'lists' in " CONFIG_NAME;
    const char *message =
        text_format(arena, "this list%s is not checked%s: %s; %s", more,
                    is_followed && !lacks_declaration ? " against its toolkit" : "",
                    first->omissions.why_not[CHECK_TOOLKIT], advice);
    add_at(arena, report, units,
           (struct finding){RULE_UNCHECKED_LIST, SEVERITY_NOTE, .message = message}, first->offset);
}

static void report_lists(struct arena *arena, struct lint_report *report,
                         const struct analysis *analysis) {
    const struct units *units = &analysis->units;
    const struct list_entry *entries = analysis->found.lists.items, *unchecked = NULL;
    size_t total = analysis->found.lists.count, unchecked_count = 0;
    /* A list has an entry for each toolkit that it meets, and counts as the worst of them. */
    for (size_t first = 0, end; first < total; first = end) {
        size_t made = 0, wanted = 0;
        const struct list_entry *wants_note = NULL;
        for (end = first; end < total && entries[end].offset == entries[first].offset; end++) {
            *PUSH(arena, &report->lists) = list_of(arena, units, &entries[end]);
            for (size_t check = 0; check < CHECK_COUNT && !entries[end].is_piece; check++, wanted++)
                made += !entries[end].omissions.why_not[check];
            wants_note = !wants_note && entries[end].wants_note ? &entries[end] : wants_note;
        }
        if (wanted)
            ++*(made == wanted ? &report->in_full : made ? &report->in_part : &report->not_at_all);
        unchecked = unchecked ? unchecked : wants_note;
        unchecked_count += wants_note != NULL;
        if (unchecked && (end == total || units_at(units, entries[end].offset) !=
                                              units_at(units, unchecked->offset))) {
            note_unchecked(arena, report, units, unchecked, unchecked_count);
            unchecked = NULL;
            unchecked_count = 0;
        }
    }
}

void lint_report_analysis(struct arena *arena, struct lint_report *report,
                          const struct analysis *analysis) {
    report_lists(arena, report, analysis);
    report_findings(arena, report, analysis);
    const struct placed_findings *remarks = &analysis->found.remarks;
    for (size_t i = 0; i < remarks->count; i++)
        add_at(arena, report, &analysis->units, remarks->items[i].finding,
               remarks->items[i].offset);
}
