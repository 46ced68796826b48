/* Reads each target's CUDA sources, and warns of two things: code under `#if __CUDA_ARCH__` that
 * the list leaves out for a GPU, and inline PTX that does not compile for the list. This never
 * stops a configure. The sources of targets with the same images and settings are read together. */
#include "base/file.h"
#include "base/path.h"
#include "configure/survey.h"
#include "sources/source_needs.h"

#include <string.h>

struct alike_targets {
    const struct surveyed_target *first;
    struct strings paths, folders, definitions;
};

struct alike_groups {
    struct alike_targets **items;
    size_t count, capacity;
};

static void add_evaluated(struct survey *survey, const struct record *record, const char *key,
                          struct strings *items) {
    struct expression_scope scope = survey_scope(survey, survey->configurations.count - 1);
    struct strings found =
        expression_evaluate(survey->arena, &scope, record_get(record, key)).certain;
    for (size_t i = 0; i < found.count; i++)
        *PUSH(survey->arena, items) = found.items[i];
}

/* Guesses whether an include folder is the project's own: not the toolkit's, not another package's,
 * and not that of a header which ArchPolicy generates. */
static bool is_own_folder(struct arena *arena, const char *folder) {
    return !strstr(folder, "/_deps/") && !strstr(folder, "-packages/") &&
           !span_equals(path_base_name(path_folder(span_of(folder))), "archpolicy") &&
           file_kind(path_join(arena, folder, "cuda_runtime.h")) == FILE_MISSING &&
           file_kind(path_join(arena, folder, "cub/cub.cuh")) == FILE_MISSING;
}

/* The group's include folders, and those that this build's libraries pass on, unless as SYSTEM. */
static struct strings own_folders(struct survey *survey, const struct alike_targets *group) {
    struct strings all = group->folders, system = {0}, own = {0};
    struct table seen = {0};
    for (size_t i = 0; i < survey->records->count; i++) {
        if (!survey->targets[i])
            continue;
        add_evaluated(survey, survey->records->items[i], "INTERFACE_INCLUDE_DIRECTORIES", &all);
        add_evaluated(survey, survey->records->items[i], "INTERFACE_SYSTEM_INCLUDE_DIRECTORIES",
                      &system);
    }
    for (size_t i = 0; i < system.count; i++)
        table_mark(survey->arena, &seen, 0, span_of(system.items[i]));
    for (size_t i = 0; i < all.count; i++)
        if (table_mark(survey->arena, &seen, 0, span_of(all.items[i])) &&
            is_own_folder(survey->arena, all.items[i]))
            *PUSH(survey->arena, &own) = all.items[i];
    return own;
}

/* The macros that are defined as a number, unless two targets disagree. */
static struct strings agreed_numbers(struct arena *arena, struct strings definitions) {
    struct strings agreed = {0};
    strings_sort(&definitions);
    for (size_t first = 0, end; first < definitions.count; first = end) {
        const char *text = definitions.items[first];
        size_t length = strcspn(text, "=") + 1;
        end = first + 1;
        while (end < definitions.count && !strncmp(definitions.items[end], text, length))
            end++;
        struct span value = span_slice(span_of(text), length, SIZE_MAX);
        if (value.length && !span_trim(value, "0123456789").length &&
            !strcmp(text, definitions.items[end - 1]))
            *PUSH(arena, &agreed) = text;
    }
    return agreed;
}

