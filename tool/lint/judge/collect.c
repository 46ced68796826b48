#include "lint/judge/collect.h"

#include "lint/judge/missed.h"
#include "lint/judge/own_rules.h"
#include "lint/judge/request.h"
#include "lint/judge/silence.h"
#include "model/rules/grade.h"

#include <string.h>

struct unit_state {
    const struct source_text *source;
    const struct rule_set *silenced; /* by line, or NULL */
    struct rule_set allowed;
    bool *is_taken; /* by line: whether a sighting has an entry there */
};

struct collector {
    struct arena *arena;
    struct units *units;
    const struct resolution *resolution;
    const struct criteria *criteria;
    struct collection *result;
    struct notes notes;
    struct table states, findings, lists, said;
    struct table entries;  /* by offset: what was omitted for any list that has the entry */
    struct table places;   /* the offsets at which a judged list stands */
    struct table resolved; /* the statements that a caller reaches */
};

static struct unit_state *state_at(struct collector *collector, uint32_t offset) {
    struct unit *unit = units_at(collector->units, offset);
    struct unit_state *state =
        table_item(collector->arena, &collector->states, unit->source.base, NO_NAME, sizeof *state);
    if (state->is_taken)
        return state;
    state->source = &unit->source;
    state->silenced = silence_read(collector->arena, &unit->source, &collector->notes);
    state->allowed = collector->criteria->allowed;
    state->is_taken = arena_allocate(collector->arena, unit->source.lines.count + 2, sizeof(bool));
    config_add_allowed(collector->units->project->config, span_of(unit->file->rooted),
                       &state->allowed);
    return state;
}

static void allow_as_at(struct collector *collector, uint32_t offset, struct rule_set *allowed) {
    const struct unit_state *state = state_at(collector, offset);
    for (size_t rule = 0; state->silenced && rule < RULE_COUNT; rule++)
        allowed->has[rule] |= state->silenced[source_line_at(state->source, offset)].has[rule];
}

/* A comment may stand at the list, at the statement that holds it, or where it is used. */
static struct rule_set allowed_for(struct collector *collector, uint32_t offset,
                                   const struct sighting *sighting) {
    struct rule_set allowed = state_at(collector, offset)->allowed;
    allow_as_at(collector, offset, &allowed);
    if (!sighting)
        return allowed;
    allow_as_at(collector, sighting->site->offset, &allowed);
    struct traced text = sighting->list.text;
    for (size_t i = 0; i < text.length; i++) {
        uint32_t link = text.origins[i].link;
        if (!link || (i && link == text.origins[i - 1].link))
            continue;
        allow_as_at(collector, text.origins[i].offset, &allowed);
        allow_as_at(collector, collector->units->program.statements.items[link]->offset, &allowed);
    }
    return allowed;
}

/* False if the user has silenced it. */
static bool grade(struct collector *collector, struct placed_finding *placed) {
    struct criteria criteria = {.allowed =
                                    allowed_for(collector, placed->offset, placed->sighting)};
    if (placed->statement)
        allow_as_at(collector, placed->statement->offset, &criteria.allowed);
    struct findings one = {&placed->finding, 1, 1};
    grade_findings(collector->arena, &criteria, &one);
    return one.count > 0;
}

static int severity_rank(enum severity severity) {
    return severity == SEVERITY_NOTE ? 0 : severity == SEVERITY_WARNING ? 1 : 2;
}

static uint64_t order_of(const struct collector *collector, uint32_t offset) {
    return (uint64_t)units_at(collector->units, offset)->file->number << 32 | offset;
}

/* Where the array has the item with this key; `count` if the key is new. */
static size_t position_of(struct collector *collector, struct table *table, uint64_t number,
                          const char *name, size_t count) {
    size_t *after = table_item(collector->arena, table, number, span_of(name), sizeof *after);
    return (*after ? *after : (*after = count + 1)) - 1;
}

