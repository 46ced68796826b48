#include "lint/examine.h"

#include "lint/index.h"
#include "lint/silence.h"

#include <stdlib.h>
#include <string.h>

/* Judging one list takes the model about as long as reading a few pages of text. */
enum { SIGHTING_LIMIT = 20000 };

struct examiner {
    struct arena *arena;
    const struct exam *exam;
    const struct source *source;
    struct examination *result;
    const struct rule_set *silenced;
    unsigned char *marks; /* for each offset */
    struct index rulings, lists;
};

enum { IS_USED = 1, IS_LISTED = 2, IS_NOTED = 4 };

static bool is_silenced_at(const struct examiner *examiner, uint32_t offset, enum rule rule) {
    return examiner->silenced[source_position(examiner->source, offset).line].has[rule];
}

/* The comment may stand at the list, at the statement that holds it, or where it is used. */
static bool is_silenced(const struct examiner *examiner, const struct ruling *ruling) {
    enum rule rule = ruling->finding.rule;
    if (examiner->exam->criteria.allowed.has[rule])
        return true;
    if (!examiner->silenced)
        return false;
    struct passage text = ruling->sighting ? ruling->sighting->list.text : (struct passage){0};
    for (size_t i = 0; i < text.length; i++) {
        uint32_t link = text.origins[i].link;
        if (link && (i == 0 || link != text.origins[i - 1].link) &&
            is_silenced_at(examiner, examiner->result->program.statements.items[link]->offset,
                           rule))
            return true;
    }
    return is_silenced_at(examiner, ruling->offset, rule) ||
           is_silenced_at(examiner, ruling->statement->offset, rule);
}

/* One place gets one finding of a rule, unless the rule has something new to say. */
static void keep_ruling(struct examiner *examiner, struct ruling ruling) {
    struct finding *finding = &ruling.finding;
    if (is_silenced(examiner, &ruling))
        return;
    if (examiner->exam->standing == STANDING_TEST)
        finding->severity = SEVERITY_WARNING;
    bool varies = (finding->rule == RULE_UNSUPPORTED_ARCH && ruling.sighting->stated) ||
                  finding->rule == RULE_UNCOVERED_GPU || finding->rule == RULE_JIT_ONLY ||
                  finding->rule == RULE_OLD_DRIVER || finding->rule == RULE_NEWER_GPU;
    uint32_t hash = span_hash(span_of(varies ? finding->message : ""),
                              ruling.offset * RULE_COUNT + finding->rule);
    struct rulings *kept = &examiner->result->rulings;
    for (const struct index_entry *entry = index_first(&examiner->rulings, hash); entry;
         entry = index_next(entry)) {
        struct ruling *old = &kept->items[*(size_t *)entry->item];
        if (old->offset != ruling.offset || old->finding.rule != finding->rule ||
            (varies && strcmp(old->finding.message, finding->message) != 0))
            continue;
        if (finding->severity > old->finding.severity)
            *old = ruling;
        return;
    }
    size_t *place = arena_allocate(examiner->arena, 1, sizeof *place);
    *place = kept->count;
    index_add(examiner->arena, &examiner->rulings, hash, place);
    *PUSH(examiner->arena, kept) = ruling;
}

static void keep_list(struct examiner *examiner, const struct sighting *sighting,
                      const struct reading *reading) {
    uint32_t hash =
        span_hash(span_of(reading->text), reading->offset + (uint32_t)sighting->versions);
    if (index_first(&examiner->lists, hash) ||
        (sighting->list.trust == TRUST_MENTION && examiner->marks[reading->offset] & IS_LISTED))
        return;
    index_add(examiner->arena, &examiner->lists, hash, NULL);
    examiner->marks[reading->offset] |= sighting->list.trust > TRUST_MENTION ? IS_LISTED : 0;
    const struct image_set *images = &reading->list.images;
    struct image *copy = arena_allocate(examiner->arena, images->count, sizeof *copy);
    memcpy(copy, images->items, images->count * sizeof *copy);
    *PUSH(examiner->arena, &examiner->result->lists) = (struct list_entry){
        reading->offset, sighting, reading->text, copy, images->count, reading->is_whole};
}

static void note_unresolved(struct examiner *examiner, const struct sighting *sighting) {
    uint32_t offset = sighting->site->offset;
    if (!sighting->list.partial || sighting->list.trust < TRUST_NAME ||
        !sighting->list.name.length || examiner->marks[offset] & IS_NOTED ||
        span_equals(passage_span(sighting->site->value), "\1"))
        return;
    examiner->marks[offset] |= IS_NOTED;
    note_add(examiner->arena, &examiner->result->unresolved, offset,
             "the file does not tell the whole value of %s",
             text_excerpt(examiner->arena, sighting->list.name));
}

