#include "cli/commands/cmake.h"

#include "base/file.h"
#include "cli/options/list_request.h"
#include "cli/options/options.h"
#include "cli/output/report.h"
#include "configure/own_option.h"
#include "configure/selection.h"
#include "configure/survey.h"
#include "model/list/declaration.h"

#include <string.h>

static const struct option option_records = {"--records", "FILE", "read the records from a file"};

/* A request reaches the tool as the options of suggest, in the field OPTIONS of its record. */
static const struct command request_syntax = {
    .name = "the request",
    .options =
        (const struct option *const[]){&option_gpus, &option_optional_gpus, &option_closed,
                                       &option_min, &option_driver, &option_fallback,
                                       &option_targets, &option_list_format, LIST_NEEDS_OPTIONS,
                                       &option_strict, &option_allow, NULL},
};

/* `compiler` has the toolkit and the platform. Says so if the options are wrong. */
static bool read_request(struct reply *reply, const struct record *record, const char *policy,
                         const struct criteria *compiler, struct suggestion *request) {
    struct invocation call = {.arena = reply->arena, .command = &request_syntax};
    struct strings words = record_items(reply->arena, record, "OPTIONS");
    *request = (struct suggestion){.criteria = *compiler};
    if (*policy)
        *PUSH(reply->arena, &call.operands) = policy;
    if (command_parse(&call, words.items, words.count) &&
        options_read_criteria(&call, &request->criteria) && list_request_read(&call, request))
        return true;
    bool lacks_gpu = request->policy == POLICY_NATIVE && !option_given(&call, &option_fallback);
    reply_say(
        reply, MESSAGE_FATAL_ERROR, "ArchPolicy cannot use the request:\n  %s%s",
        call.error.message,
        lacks_gpu
            ? "\nTo let another policy stand in, configure with -DARCHPOLICY_FALLBACK=portable"
            : "");
    return false;
}

/* Emits "a;b" in place of a JSON array, so that the module needs no loop. */
static void emit_cmake_list(struct arena *arena, struct emitter *json, const char *key,
                            const struct strings *items) {
    struct buffer list = {.arena = arena};
    for (size_t i = 0; i < items->count; i++)
        buffer_join(&list, ";", items->items[i]);
    emit_string(json, key, buffer_text(&list));
}

static void reply_select(struct reply *reply, const struct criteria *compiler,
                         struct emitter *json) {
    struct arena *arena = reply->arena;
    const struct record *record = records_find(reply->records, RECORD_REQUEST, "call");
    struct suggestion request;
    struct chosen_list chosen = {0};
    if (record && read_request(reply, record, record_get(record, "POLICY"), compiler, &request))
        selection_make(reply, record, &request, &chosen);
    emit_string(json, "exact", chosen.list);
    emit_string(json, "numbers", chosen.numbers);
    emit_string(json, "formatted", chosen.formatted);
    emit_string(json, "source", chosen.source);
    emit_string(json, "images", image_set_names(arena, &chosen.images, ";"));
    emit_string(json, "formatted_images", image_set_names(arena, &chosen.formatted_images, ";"));
    emit_cmake_list(arena, json, "options", &chosen.options);
    emit_cmake_list(arena, json, "depends", &chosen.depends);
}

/* Names the project's own option that the given list was made from, if there is one. */
static void reply_option(struct reply *reply, struct emitter *json) {
    const struct record *record = records_find(reply->records, RECORD_REQUEST, "call");
    const char *text = record_get(record, "GIVEN");
    struct list list;
    list_parse(reply->arena, span_of(text), DIALECT_CMAKE, &list);
    const struct record *option = own_option_for_list(
        reply->arena, reply->records, record ? record->directory : NULL, text, &list.images);
    emit_string(json, "option", option ? option->name : NULL);
}

static void emit_description(struct survey *survey, const struct surveyed_target *target,
                             struct emitter *json) {
    struct target_description description = survey_describe(survey, target);
    emit_object(json, target->record->name);
    emit_string(json, "list", description.list);
    emit_string(json, "images", description.images);
    emit_string(json, "expected", description.expected);
    emit_string(json, "selected", description.selected);
    emit_cmake_list(survey->arena, json, "options", &description.options);
    emit_cmake_list(survey->arena, json, "static_libraries", &description.static_libraries);
    emit_cmake_list(survey->arena, json, "target_flags", &description.target_flags);
    emit_boolean(json, "compiles", description.compiles);
    emit_boolean(json, "relocatable", description.is_relocatable);
    emit_boolean(json, "lto", description.is_lto);
    emit_object_end(json);
}

