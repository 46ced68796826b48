#include "lint/fix/fix_plan.h"

#include "lint/fix/uses.h"
#include "model/list/intent.h"

/* How the entry at one offset is used, over all sightings. */
struct usage {
    const struct sighting *first;
    bool in_other_lists, with_other_toolkits;
};

static struct table index_usages(struct arena *arena, const struct analysis *analysis) {
    struct table usages = {0};
    for (size_t i = 0; i < analysis->resolution.sightings.count; i++) {
        const struct sighting *sighting = analysis->resolution.sightings.items[i];
        struct traced text = sighting->list.text;
        /* A file that is run by another may be run by hand too, with its own toolkit. */
        bool counts = (sighting->selected == SELECTED &&
                       !has_doubt(sighting, DOUBT_REPLACED | DOUBT_OVERRIDDEN)) ||
                      (sighting->root->is_called &&
                       (sighting->has_toolkit || sighting->site->traits & TRAIT_CODE));
        uint32_t offset;
        for (size_t at = 0;
             counts && !has_doubt(sighting, DOUBT_USE) && next_entry_offset(text, &at, &offset);) {
            struct usage *usage = table_item(arena, &usages, offset, NO_NAME, sizeof *usage);
            usage->first = usage->first ? usage->first : sighting;
            usage->in_other_lists |= usage->first->list.text.length != text.length;
            usage->with_other_toolkits |= usage->first->versions != sighting->versions;
        }
    }
    return usages;
}

/* Finds the list as one stretch of the file, and what the file has between its entries. */
static bool locate(const struct source_text *source, struct traced text, struct edit *edit,
                   struct span *separator) {
    struct span rest = traced_span(text), word;
    *separator = span_of("");
    for (size_t count = 0; span_take_word(&rest, ENTRY_SEPARATORS, &word); count++) {
        struct traced entry = traced_of_part(text, word);
        size_t start = entry.origins[0].offset - source->base;
        if (!span_same(span_slice(source->text, start, start + word.length), word) ||
            entry.origins[0].link != text.origins[0].link || (count && start <= edit->end))
            return false;
        struct span between = span_slice(source->text, edit->end, start);
        if (count && span_trim(between, WHITESPACE ";,\"'\\").length)
            return false; /* a comment, which must not be lost */
        if (count == 0)
            edit->start = start;
        else if (count == 1 || between.length < separator->length)
            *separator = between;
        edit->end = start + word.length;
    }
    return true;
}

/* Whether the GPU runs an image with a family's features, or with its own on top of those. */
static enum variant features_for(const struct image_set *images, int capability,
                                 bool counts_specific) {
    enum variant best = VARIANT_PLAIN;
    for (size_t i = 0; i < images->count; i++) {
        struct image image = images->items[i];
        if (image.variant != VARIANT_PLAIN && best != VARIANT_SPECIFIC &&
            (counts_specific || image.variant == VARIANT_FAMILY) &&
            image_runs_on(image, capability))
            best = image.variant;
    }
    return best;
}

/* A Jetson's target says nothing about the other GPUs. */
static bool has_plain(const struct image_set *images) {
    for (size_t i = 0; i < images->count; i++)
        if (images->items[i].variant == VARIANT_PLAIN &&
            !capability_is_isolated(capability_of_number(images->items[i].number)))
            return true;
    return false;
}

/* `gives_up` is true where the toolkit lacks a target, so that something has to go. */
static bool is_harmless(struct arena *arena, const struct list *old, const char *fix,
                        bool gives_up) {
    struct list fixed;
    list_parse(arena, span_of(fix), old->dialect, &fixed);
    /* Kernels that are built for `a` and `f` targets alone may not compile for a plain one. */
    if ((has_plain(&fixed.images) && !has_plain(&old->images)) ||
        (intent_of(old).all_specific && !intent_of(&fixed).all_specific) ||
        (intent_of(old).only_jetson && !intent_of(&fixed).only_jetson))
        return false;
    for (size_t i = 0; i < old->cross_built.count; i++)
        if (image_compare(list_source_of(&fixed, old->cross_built.items[i].cubin),
                          old->cross_built.items[i].source))
            return false;
    struct fleet fleet = fleet_of_all();
    fleet_add(&fleet, (struct gpu){CAPABILITY_FUTURE, NULL});
    for (size_t i = 0; i < fleet.count; i++) {
        int capability = fleet.items[i].capability;
        enum status before = coverage_of(&old->images, capability, true).status,
                    after = coverage_of(&fixed.images, capability, true).status;
        enum variant had = features_for(&old->images, capability, !gives_up),
                     has = features_for(&fixed.images, capability, true);
        if ((after < before && (!gives_up || after == STATUS_NONE)) ||
            (had != VARIANT_PLAIN && has != had && has != VARIANT_SPECIFIC))
            return false;
    }
    return true;
}