/* One place gets one finding of a rule, for each toolkit or each set of GPUs that it is about. */
static void keep_finding(struct collector *collector, struct placed_finding placed) {
    const struct finding *finding = &placed.finding;
    if (!(units_at(collector->units, placed.offset)->file->is_reported ||
          (placed.sighting && placed.sighting->root->file->is_reported)) ||
        !grade(collector, &placed))
        return;
    if (finding->severity == SEVERITY_NOTE)
        placed.finding.fix = NULL;
    placed.order = order_of(collector, placed.offset);
    enum rule rule = finding->rule;
    bool names_toolkit = rule == RULE_UNSUPPORTED_ARCH && placed.sighting->has_toolkit;
    bool names_gpus = rule == RULE_UNCOVERED_GPU || rule == RULE_JIT_ONLY ||
                      rule == RULE_OLD_DRIVER || rule == RULE_NEWER_GPU;
    struct placed_findings *kept = &collector->result->findings;
    uint64_t key = (uint64_t)placed.offset << 32 | (uint64_t)rule << 16;
    size_t first = position_of(collector, &collector->findings, key, "", kept->count), at = first;
    if (names_toolkit || names_gpus)
        at = position_of(
            collector, &collector->findings, key | (names_toolkit ? (uint64_t)placed.toolkit : 1),
            names_gpus && finding->gpus ? fleet_describe(collector->arena, finding->gpus) : "",
            kept->count);
    if (at == kept->count)
        *PUSH(collector->arena, kept) = placed;
    else if (severity_rank(finding->severity) > severity_rank(kept->items[at].finding.severity))
        kept->items[at] = placed;
}

/* For a finding of own_rules.c. Those of the model have their guess already. */
static void keep_own(struct collector *collector, struct placed_finding placed,
                     doubt_set suggested) {
    if (!placed.finding.guess)
        placed.finding.guess = doubts_guess(suggested, placed.finding.rule);
    keep_finding(collector, placed);
}

static void keep_remark(struct collector *collector, uint32_t offset, struct finding finding) {
    struct placed_finding placed = {finding, offset, .order = order_of(collector, offset)};
    const struct project_file *file = units_at(collector->units, offset)->file;
    placed.finding.guess = doubts_guess(file->doubts, finding.rule);
    if (file->is_reported &&
        table_mark(collector->arena, &collector->said, offset, span_of(finding.message)) &&
        grade(collector, &placed))
        *PUSH(collector->arena, &collector->result->remarks) = placed;
}

static void keep_notes(struct collector *collector, const struct notes *notes) {
    for (size_t i = 0; i < notes->count; i++)
        keep_remark(collector, notes->items[i].offset,
                    (struct finding){RULE_UNREAD_FILE, notes->items[i].severity,
                                     .message = notes->items[i].message});
}

static void take_lines(struct collector *collector, struct traced text) {
    uint32_t offset;
    for (size_t at = 0; next_entry_offset(text, &at, &offset);) {
        struct unit_state *state = state_at(collector, offset);
        state->is_taken[source_line_at(state->source, offset)] = true;
    }
}

static void keep_list(struct collector *collector, struct list_entry list,
                      const struct image_set *images) {
    if (!units_at(collector->units, list.offset)->file->is_reported)
        return;
    list.wants_note &= !allowed_for(collector, list.offset, list.sighting).has[RULE_UNCHECKED_LIST];
    const char *name = text_format(collector->arena, "%x %s", (unsigned)list.offset, list.text);
    size_t at = position_of(collector, &collector->lists, list.versions, name,
                            collector->result->lists.count);
    if (at < collector->result->lists.count) {
        struct list_entry *old = &collector->result->lists.items[at];
        for (size_t check = 0; check < CHECK_COUNT; check++)
            old->omissions.why_not[check] =
                list.omissions.why_not[check] ? old->omissions.why_not[check] : NULL;
        old->wants_note &= list.wants_note;
        old->is_whole |= list.is_whole;
        return;
    }
    list.order = order_of(collector, list.offset);
    list.image_count = images->count;
    list.images = arena_allocate(collector->arena, images->count + 1, sizeof *list.images);
    memcpy(list.images, images->items, images->count * sizeof *list.images);
    *PUSH(collector->arena, &collector->result->lists) = list;
}

