#include "lint/judge/select.h"

/* How one entry of a file has been seen. */
enum {
    SEEN_USED = 1,
    SEEN_IN_FULL = 2, /* not as a fragment, and under no condition that hides its toolkit */
    SEEN_WITH_TOOLKIT = 4,
    SEEN_FROM_CALLER = 8, /* in a run that began with a file which nothing calls */
    SEEN_BY_FINDCUDA = 16,
    SEEN_REPLACED = 32,
};

struct usage_by_root {
    size_t depth, whole_depth; /* the deepest call that has it; the same as a whole list */
    doubt_set meaning;         /* the least of ANY_MEANING_DOUBT at that depth */
};

struct selector {
    struct arena *arena;
    const struct resolution *resolution;
    struct table seen, by_root;
};

bool next_entry_offset(struct traced text, size_t *at, uint32_t *offset) {
    bool has_digits = span_has_digit(traced_span(text));
    for (; *at < text.length; ++*at) {
        bool starts = has_digits ? is_digit(text.data[*at]) &&
                                       !is_one_of(traced_at(text, *at - 1), "0123456789.")
                                 : *at == 0 && text.data[0] != MARK_UNKNOWN;
        if (starts) {
            *offset = text.origins[(*at)++].offset;
            return true;
        }
    }
    return false;
}

static struct usage_by_root *usage_of(struct selector *selector, uint32_t offset,
                                      const struct unit *root) {
    return table_item(selector->arena, &selector->by_root,
                      (uint64_t)root->source.base << 32 | offset, NO_NAME,
                      sizeof(struct usage_by_root));
}

static unsigned *marks_at(struct selector *selector, uint32_t offset) {
    return table_item(selector->arena, &selector->seen, offset, NO_NAME, sizeof(unsigned));
}

static void note_sighting(struct selector *selector, const struct sighting *sighting) {
    unsigned marks = has_doubt(sighting, DOUBT_REPLACED) ? SEEN_REPLACED : SEEN_USED;
    if (!has_doubt(sighting, DOUBT_REPLACED))
        marks |= (has_doubt(sighting, DOUBT_TOOLKIT | DOUBT_FRAGMENT) ? 0 : SEEN_IN_FULL) |
                 (sighting->has_toolkit || sighting->job_toolkit ? SEEN_WITH_TOOLKIT : 0) |
                 (sighting->root->is_called ? 0 : SEEN_FROM_CALLER) |
                 (sighting->site->traits & TRAIT_FINDCUDA ? SEEN_BY_FINDCUDA : 0);
    uint32_t offset;
    for (size_t at = 0; next_entry_offset(sighting->list.text, &at, &offset);) {
        *marks_at(selector, offset) |= marks;
        struct usage_by_root *usage = usage_of(selector, offset, sighting->root);
        if (has_doubt(sighting, DOUBT_REPLACED | DOUBT_FRAGMENT))
            continue;
        usage->depth = sighting->depth > usage->depth ? sighting->depth : usage->depth;
        if (!has_doubt(sighting, DOUBT_PART | DOUBT_CALL) &&
            sighting->depth >= usage->whole_depth) {
            doubt_set meaning = sighting->list.doubts & ANY_MEANING_DOUBT;
            if (sighting->depth > usage->whole_depth || meaning < usage->meaning)
                usage->meaning = meaning;
            usage->whole_depth = sighting->depth;
        }
    }
}

static bool is_overridden(const struct selector *selector, const struct sighting *sighting) {
    const struct table *overridden = &selector->resolution->overridden;
    struct traced text = sighting->list.text;
    for (size_t i = 0; i < text.length; i++)
        if (is_digit(text.data[i]) && table_find(overridden, text.origins[i].link, NO_NAME))
            return true;
    return sighting->toolkit_default &&
           table_find(overridden, sighting->toolkit_default->index, NO_NAME);
}

static enum selected select_one(struct selector *selector, struct sighting *sighting) {
    unsigned all = ~0u, any = 0;
    bool goes_deeper = true, is_whole_deeper = true, is_surer_deeper = true;
    uint32_t offset;
    for (size_t at = 0; next_entry_offset(sighting->list.text, &at, &offset);) {
        const struct usage_by_root *usage = usage_of(selector, offset, sighting->root);
        all &= *marks_at(selector, offset);
        any |= *marks_at(selector, offset);
        goes_deeper &= usage->depth > sighting->depth;
        is_whole_deeper &= usage->whole_depth > sighting->depth;
        is_surer_deeper &= usage->meaning < (sighting->list.doubts & ANY_MEANING_DOUBT);
    }
    if (has_doubt(sighting, DOUBT_USE))
        return any & SEEN_USED ? SELECTED_AS_PIECE : any & SEEN_REPLACED ? SELECTED_NOT : SELECTED;
    if (!any)
        return SELECTED;
    if (has_doubt(sighting, DOUBT_REPLACED))
        return any & SEEN_USED ? SELECTED_NOT : SELECTED;
    if ((has_doubt(sighting, DOUBT_FRAGMENT) && all & SEEN_IN_FULL) ||
        (all & SEEN_BY_FINDCUDA && !(sighting->site->traits & TRAIT_FINDCUDA) &&
         sighting->site->traits & TRAIT_CMAKE))
        return SELECTED_NOT;
    bool has_toolkit = sighting->has_toolkit || sighting->job_toolkit;
    /* A default in CMake or Python matters even if CI replaces it, since users build with it. */
    bool is_code = sighting->site->traits & TRAIT_CODE;
    if (sighting->root->is_called && all & SEEN_FROM_CALLER)
        return has_toolkit ? SELECTED_NOT : SELECTED_FOR_FAULTS;
    if (sighting->root->is_called && !is_code && is_overridden(selector, sighting)) {
        sighting->list.doubts |= DOUBT_OVERRIDDEN;
        return SELECTED;
    }
    if (goes_deeper && sighting->following == FOLLOWED_ELSEWHERE)
        return SELECTED_NOT;
    if (is_whole_deeper && (!has_toolkit || is_surer_deeper))
        return SELECTED_NOT;
    if (!has_toolkit && (goes_deeper || (all & SEEN_WITH_TOOLKIT && !sighting->in_command &&
                                         !sighting->has_unknown_toolkit && !sighting->depth &&
                                         !has_doubt(sighting, DOUBT_TOOLKIT))))
        return SELECTED_FOR_FAULTS;
    return SELECTED;
}

void select_sightings(const struct resolution *resolution) {
    struct arena scratch = {0};
    struct selector selector = {.arena = &scratch, .resolution = resolution};
    for (size_t i = 0; i < resolution->sightings.count; i++)
        if (!has_doubt(resolution->sightings.items[i], DOUBT_USE))
            note_sighting(&selector, resolution->sightings.items[i]);
    for (size_t i = 0; i < resolution->sightings.count; i++)
        resolution->sightings.items[i]->selected =
            select_one(&selector, resolution->sightings.items[i]);
    arena_free(&scratch);
}
