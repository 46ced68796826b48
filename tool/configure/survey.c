#include "configure/survey.h"

#include "configure/own_option.h"

#include <string.h>

struct expression_scope survey_scope(const struct survey *survey, size_t configuration) {
    return (struct expression_scope){survey->records, survey->configurations.items[configuration],
                                     false};
}

void survey_change(struct survey *survey, const struct surveyed_target *target,
                   const char *property, const char *value, bool appends) {
    size_t at = 0;
    while (at < survey->changes.count &&
           (strcmp(survey->changes.items[at].property, property) != 0 ||
            strcmp(survey->changes.items[at].value, value) != 0))
        at++;
    if (at == survey->changes.count)
        *PUSH(survey->arena, &survey->changes) =
            (struct property_change){property, value, appends, {.arena = survey->arena}};
    buffer_join(&survey->changes.items[at].targets, ";", target->record->name);
}

bool survey_is_new(struct survey *survey, const char *text) {
    return table_mark(survey->arena, &survey->seen, 0, span_of(text));
}

struct image_set survey_images(struct arena *arena, const char *names) {
    struct image_set images = {0};
    struct strings items = cmake_items(arena, names);
    for (size_t i = 0; i < items.count; i++) {
        struct image image;
        if (image_parse(span_of(items.items[i]), &image))
            image_set_add(&images, image);
    }
    return images;
}

static void gather_target_sources(struct survey *survey, struct surveyed_target *target) {
    struct table seen = {0};
    for (size_t i = 0; i < survey->configurations.count; i++) {
        struct expression_scope scope = survey_scope(survey, i);
        struct cuda_sources found = usage_sources(survey->arena, &scope, target->record);
        for (size_t j = 0; j < found.count; j++)
            if (table_mark(survey->arena, &seen, 0, span_of(found.items[j].path)))
                *PUSH(survey->arena, &target->sources) = found.items[j];
    }
}

/* The object libraries that ArchPolicy adds get their lists afterwards, and are not checked. */
static struct surveyed_target *survey_target(struct survey *survey, const struct record *record) {
    const struct records *records = survey->records;
    const struct record *directory = record->directory, *marked = directory;
    while (marked && !record_is_true(marked, "IS_MARKED"))
        marked = marked->directory;
    struct surveyed_target *target = arena_allocate(survey->arena, 1, sizeof *target);
    target->record = record;
    target->list = record_is_true(record, "CUDA_ARCHITECTURES")
                       ? record_get(record, "CUDA_ARCHITECTURES")
                       : "OFF";
    const struct record *request = records_nearest(records, RECORD_REQUEST, directory);
    const struct record *validated = records_find(records, RECORD_VALIDATED, target->list);
    target->request = request ? survey->requests[request->index] : NULL;
    target->judged_by = request ? target->request
                                : survey->requests[(validated ? validated : records->build)->index];
    target->torch = records_nearest(records, RECORD_TORCH, directory);
    target->is_checked = marked && !strstr(record->name, ".archpolicy.");
    target->is_dependency =
        !record_is(directory, "PROJECT_SOURCE_DIR", record_get(marked, "PROJECT_SOURCE_DIR"));
    gather_target_sources(survey, target);
    return target;
}

static bool has_torch_flags(struct survey *survey, const struct surveyed_target *target) {
    struct expression_scope scope = survey_scope(survey, 0);
    return target->torch &&
           usage_directory_flags(survey->arena, &scope, target->record->directory).origins.count;
}

/* Whether the target has a default that the project set under if(NOT DEFINED), only because the
 * module left the variable undefined for an option. A list made from that option is not one. */
static bool has_unwanted_default(struct survey *survey, const struct surveyed_target *target) {
    const struct record *directory = target->record->directory;
    const char *own = record_get(target->record, "CUDA_ARCHITECTURES");
    if (!target->request || !record_is_true(target->request->record, "WAS_UNDEFINED") ||
        !record_is(directory, "CMAKE_CUDA_ARCHITECTURES", own) ||
        (*own && !cmake_is_true(span_of(own))))
        return false;
    struct list list;
    list_parse(survey->arena, span_of(own), DIALECT_CMAKE, &list);
    return !own_option_for_list(survey->arena, survey->records, directory, own, &list.images);
}