static void reply_survey(struct reply *reply, const struct criteria *compiler,
                         struct emitter *json) {
    struct arena *arena = reply->arena;
    const struct records *records = reply->records;
    struct survey survey = {reply, arena, records, compiler->toolkit, .targets = NULL};
    survey.requests = arena_allocate(arena, records->count, sizeof(struct surveyed_request *));
    for (size_t i = 0; i < records->count; i++) {
        const struct record *record = records->items[i];
        struct suggestion request;
        if (record->kind != RECORD_BUILD && record->kind != RECORD_REQUEST &&
            record->kind != RECORD_VALIDATED)
            continue;
        if (!read_request(reply, record, "", compiler, &request))
            return;
        survey.requests[i] = arena_allocate(arena, 1, sizeof(struct surveyed_request));
        *survey.requests[i] =
            (struct surveyed_request){record, request.criteria, .needs = request.needs};
    }
    survey_run(&survey);
    emit_array(json, "changes");
    for (size_t i = 0; i < survey.changes.count; i++) {
        emit_object(json, NULL);
        emit_string(json, "targets", buffer_text(&survey.changes.items[i].targets));
        emit_string(json, "mode", survey.changes.items[i].appends ? "APPEND" : "");
        emit_string(json, "property", survey.changes.items[i].property);
        emit_string(json, "value", survey.changes.items[i].value);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_object(json, "targets");
    for (size_t i = 0; i < records->count && !reply->is_refused; i++)
        if (survey.targets[i] && record_is_true(records->items[i], "DESCRIBE"))
            emit_description(&survey, survey.targets[i], json);
    emit_object_end(json);
}

/* For CONFIG: each key of the declaration, as a CMake list. */
static enum exit_code reply_declaration(const struct invocation *invocation) {
    static const char *const keys[] = {"policy", "gpus", "optional_gpus", "min",  "driver",
                                       "closed", "also", "requires",      "allow"};
    const struct declaration *declaration = invocation->declaration;
    struct emitter json = report_json_begin(invocation, &(struct findings){0});
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct strings words = {0};
        for (size_t j = 0; j < declaration->words.count; j++)
            if (!strcmp(declaration->words.items[j].key, keys[i]))
                *PUSH(invocation->arena, &words) = declaration->words.items[j].word;
        emit_cmake_list(invocation->arena, &json, keys[i], &words);
    }
    emit_cmake_list(invocation->arena, &json, "sources", &declaration->sources);
    emit_object_end(&json);
    return EXIT_FINE;
}

static enum exit_code run_cmake(struct invocation *invocation) {
    enum { LARGEST_RECORDS = 1024 * 1024 * 1024 };
    if (option_given(invocation, &option_declaration))
        return reply_declaration(invocation);
    const char *file = option_value(invocation, &option_records);
    struct span text = span_of(options_joined_operands(invocation));
    struct records records = {0};
    struct criteria compiler = {.platform = OWN_PLATFORM};
    if ((file && !file_read(invocation->arena, file, LARGEST_RECORDS, &text, &invocation->error)) ||
        !options_read_criteria(invocation, &compiler))
        return EXIT_TROUBLE;
    if (!records_parse(invocation->arena, text, &records))
        return TROUBLE(invocation, "this command is for the CMake module of the same release");
    const struct record *call = records_find(&records, RECORD_REQUEST, "call");
    if (!record_is(call, "POLICY", "") &&
        !options_default_toolkit(invocation, NVCC_TARGETS_AND_VERSION, &compiler.toolkit))
        return EXIT_TROUBLE;

    struct reply reply = {invocation->arena, &records, .warnings = 0};
    struct emitter json = report_json_begin(invocation, &(struct findings){0});
    /* If nvcc matches the table, later runs can be given its version and need not start it. */
    struct toolkit known;
    if (compiler.toolkit && toolkit_from_table(compiler.toolkit->version, &known) &&
        image_set_equals(&known.targets, &compiler.toolkit->targets))
        emit_string(&json, "cuda", version_name(known.version).text);
    if (record_is(records.build, "STEP", "select"))
        reply_select(&reply, &compiler, &json);
    else if (record_is(records.build, "STEP", "option"))
        reply_option(&reply, &json);
    else
        reply_survey(&reply, &compiler, &json);
    emit_array(&json, "messages");
    for (size_t i = 0; i < reply.messages.count; i++) {
        emit_object(&json, NULL);
        emit_string(&json, "mode", message_mode_name(reply.messages.items[i].mode));
        emit_string(&json, "text", reply.messages.items[i].text);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
    return reply.is_refused ? EXIT_FINDINGS : EXIT_FINE;
}

const struct command command_cmake = {
    .name = "cmake",
    .operands = "RECORDS",
    .details = "Answers the CMake module. It is no interface for people, and may change.\n",
    .examples = "",
    .options = (const struct option *const[]){&option_records, &option_cuda, &option_nvcc,
                                              &option_clang, &option_platform, &option_json, NULL},
    .run = run_cmake,
};