static void check_alike_targets(struct survey *survey, const struct alike_targets *group) {
    struct arena *arena = survey->arena;
    const struct surveyed_target *target = group->first;
    struct expression_scope scope = survey_scope(survey, 0);
    struct compiled compiled;
    target_compile(survey, target, target->list, usage_target_flags(arena, &scope, target->record),
                   &compiled);
    struct list_check *check = &compiled.check;
    const bool *allowed = check->criteria.allowed.has;
    if (!group->paths.count || (allowed[RULE_MISSED_CODE_PATH] && allowed[RULE_REQUIRED_FEATURE]))
        return;
    struct source_request request = {group->paths, own_folders(survey, group),
                                     agreed_numbers(arena, group->definitions)};
    struct error error;
    if (!needs_gather_sources(arena, &request, &check->needs, &error)) {
        reply_say(survey->reply, MESSAGE_STATUS, "ArchPolicy could not read all sources of %s: %s",
                  target->record->name, error.message);
        return;
    }
    check->criteria.is_strict = false;
    list_check_run(arena, check);
    const char *subject = text_format(
        arena, "the sources of %s and of the targets that are built like it", target->record->name);
    struct findings missed = {0}, uncompilable = {0};
    for (size_t i = 0; i < check->findings.count; i++) {
        struct finding finding = check->findings.items[i];
        if (finding.rule == RULE_UNREAD_FILE || finding.rule == RULE_UNREAD_GUARD) {
            finding.severity = SEVERITY_NOTE;
            *PUSH(arena, &missed) = finding;
        } else if (finding.rule == RULE_MISSED_CODE_PATH) {
            *PUSH(arena, &missed) = finding;
        } else if (finding.rule == RULE_REQUIRED_FEATURE && finding.line) {
            /* One with no line is about REQUIRES, which the target's own check reports. */
            finding.severity = SEVERITY_WARNING;
            *PUSH(arena, &uncompilable) = finding;
        }
    }
    reply_findings(
        survey->reply,
        &(struct judged){subject, &check->criteria, &missed,
                         .advice =
                             "archpolicy_select(SOURCES <folder>) adds the cubins that the "
                             "sources need. -DARCHPOLICY_ALLOW=missed-code-path silences this."});
    reply_findings(
        survey->reply,
        &(struct judged){subject, &check->criteria, &uncompilable,
                         .advice = "-DARCHPOLICY_ALLOW=required-feature silences this."});
}

static void join_alike_targets(struct survey *survey, const struct surveyed_target *target,
                               struct table *by_key, struct alike_groups *groups) {
    struct arena *arena = survey->arena;
    const char *key = text_format(arena, "%s|%s|%s", image_set_names(arena, &target->images, ""),
                                  record_get(target->record, "ARCHPOLICY_CLOSED"),
                                  record_get(target->record, "ARCHPOLICY_ALLOW"));
    void **place = table_place(arena, by_key, target->judged_by->record->index, span_of(key));
    if (!*place)
        *place = *PUSH(arena, groups) = arena_allocate(arena, 1, sizeof(struct alike_targets));
    struct alike_targets *group = *place;
    group->first = group->first ? group->first : target;
    struct expression_scope scope = survey_scope(survey, 0);
    for (size_t i = 0; i < target->sources.count; i++) {
        const struct cuda_source *source = &target->sources.items[i];
        /* Leave out a source with architectures of its own, and one that is not generated yet. */
        if (!target_add_source_flags(survey, &scope, source, &(struct source_flags){0}) &&
            file_kind(source->path) == FILE_REGULAR)
            *PUSH(arena, &group->paths) = source->path;
    }
    add_evaluated(survey, target->record, "INCLUDE_DIRECTORIES", &group->folders);
    add_evaluated(survey, target->record, "COMPILE_DEFINITIONS", &group->definitions);
    add_evaluated(survey, target->record->directory, "COMPILE_DEFINITIONS", &group->definitions);
}

void code_paths_check(struct survey *survey) {
    struct table by_key = {0};
    struct alike_groups groups = {0};
    for (size_t i = 0; i < survey->records->count; i++)
        if (survey->targets[i] && survey->targets[i]->is_checked &&
            survey->targets[i]->images.count)
            join_alike_targets(survey, survey->targets[i], &by_key, &groups);
    for (size_t i = 0; i < groups.count; i++)
        check_alike_targets(survey, groups.items[i]);
}
