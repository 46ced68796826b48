#include "lint/judge/match.h"

#include "lint/judge/effects.h"
#include "lint/judge/overrides.h"

/* The table's toolkits among `versions`. */
struct survey {
    struct toolkit nearest; /* the one that lacks the fewest of its targets */
    size_t count, failing;
    int lowest;
};

static struct survey *survey_of(struct arena *arena, version_set versions,
                                const struct image_set *images) {
    struct survey *survey = arena_allocate(arena, 1, sizeof *survey);
    struct toolkit toolkit;
    size_t fewest = SIZE_MAX;
    for (size_t row = 0; row < toolkit_count(); row++) {
        if (!(versions & versions_of_row(row)) ||
            !toolkit_from_table(toolkit_version_at(row), &toolkit))
            continue;
        survey->lowest = survey->count++ ? survey->lowest : toolkit.version;
        size_t lacking = toolkit_lacks(&toolkit, images);
        bool is_too_old = lacking && lacking == fewest &&
                          some_toolkit_builds(~(versions_of_row(row) - 1), images);
        survey->failing += lacking > 0;
        if (lacking < fewest || is_too_old) {
            fewest = lacking;
            survey->nearest = toolkit;
        }
    }
    return survey;
}

/* By the toolkits that the files state, or else by those that the conditions admit. */
static struct match match_versions(struct arena *arena, const struct sighting *sighting,
                                   version_set versions, const struct image_set *images) {
    struct match match = {0};
    if (versions == VERSIONS_ALL)
        return match;
    struct survey *survey = survey_of(arena, versions, images);
    const char *range = versions_describe(arena, versions);
    if (!survey->count || (versions & VERSIONS_OLDER && may_predate_table(images))) {
        match.why_not = text_format(arena, "the table of toolkits lacks CUDA %s", range);
    } else if (survey->count == 1 || survey->failing == survey->count) {
        match.toolkit = &survey->nearest;
        match.source =
            survey->count == 1 ? NULL : text_format(arena, "the list is for CUDA %s here", range);
    } else if (!sighting->has_toolkit && sighting->at_least == survey->lowest &&
               survey->nearest.version != survey->lowest &&
               toolkit_from_table(survey->lowest, &survey->nearest)) {
        match =
            (struct match){&survey->nearest, .guess = "the condition around the list admits that "
                                                      "toolkit, but no file says that it is used"};
    } else if (survey->failing) {
        match.why_not = text_format(
            arena, "the toolkit is one of CUDA %s, and only some of those build the list", range);
    }
    return match;
}

static void add_source(struct arena *arena, struct match *match, const char *words) {
    match->source = match->source ? text_format(arena, "%s; %s", match->source, words) : words;
}

/* Says where a toolkit comes from, and how sure it is that the list meets it. */
static void trace_toolkit(struct arena *arena, const struct units *units,
                          const struct sighting *sighting, const struct image_set *images,
                          struct match *match) {
    if (!sighting->toolkit_offset) {
        add_source(arena, match, "the toolkit comes from the settings");
        return;
    }
    const struct unit *unit = units_at(units, sighting->toolkit_offset);
    if (unit != units_at(units, list_offset(sighting->list.text)))
        add_source(arena, match,
                   text_format(arena, "the toolkit comes from %s",
                               units_place(arena, units, sighting->toolkit_offset)));
    if (sighting->toolkit_default) {
        struct span name = sighting->toolkit_default->name;
        add_source(
            arena, match,
            text_format(arena, "the toolkit is the default of %s", text_excerpt(arena, name)));
        if (!sighting->depth && !unit->is_called && may_be_overridden(units, unit, name, true))
            match->guess = "another file may override that default";
    }
    bool is_from_caller = unit != units_at(units, sighting->site->offset) && sighting->depth;
    if (has_doubt(sighting, ANY_CONDITION_DOUBT) &&
        (is_from_caller || some_toolkit_builds(sighting->peers, images)))
        match->guess = "a condition may keep the two apart";
    else if (has_doubt(sighting, DOUBT_CALL))
        match->guess = doubts_guess(DOUBT_CALL, RULE_SYNTAX);
}

/* For a list whose toolkit is unknown, tries those that the project names anywhere. It warns if
 * none of them builds the list, or if one fails and the list is a default that it may well get. */