bool is_in_quotes(struct span text, size_t at) {
    bool in_single = false, in_double = false;
    while (at-- > 0 && text.data[at] != '\n') {
        in_single ^= text.data[at] == '\'';
        in_double ^= text.data[at] == '"';
    }
    return in_single || in_double;
}

struct planner {
    struct arena *arena;
    const struct criteria *criteria;
    const struct analysis *analysis;
    struct table usages;
    struct uses *uses;
};

static bool plan_edit(const struct planner *planner, const struct placed_finding *placed,
                      struct edit *edit) {
    struct arena *arena = planner->arena;
    const struct finding *finding = &placed->finding;
    const struct unit *unit = units_at(&planner->analysis->units, placed->offset);
    const struct source_text *source = &unit->source;
    const struct sighting *sighting = placed->sighting;
    *edit = (struct edit){unit->file, .line = source_line_at(source, placed->offset),
                          .text = finding->fix, .finding = finding};
    if (!finding->fix || !unit->file->is_reported || unit->file->is_link)
        return false;
    if (!sighting) {
        edit->start = placed->statement->offset - source->base;
        edit->end = placed->statement->end - source->base;
        return !span_contains(span_slice(source->text, edit->start, edit->end), "#");
    }
    if (finding->rule == RULE_SYNTAX && finding->fix[0] == '"') { /* a number that needs quotes */
        edit->start = placed->offset - source->base;
        edit->end = edit->start + span_of(finding->fix).length - 2;
        return true;
    }
    const struct candidate *list = &sighting->list;
    uint32_t offset = 0;
    next_entry_offset(list->text, &(size_t){0}, &offset);
    const struct usage *usage = table_find(&planner->usages, offset, NO_NAME);
    struct span separator;
    if (!usage || !locate(source, list->text, edit, &separator))
        return false;
    if (finding->rule == RULE_UNQUOTED_LIST)
        return !is_in_quotes(source->text, edit->start);
    bool is_unsupported = finding->rule == RULE_UNSUPPORTED_ARCH;
    /* Targets may be dropped only if the toolkit is known. */
    bool knows_toolkit = (sighting->has_toolkit || planner->criteria->toolkit) &&
                         !usage->with_other_toolkits && finding->severity == SEVERITY_ERROR &&
                         (sighting->toolkit_offset || !sighting->has_toolkit);
    struct reading old;
    reading_of(arena, planner->analysis->units.project, sighting, &old);
    /* Under a repeated -arch, a fix would add targets that have never been compiled. */
    if (usage->in_other_lists || (is_unsupported && !knows_toolkit) || old.list.repeated_arch ||
        !uses_are_known(planner->uses, sighting) ||
        !is_harmless(arena, &old.list, finding->fix, is_unsupported))
        return false;
    /* Flags must be in the file as nvcc gets them, and one quoted word cannot become several. Other
     * lists keep the separator that the file has. */
    if (list->dialect == DIALECT_NVCC)
        return span_same(span_slice(source->text, edit->start, edit->end),
                         traced_span(list->text)) &&
               (traced_has_mark(list->text, ' ') ||
                (sighting->site->traits & TRAIT_COMMAND &&
                 list->text.origins[0].link == sighting->site->index &&
                 !is_in_quotes(source->text, edit->start)));
    if (finding->rule == RULE_SYNTAX && !traced_has_mark(list->text, ';'))
        return separator.length <= 2 && !span_contains_any(separator, "\" ' \\ \n");
    if (!separator.length)
        return true;
    struct buffer joined = {.arena = arena};
    for (struct span rest = span_of(finding->fix), word; span_take_word(&rest, ";, ", &word);)
        buffer_join(&joined, span_copy(arena, separator), span_copy(arena, word));
    edit->text = buffer_text(&joined);
    return true;
}

