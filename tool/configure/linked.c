/* A static library brings its own images into the file that links it, so it must have code for that
 * file's GPUs. An installed library tells its list in the exported property ARCHPOLICY_LIST. */
#include "configure/survey.h"

static struct image_set images_of_library(struct survey *survey, const struct record *library) {
    const struct surveyed_target *built = survey->targets[library->index];
    if (!span_is_among(span_of(record_get(library, "TYPE")), "STATIC_LIBRARY OBJECT_LIBRARY") ||
        record_is_true(library, "ARCHPOLICY_CLOSED"))
        return (struct image_set){0};
    if (built)
        return built->images;
    struct list list;
    list_parse(survey->arena, span_of(record_get(library, "ARCHPOLICY_LIST")), DIALECT_CMAKE,
               &list);
    return list.images;
}

static bool regrade_library_findings(struct arena *arena, const void *question,
                                     const struct criteria *criteria, struct findings *findings) {
    findings_append(arena, findings, question);
    grade_findings(arena, criteria, findings);
    return true;
}

static void check_library(struct survey *survey, const struct surveyed_target *user,
                          const struct image_set *wanted, const struct record *library) {
    struct arena *arena = survey->arena;
    struct image_set images = images_of_library(survey, library);
    if (!images.count || image_set_equals(&images, wanted))
        return;
    struct criteria criteria = user->judged_by->criteria;
    struct fleet fleet = criteria_fleet(&criteria), lacking = {0};
    for (size_t i = 0; i < fleet.count; i++)
        if (coverage_of(wanted, fleet.items[i].capability, true).status != STATUS_NONE &&
            coverage_of(&images, fleet.items[i].capability, true).status == STATUS_NONE)
            fleet_add(&lacking, fleet.items[i]);
    if (!lacking.count)
        return;
    const char *gpus = fleet_describe(arena, &lacking);
    struct findings findings = {0};
    struct finding *finding = finding_add(arena, &findings, RULE_UNCOVERED_GPU, SEVERITY_ERROR,
                                          "%s has no code for %s: its list is %s", library->name,
                                          gpus, list_spell(arena, &images, DIALECT_CMAKE, NULL));
    finding->advice =
        text_format(arena, "build it for %s", list_spell(arena, wanted, DIALECT_CMAKE, NULL));
    target_add_allowed(survey, user->record, &criteria);
    target_add_allowed(survey, library, &criteria);
    grade_findings(arena, &criteria, &findings);
    if (!findings.count ||
        !survey_is_new(survey, text_format(arena, "linked|%s|%s", library->name, gpus)))
        return;
    reply_findings(
        survey->reply,
        &(struct judged){text_format(arena, "a static library that %s links", user->record->name),
                         &criteria, &findings, .is_dependency = true,
                         .judge_again = regrade_library_findings, .question = &findings});
}

void linked_check(struct survey *survey, const struct surveyed_target *target) {
    struct span type = span_of(record_get(target->record, "TYPE"));
    if (target->images.count &&
        span_is_among(type, "STATIC_LIBRARY SHARED_LIBRARY OBJECT_LIBRARY") &&
        !record_is_true(target->record, "ARCHPOLICY_CLOSED")) {
        struct image_set loaded = image_set_without_kind(&target->images, IMAGE_LTO);
        survey_change(survey, target, "ARCHPOLICY_LIST",
                      list_spell(survey->arena, &loaded, DIALECT_CMAKE, NULL), false);
        survey_change(survey, target, "EXPORT_PROPERTIES", "ARCHPOLICY_LIST", true);
    }
    /* A program without CUDA sources of its own is for the GPUs that were selected. */
    const struct image_set *wanted =
        target->sources.count || !target->request ? &target->images : &target->request->images;
    if (!wanted->count || span_is_among(type, "UTILITY INTERFACE_LIBRARY") ||
        (!target->sources.count && record_is_true(target->record, "ARCHPOLICY_CLOSED")))
        return;
    struct expression_scope scope = survey_scope(survey, 0);
    scope.is_link = true;
    struct library_uses uses = usage_libraries(survey->arena, &scope, target->record);
    for (size_t i = 0; i < uses.count; i++)
        check_library(survey, target, wanted, uses.items[i].library);
}