static void match_named(struct arena *arena, const struct units *units,
                        const struct resolution *resolution, const struct sighting *sighting,
                        const struct image_set *images, struct match *match) {
    const struct unit *unit = units_at(units, list_offset(sighting->list.text));
    const struct named_toolkits *own = table_find(&resolution->in_file, unit->source.base, NO_NAME);
    bool is_default = sighting->site->traits & TRAIT_CODE &&
                      !(has_doubt(sighting, DOUBT_PART) && sighting->site->traits & TRAIT_TARGET);
    bool is_offered = is_default || sighting->versions != VERSIONS_ALL;
    const struct named_toolkits *named = own && unit->file->format != BUILD_FORMAT_PYTHON ? own
                                         : !is_default || resolution->in_pipelines.all
                                             ? &resolution->in_pipelines
                                             : &resolution->anywhere;
    /* Each job and each stage has a toolkit of its own. */
    bool has_jobs =
        unit->file->format == BUILD_FORMAT_DOCUMENT || unit->file->format == BUILD_FORMAT_DOCKER;
    if (unit->gets_list || (has_jobs && !(own && (is_offered || sighting->has_unknown_toolkit))))
        return;
    if (has_doubt(sighting, DOUBT_COMPUTED | DOUBT_TOOLKIT) || unit->is_included ||
        sighting->root->is_included)
        return;
    const struct survey *survey = survey_of(arena, named->all & sighting->versions, images);
    if (!survey->failing ||
        (survey->failing < survey->count && !(is_offered && named != &resolution->anywhere)))
        return;
    for (size_t row = toolkit_count(); row-- > 0;) {
        struct toolkit *toolkit = arena_allocate(arena, 1, sizeof *toolkit);
        if (!(named->all & sighting->versions & versions_of_row(row)) ||
            !toolkit_from_table(toolkit_version_at(row), toolkit) ||
            toolkit_builds(toolkit, images))
            continue;
        *match = (struct match){toolkit,
                                text_format(arena, "%s names that toolkit",
                                            units_place(arena, units, named->offsets[row + 1])),
                                "lint cannot follow it to this list; name the list's toolkits "
                                "under 'lists' in " CONFIG_NAME,
                                match->why_not};
        return;
    }
}

static bool may_get_other_toolkit(const struct units *units, const struct sighting *sighting) {
    if (!sighting->toolkit_default)
        return false;
    const struct unit *unit = units_at(units, sighting->toolkit_default->offset);
    return unit != sighting->root
               ? has_doubt(sighting, DOUBT_CALL)
               : !unit->is_called &&
                     may_be_overridden(units, unit, sighting->toolkit_default->name, false);
}

struct match match_toolkit(struct arena *arena, const struct units *units,
                           const struct resolution *resolution, const struct sighting *sighting,
                           const struct list *list, const struct toolkit *given) {
    struct image_set images = list->images;
    image_set_add_all(&images, &list->sources);
    version_set wanted =
        given ? versions_between(given->version, given->version) & sighting->versions : 0;
    bool is_unsure = has_doubt(sighting, DOUBT_TOOLKIT | DOUBT_FRAGMENT);
    if (wanted && !sighting->has_toolkit && !is_unsure)
        return (struct match){.toolkit = given};
    /* The conditions around a fragment may be only some of those that pick it. */
    struct match match = match_versions(
        arena, sighting,
        has_doubt(sighting, DOUBT_FRAGMENT) && !sighting->has_toolkit ? VERSIONS_ALL
                                                                      : sighting->versions,
        &images);
    if (sighting->has_toolkit) {
        /* Under a computed condition the list may be meant for just one of the matrix cells. */
        if (has_doubt(sighting, DOUBT_COMPUTED) && match.toolkit &&
            !toolkit_builds(match.toolkit, &images))
            match = match_versions(arena, sighting, sighting->peers, &images);
        if (match.toolkit && !toolkit_builds(match.toolkit, &images))
            trace_toolkit(arena, units, sighting, &images, &match);
        else if (!match.why_not && may_get_other_toolkit(units, sighting))
            match.why_not = "its toolkit is a default that another file may override";
        return match;
    }
    /* Whatever a condition means, a list that the toolkit builds is fine. */
    version_set possible = sighting->job_toolkit ? sighting->job_toolkit : wanted;
    const struct survey *survey = possible ? survey_of(arena, possible, &images) : NULL;
    if (survey && survey->count && !survey->failing)
        match.why_not = NULL;
    else if (survey && survey->count)
        match.why_not = text_format(arena,
                                    "CUDA %s may not build it, and lint cannot tell whether the "
                                    "code gives it to that toolkit",
                                    versions_describe(arena, possible));
    else if (sighting->versions != VERSIONS_ALL)
        match.why_not = text_format(arena, "no file says which of CUDA %s builds it",
                                    versions_describe(arena, sighting->versions));
    else
        match.why_not = sighting->has_unknown_toolkit
                            ? "the files do not tell its toolkit's version"
                            : "no file says which toolkit builds it";
    bool is_reported = match.toolkit && !toolkit_builds(match.toolkit, &images);
    if (match.why_not && !possible && !given && !is_reported && resolution &&
        some_toolkit_builds(VERSIONS_ALL, &images))
        match_named(arena, units, resolution, sighting, &images, &match);
    return match;
}