/* Where the line begins that a list stands on, with its continuations. */
static uint32_t logical_line_of(const struct units *units, const struct list_entry *list) {
    const struct source_text *source = &units_at(units, list->offset)->source;
    size_t line = source_line_at(source, list->offset), steps = 0;
    for (struct span above; steps++ < 256 &&
                            (above = span_trim(source_line(source, line - 1), " \t")).length &&
                            is_one_of(above.data[above.length - 1], "\\^`");)
        line--;
    return source->base + source->lines.items[line - 1];
}

static struct span numbers_of(struct arena *arena, const struct list_entry *list) {
    struct buffer numbers = {.arena = arena};
    for (size_t i = 0; i < list->image_count; i++)
        if (i == 0 || list->images[i].number != list->images[i - 1].number)
            buffer_format(&numbers, "%d ", list->images[i].number);
    return span_of(buffer_text(&numbers));
}

/* Lists on one line that name the same targets, such as a torch list beside nvcc's flags. */
struct parallel {
    size_t lists, edits, kept;
    uint32_t last; /* the offset of the last list */
};

/* Leaves out an edit unless each list that is parallel to its own has one too. */
static struct edits keep_parallels_together(const struct planner *planner, struct edits edits) {
    const struct collection *found = &planner->analysis->found;
    const struct units *units = &planner->analysis->units;
    struct table by_key = {0};
    struct parallel **groups = arena_allocate(planner->arena, edits.count + 1, sizeof *groups);
    for (size_t i = 0, next = 0; i < found->lists.count; i++) {
        const struct list_entry *list = &found->lists.items[i];
        const struct unit *unit = units_at(units, list->offset);
        size_t at = list->offset - unit->source.base;
        struct parallel *group = table_item(planner->arena, &by_key, logical_line_of(units, list),
                                            numbers_of(planner->arena, list), sizeof *group);
        if (group->last == list->offset)
            continue;
        group->last = list->offset;
        group->lists++;
        while (next < edits.count &&
               (edits.items[next].file->number < unit->file->number ||
                (edits.items[next].file == unit->file && edits.items[next].end <= at)))
            next++;
        const struct edit *edit = next < edits.count ? &edits.items[next] : NULL;
        if (!edit || edit->file != unit->file || edit->start > at ||
            edit->finding->rule == RULE_SYNTAX || edit->finding->rule == RULE_UNQUOTED_LIST)
            continue; /* a new spelling leaves the lists in step */
        groups[next] = group;
        group->edits++;
    }
    struct edits kept = {0};
    for (size_t i = 0, awaited = 0; i < edits.count; i++) {
        struct parallel *group = groups[i];
        if (group && group->edits != group->lists)
            continue;
        /* Whatever stands between parallel lists goes with them. */
        edits.items[i].joins_previous = awaited > 0;
        if (group)
            awaited = group->kept++ ? awaited - 1 : awaited + group->edits - 1;
        *PUSH(planner->arena, &kept) = edits.items[i];
    }
    return kept;
}

struct edits plan_edits(struct arena *arena, const struct criteria *criteria,
                        const struct analysis *analysis) {
    struct planner planner = {arena, criteria, analysis, index_usages(arena, analysis),
                              &(struct uses){arena, .analysis = analysis}};
    struct edits edits = {0};
    for (size_t i = 0; i < analysis->found.findings.count; i++) {
        struct edit edit;
        const struct edit *last = edits.count ? &edits.items[edits.count - 1] : NULL;
        if (plan_edit(&planner, &analysis->found.findings.items[i], &edit) &&
            (!last || last->file != edit.file || edit.start >= last->end))
            *PUSH(arena, &edits) = edit;
    }
    return keep_parallels_together(&planner, edits);
}