static void note_omissions(struct collector *collector, const struct sighting *sighting,
                           struct omissions omissions) {
    uint32_t offset;
    for (size_t at = 0; next_entry_offset(sighting->list.text, &at, &offset);) {
        struct omissions *state =
            table_item(collector->arena, &collector->entries, offset, NO_NAME, sizeof *state);
        for (size_t check = 0; check < CHECK_COUNT; check++)
            state->why_not[check] =
                state->why_not[check] ? state->why_not[check] : omissions.why_not[check];
    }
}

static void keep_piece(struct collector *collector, const struct sighting *sighting,
                       const struct reading *reading) {
    uint32_t offset;
    const struct omissions *state = NULL;
    for (size_t at = 0; !state && next_entry_offset(sighting->list.text, &at, &offset);)
        state = table_find(&collector->entries, offset, NO_NAME);
    if (state && !table_find(&collector->places, reading->offset, NO_NAME))
        keep_list(collector,
                  (struct list_entry){reading->offset, sighting, reading->text,
                                      .versions = VERSIONS_ALL, .is_piece = true,
                                      .omissions = *state},
                  &reading->list.images);
}

/* What the settings and the names on its way say about one list. */
struct terms {
    struct criteria criteria;
    doubt_set suggested;
    const struct list_setting *toolkits; /* or NULL */
};

static void judge_one(struct collector *collector, const struct terms *terms,
                      const struct sighting *sighting, const struct reading *reading,
                      bool is_listed) {
    struct placed_findings found = {0};
    judge_delivery(collector->arena, &collector->units->program, sighting, reading, &found);
    for (size_t i = 0; i < found.count; i++)
        keep_own(collector, found.items[i], terms->suggested);
    found.count = 0;
    const struct resolution *resolution =
        is_listed || sighting->site->traits & TRAIT_CODE ? collector->resolution : NULL;
    struct omissions omissions =
        sighting->list.is_request
            ? judge_request(collector->arena, collector->units, resolution, &terms->criteria,
                            sighting, terms->suggested, &found)
            : judge_sighting(collector->arena, collector->units, resolution, terms->criteria,
                             sighting, reading, terms->suggested, &found);
    for (size_t i = 0; i < found.count; i++)
        keep_finding(collector, found.items[i]);
    if (!is_listed)
        return;
    const struct candidate *list = &sighting->list;
    bool is_table = has_doubt(sighting, DOUBT_USE) &&
                    (name_as_list(list->name).is_table ||
                     (is_entry(traced_span(list->text)) && sighting->site->traits & TRAIT_CODE));
    bool has_nothing_to_check =
        reading->list.keyword == KEYWORD_NATIVE || reading->list.keyword == KEYWORD_OFF ||
        (reading->list.syntax > SYNTAX_DISPUTED && !has_doubt(sighting, DOUBT_DIALECT));
    bool has_been_checked = !omissions.why_not[CHECK_TOOLKIT];
    struct list_entry entry = {reading->offset, sighting, reading->text, .omissions = omissions};
    entry.versions =
        sighting->job_toolkit && has_been_checked ? sighting->job_toolkit : sighting->versions;
    entry.is_whole = reading->is_whole;
    entry.wants_note = !has_been_checked && !is_table && !has_nothing_to_check;
    keep_list(collector, entry, &reading->list.images);
    note_omissions(collector, sighting, omissions);
    table_mark(collector->arena, &collector->places, reading->offset, NO_NAME);
}

static bool setting_applies(const struct collector *collector, const struct list_setting *setting,
                            const struct sighting *sighting, uint32_t offset) {
    struct traced text = sighting->list.text;
    bool is_named =
        !setting->variables.count || setting_names_variable(setting, sighting->list.name);
    for (size_t i = 0; i < text.length && !is_named; i++)
        is_named =
            is_digit(text.data[i]) &&
            setting_names_variable(setting, writer_of(&collector->units->program, text, i)->name);
    return is_named &&
           setting_covers_path(setting, span_of(units_at(collector->units, offset)->file->rooted));
}