/* The list that the request gives the target in the end. */
static const char *list_from_request(struct survey *survey, const struct surveyed_target *target) {
    const struct record *request = target->request ? target->request->record : NULL;
    const char *exact = record_get(request, "EXACT");
    bool has_variable = record_is(request, "LIST", target->list);
    bool is_forced = record_is_true(survey->records->build, "FORCE") &&
                     !record_is_true(target->record, "ARCHPOLICY_CLOSED");
    if (!*exact || (!has_variable && !is_forced && !has_unwanted_default(survey, target)))
        return target->list;
    /* A target from before Torch was found would get Torch's flags on top of the list. */
    if (has_torch_flags(survey, target))
        return "OFF";
    if (is_forced && !has_variable && strcmp(target->list, exact) != 0 && target->sources.count)
        outcome_report_forced(survey, target, target->list);
    return exact;
}

static void set_final_list(struct survey *survey, struct surveyed_target *target) {
    const char *before = target->list;
    target->list = list_from_request(survey, target);
    const char *spelled = target->list;
    bool optimizes = false;
    for (size_t i = 0; i < target->record->fields.count; i++) {
        struct span field = span_of(target->record->fields.items[i]);
        optimizes |= span_take_prefix(&field, "INTERPROCEDURAL_OPTIMIZATION") &&
                     span_skip_past(&field, "=") && cmake_is_true(field);
    }
    if (target->sources.count && strcmp(spelled, "OFF") != 0 &&
        (optimizes || !is_digit(*spelled) || (survey->toolkit && survey->toolkit->is_clang))) {
        struct criteria criteria = target->judged_by->criteria;
        struct list list;
        criteria.allowed.has[RULE_UNRESOLVED] = true; /* the target's check reports it */
        reply_read_list(survey->reply, spelled, DIALECT_CMAKE, MESSAGE_WARNING, &criteria, &list);
        spelled = reply_spell_list(survey->reply, spelled, &list, survey->toolkit, optimizes);
    }
    if (strcmp(spelled, before) != 0)
        survey_change(survey, target, "CUDA_ARCHITECTURES", spelled, false);
}

void survey_run(struct survey *survey) {
    const struct records *records = survey->records;
    survey->configurations = record_items(survey->arena, records->build, "CONFIGURATIONS");
    if (!survey->configurations.count)
        *PUSH(survey->arena, &survey->configurations) = "";
    survey->targets =
        arena_allocate(survey->arena, records->count, sizeof(struct surveyed_target *));
    for (size_t i = 0; i < records->count; i++) {
        const struct record *record = records->items[i];
        if (record->kind == RECORD_REQUEST)
            survey->requests[i]->images =
                survey_images(survey->arena, record_get(record, "IMAGES"));
        if (record->kind == RECORD_TARGET && record->directory)
            survey->targets[i] = survey_target(survey, record);
    }
    for (size_t i = 0; i < records->count && !survey->reply->is_refused; i++) {
        const struct record *record = records->items[i];
        const struct record *owner =
            records_find(records, RECORD_TARGET, record_get(record, "TARGET"));
        if (survey->targets[i] && survey->targets[i]->is_checked)
            set_final_list(survey, survey->targets[i]);
        if (survey->targets[i])
            target_check(survey, survey->targets[i]);
        else if (record->kind == RECORD_FINDCUDA && owner && survey->targets[owner->index])
            target_check_findcuda(survey, survey->targets[owner->index], record);
    }
    for (size_t i = 0; i < records->count && !survey->reply->is_refused; i++)
        if (survey->targets[i] && survey->targets[i]->is_checked)
            linked_check(survey, survey->targets[i]);
    if (survey->reply->is_refused)
        return;
    code_paths_check(survey);
    reply_finish(survey->reply);
    outcome_report(survey);
}