static void take_sighting(struct examiner *examiner, const struct court *court,
                          const struct sighting *sighting) {
    struct passage text = sighting->list.text;
    struct reading reading;
    struct rulings rulings = {0};
    judge_read(examiner->arena, sighting, &reading);
    note_unresolved(examiner, sighting);
    if (!reading.is_list)
        return;
    keep_list(examiner, sighting, &reading);
    /* A list that is merely mentioned is judged only if nothing better is known of it. */
    if (sighting->list.trust == TRUST_MENTION && examiner->marks[reading.offset] & IS_USED)
        return;
    for (size_t i = 0; i < text.length && sighting->list.trust > TRUST_MENTION; i++)
        examiner->marks[text.origins[i].offset] |= IS_USED;
    judge_sighting(court, sighting, &reading, &rulings);
    for (size_t i = 0; i < rulings.count; i++)
        keep_ruling(examiner, rulings.items[i]);
}

static int compare_offsets(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_rulings(const void *a, const void *b) {
    const struct ruling *left = a, *right = b;
    int order = compare_offsets(left->offset, right->offset);
    order = order ? order : (int)left->finding.rule - (int)right->finding.rule;
    return order ? order : strcmp(left->finding.message, right->finding.message);
}

static int compare_lists(const void *a, const void *b) {
    const struct list_entry *left = a, *right = b;
    version_set first = left->sighting->versions, second = right->sighting->versions;
    int order = compare_offsets(left->offset, right->offset);
    order = order ? order : (first > second) - (first < second);
    return order ? order : strcmp(left->text, right->text);
}

static void add_notes(struct arena *arena, struct notes *all, const struct notes *more) {
    for (size_t i = 0; i < more->count; i++)
        if (!all->count || all->items[all->count - 1].offset != more->items[i].offset)
            *PUSH(arena, all) = more->items[i];
}

static void read_and_resolve(struct arena *arena, enum file_format format, struct passage text,
                             struct examination *result) {
    format_read(arena, format, text, &result->program);
    if (!result->program.incomplete || format == FILE_FORMAT_PLAIN)
        resolve(arena, &result->program, text.length, &result->resolution);
    if (format != FILE_FORMAT_PLAIN &&
        (result->program.incomplete || result->resolution.incomplete)) {
        note_add(arena, &result->notes, 0,
                 "is nested too deeply or expands too far to follow, so it is scanned as text");
        read_and_resolve(arena, FILE_FORMAT_PLAIN, text, result);
        return;
    }
    add_notes(arena, &result->notes, &result->program.notes);
    add_notes(arena, &result->notes, &result->resolution.notes);
    if (result->resolution.incomplete || result->resolution.sightings.count > SIGHTING_LIMIT)
        note_add(arena, &result->notes, 0, "has too many lists; only the first are checked");
}

void examine(struct arena *arena, const struct exam *exam, struct source *source,
             struct examination *result) {
    *result = (struct examination){0};
    read_and_resolve(arena, exam->format, source_passage(arena, source), result);
    struct examiner examiner = {arena,
                                exam,
                                source,
                                result,
                                silence_read(arena, source, &result->notes),
                                .marks = arena_allocate(arena, source->text.length + 64, 1)};
    struct court court = {arena, &result->program, exam->criteria, exam->callers};
    const struct resolution *resolution = &result->resolution;
    for (int mentions = 0, judged = 0; mentions < 2; mentions++)
        for (size_t i = 0; i < resolution->sightings.count && judged < SIGHTING_LIMIT; i++)
            if ((resolution->sightings.items[i]->list.trust == TRUST_MENTION) == mentions) {
                take_sighting(&examiner, &court, resolution->sightings.items[i]);
                judged++;
            }
    for (size_t i = 0; i < resolution->hazards.count; i++) {
        struct rulings rulings = {0};
        judge_hazard(&court, source->text, resolution->hazards.items[i], &rulings);
        keep_ruling(&examiner, rulings.items[0]);
    }
    if (result->rulings.count)
        qsort(result->rulings.items, result->rulings.count, sizeof(struct ruling), compare_rulings);
    if (result->lists.count)
        qsort(result->lists.items, result->lists.count, sizeof(struct list_entry), compare_lists);
    for (size_t i = 0; i < result->rulings.count; i++) {
        struct ruling *ruling = &result->rulings.items[i];
        struct position position = source_position(source, ruling->offset);
        ruling->finding.line = position.line;
        ruling->finding.column = position.column;
        if (ruling->cell)
            ruling->finding.message =
                text_format(arena, "%s (%s)", ruling->finding.message, ruling->cell);
    }
}