/* Judges the list once for each toolkit of the setting that its conditions admit. */
static void judge_as_set(struct collector *collector, const struct terms *terms,
                         const struct sighting *sighting, const struct reading *reading) {
    const struct list_setting *setting = terms->toolkits;
    for (size_t i = 0; i < setting->toolkits.count; i++) {
        version_set version =
            versions_between(setting->toolkits.items[i], setting->toolkits.items[i]);
        struct sighting *paired = arena_allocate(collector->arena, 1, sizeof *paired);
        *paired = *sighting;
        paired->list.doubts &= ~(doubt_set)DOUBT_OVERRIDDEN;
        paired->toolkit_offset = 0;
        paired->toolkit_default = NULL;
        paired->has_toolkit = !has_doubt(sighting, DOUBT_TOOLKIT);
        *(paired->has_toolkit ? &paired->versions : &paired->job_toolkit) = version;
        if (version & sighting->admitted)
            judge_one(collector, terms, paired, reading, true);
    }
}

static void note_unresolved(struct collector *collector, const struct sighting *sighting) {
    const struct statement *site = sighting->site;
    if (!has_doubt(sighting, DOUBT_PART) || has_doubt(sighting, DOUBT_DIALECT) ||
        !sighting->list.name.length || span_equals(traced_span(site->value), "\1") ||
        site->traits & TRAIT_COPY ||
        (sighting->root->is_called && table_find(&collector->resolved, site->index, NO_NAME)))
        return;
    const char *message =
        text_format(collector->arena, "the file does not tell the whole value of %s",
                    text_excerpt(collector->arena, sighting->list.name));
    keep_remark(
        collector, site->offset,
        (struct finding){RULE_UNCHECKED_LIST, SEVERITY_NOTE, message, .cause = CAUSE_UNRESOLVED});
}

/* What the user has declared about a list comes before any guess. */
static void read_terms(struct collector *collector, const struct sighting *sighting,
                       uint32_t offset, struct terms *terms) {
    const struct config *config = collector->units->project->config;
    terms->criteria = *collector->criteria;
    terms->criteria.allowed = allowed_for(collector, offset, sighting);
    terms->criteria.context.may_be_job = true;
    terms->suggested =
        (units_at(collector->units, offset)->file->doubts | sighting->list.doubts) & ANY_NAME_DOUBT;
    terms->toolkits = NULL;
    for (size_t i = 0; i < config->lists.count; i++) {
        const struct list_setting *setting = &config->lists.items[i];
        if (!setting_applies(collector, setting, sighting, offset))
            continue;
        setting_apply_fleet(setting, &terms->criteria);
        terms->suggested = 0;
        terms->criteria.context.may_be_job &= !setting->has_gpus;
        terms->toolkits = setting->toolkits.count ? setting : terms->toolkits;
    }
}

static void take_sighting(struct collector *collector, const struct sighting *sighting) {
    struct reading reading;
    reading_of(collector->arena, collector->units->project, sighting, &reading);
    bool is_listed = sighting->selected == SELECTED,
         is_unused = has_doubt(sighting, DOUBT_REPLACED | DOUBT_OVERRIDDEN);
    if (is_listed && !is_unused)
        note_unresolved(collector, sighting);
    if (!reading.is_list)
        return;
    take_lines(collector, sighting->list.text);
    if (sighting->selected == SELECTED_AS_PIECE) {
        keep_piece(collector, sighting, &reading);
        return;
    }
    struct terms terms;
    struct placed_findings found = {0};
    read_terms(collector, sighting, reading.offset, &terms);
    judge_quoting(collector->arena, sighting, &reading, &found);
    if (found.count)
        keep_own(collector, found.items[0], terms.suggested);
    if (sighting->selected == SELECTED_NOT)
        return;
    if (terms.toolkits && !has_doubt(sighting, DOUBT_REPLACED | DOUBT_USE) &&
        (!sighting->has_toolkit || is_unused)) {
        judge_as_set(collector, &terms, sighting, &reading);
    } else if (is_unused) {
        keep_list(collector,
                  (struct list_entry){reading.offset, sighting, reading.text,
                                      .versions = VERSIONS_ALL,
                                      .omissions = doubts_omit(sighting->list.doubts)},
                  &reading.list.images);
    } else {
        /* --cuda applies to an unlisted sighting only if it is a default in CMake or Python. */
        if (!is_listed && (!(sighting->site->traits & TRAIT_CODE) || sighting->root->is_included))
            terms.criteria.toolkit = NULL;
        judge_one(collector, &terms, sighting, &reading, is_listed);
    }
}

static void take_all(struct collector *collector, const struct resolution *resolution) {
    for (size_t i = 0; i < resolution->sightings.count; i++) {
        const struct sighting *sighting = resolution->sightings.items[i];
        if (!sighting->root->is_called && !has_doubt(sighting, DOUBT_USE))
            table_mark(collector->arena, &collector->resolved, sighting->site->index, NO_NAME);
    }
    /* Those of resolve_mentions come last, after the lists that they are pieces of. */
    for (size_t i = 0; i < resolution->sightings.count; i++)
        take_sighting(collector, resolution->sightings.items[i]);
    for (size_t i = 0; i < resolution->hazards.count; i++) {
        struct hazard hazard = resolution->hazards.items[i];
        keep_own(collector, judge_hazard(collector->arena, collector->units, hazard),
                 units_at(collector->units, hazard.offset)->file->doubts);
    }
}

static void take_missed(struct collector *collector, const struct unit *unit) {
    struct unit_state *state = state_at(collector, unit->source.base);
    struct missed_lists missed =
        missed_find(collector->arena, collector->units->program.prefilter, unit, state->is_taken);
    const char *reason = unit->file->format == BUILD_FORMAT_NO_READER
                             ? "lint does not read this kind of file"
                             : "lint cannot follow the code around it";
    for (size_t i = 0; i < missed.count; i++)
        keep_list(collector,
                  (struct list_entry){missed.items[i].offset, NULL,
                                      text_excerpt(collector->arena, missed.items[i].text),
                                      .versions = VERSIONS_ALL, .wants_note = true,
                                      .omissions = omit_everything(reason)},
                  &(struct image_set){0});
}

static int compare_findings(const void *a, const void *b) {
    const struct placed_finding *left = a, *right = b;
    int order = (left->order > right->order) - (left->order < right->order);
    order = order ? order : (int)left->finding.rule - (int)right->finding.rule;
    return order ? order : strcmp(left->finding.message, right->finding.message);
}

static int compare_lists(const void *a, const void *b) {
    const struct list_entry *left = a, *right = b;
    int order = (left->order > right->order) - (left->order < right->order);
    order = order ? order : (left->versions > right->versions) - (left->versions < right->versions);
    return order ? order : strcmp(left->text, right->text);
}

void collect(struct units *units, const struct resolution *resolution,
             const struct criteria *criteria, struct collection *result) {
    struct collector collector = {units->arena, units, resolution, criteria, .result = result};
    take_all(&collector, resolution);
    for (size_t i = 0; i < units->count; i++) {
        const struct unit *unit = units->items[i];
        if (unit->file->holds_list && unit->file->is_reported && !unit->is_cut_short)
            take_missed(&collector, unit);
        keep_notes(&collector, &unit->notes);
        if (unit->is_cut_short)
            note_add(units->arena, &collector.notes, SEVERITY_WARNING, unit->source.base,
                     "has too many lists; only the first are checked");
    }
    keep_notes(&collector, &resolution->notes);
    keep_notes(&collector, &collector.notes);
    SORT(&result->findings, compare_findings);
    SORT(&result->remarks, compare_findings);
    SORT(&result->lists, compare_lists);
}
