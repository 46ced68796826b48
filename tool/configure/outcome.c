/* Prints each request's status line, and warns of a request or an option that no target is built
 * for. That waits for the end of the configure, since the project may still replace a list. */
#include "configure/own_option.h"
#include "configure/survey.h"

#include <string.h>

/* Guesses: a macro or an option is about architectures if its name has one of these words. */
#define WORDS_FOR_ARCHITECTURE \
    "arch archs architecture architectures compute capability capabilities cc sm gencode"
#define WORDS_FOR_GPU "cuda gpu gpus nvcc"

enum { TARGETS_NAMED = 3 };

static bool name_has_word(struct span name, const char *words) {
    for (struct span word; span_take_word(&name, "_0123456789", &word);)
        if (span_is_among(word, words))
            return true;
    return false;
}

static void warn_or_stop(struct survey *survey, bool is_strict, const char *text) {
    reply_say(survey->reply, is_strict ? MESSAGE_FATAL_ERROR : MESSAGE_WARNING, "%s%s", text,
              is_strict ? " To build anyway, configure with -DARCHPOLICY_STRICT=OFF" : "");
}

void outcome_not_applied(struct survey *survey, const struct surveyed_request *request,
                         const char *why) {
    const char *policy = record_get(request->record, "POLICY"),
               *origin = record_get(request->record, "ORIGIN");
    if (record_is(request->record, "CHOOSER", "unknown"))
        policy = record_get(survey->records->build, "POLICY");
    warn_or_stop(survey, request->criteria.is_strict,
                 text_format(survey->arena, "ArchPolicy could not apply %s%s: %s",
                             *policy   ? "the policy "
                             : *origin ? "the list from "
                                       : "a policy",
                             *policy ? policy : origin, why));
}

/* Whether the text has the number of one of the images, as 86 or as 860. */
static bool mentions_image(struct span text, const struct image_set *images) {
    while (text.length) {
        int number;
        if (!span_take_number(&text, &number)) {
            text = span_slice(text, 1, SIZE_MAX);
            continue;
        }
        for (size_t i = 0; i < images->count; i++)
            if (number == images->items[i].number || number == images->items[i].number * 10)
                return true;
    }
    return false;
}

/* A macro such as MIN_ARCH=860 keeps its value when FORCE replaces the list that it came from. */
static void report_derived_macros(struct survey *survey, const struct surveyed_target *target,
                                  const struct image_set *replaced) {
    struct arena *arena = survey->arena;
    struct expression_scope scope = survey_scope(survey, 0);
    struct strings macros =
        expression_evaluate(
            arena, &scope,
            text_format(arena, "%s;%s",
                        record_get(target->record->directory, "COMPILE_DEFINITIONS"),
                        record_get(target->record, "COMPILE_DEFINITIONS")))
            .certain;
    struct spans words = usage_target_flags(arena, &scope, target->record).given.words;
    for (size_t i = 0; i < words.count; i++)
        if (span_take_prefix(&words.items[i], "-D"))
            *PUSH(arena, &macros) = span_copy(arena, words.items[i]);
    for (size_t i = 0; i < macros.count; i++) {
        struct span macro = span_of(macros.items[i]);
        if (name_has_word(span_slice(macro, 0, span_find(macro, "=")), WORDS_FOR_ARCHITECTURE) &&
            mentions_image(macro, replaced) && survey_is_new(survey, macros.items[i]))
            reply_say(survey->reply, MESSAGE_WARNING,
                      "ArchPolicy: -DARCHPOLICY_FORCE did not reach the macro %s of the target %s. "
                      "It seems to come from the project's own list, which is no longer built.",
                      text_excerpt(arena, macro), target->record->name);
    }
}

void outcome_report_forced(struct survey *survey, const struct surveyed_target *target,
                           const char *replaced) {
    struct arena *arena = survey->arena;
    struct list own;
    list_parse(arena, span_of(replaced), DIALECT_CMAKE, &own);
    report_derived_macros(survey, target, &own.images);
    if (!strcmp(replaced, "OFF") ||
        !survey_is_new(survey, text_format(arena, "replaced|%s", replaced)))
        return;
    reply_say(survey->reply, MESSAGE_STATUS,
              "ArchPolicy: -DARCHPOLICY_FORCE replaces %s, first on the target %s",
              text_printable(arena, span_of(replaced)), target->record->name);
    struct image_set lost = {0};
    for (size_t i = 0; i < own.images.count; i++) {
        struct image cubin = image_as(own.images.items[i], IMAGE_CUBIN);
        if (cubin.variant != VARIANT_PLAIN && !image_set_has(&target->request->images, cubin) &&
            survey->toolkit && toolkit_offers(survey->toolkit, cubin))
            image_set_add(&lost, cubin);
    }
    if (lost.count && !record_is(target->request->record, "POLICY", ""))
        reply_say(survey->reply, MESSAGE_WARNING,
                  "ArchPolicy: the target %s had a or f targets that the policy lacks. Code that "
                  "needs them may fail to compile, or be left out. To keep them, add to the "
                  "policy:\n  \"-DARCHPOLICY_ALSO=%s\"",
                  target->record->name, list_spell(arena, &lost, DIALECT_CMAKE, NULL));
}

static bool report_torch_status(struct survey *survey, const struct surveyed_request *request) {
    bool has_torch = false;
    for (size_t i = 0; i < survey->records->count; i++) {
        const struct record *torch = survey->records->items[i];
        if (torch->kind != RECORD_TORCH || !record_is(torch, "REQUEST", request->record->name))
            continue;
        reply_say(survey->reply, MESSAGE_STATUS, "ArchPolicy: %s", record_get(torch, "STATUS"));
        has_torch = true;
    }
    return has_torch;
}

static void report_request_status(struct survey *survey, const struct surveyed_request *request) {
    const struct record *record = request->record;
    const bool *uses = request->uses;
    const char *given = record_get(record, "GIVEN"), *origin = record_get(record, "ORIGIN");
    const char *variable = record_get(records_find(survey->records, RECORD_DIRECTORY, record->name),
                                      "CMAKE_CUDA_ARCHITECTURES");
    if ((report_torch_status(survey, request) && !uses[USE_SELECTED]) ||
        record_is(record, "STATE", "pending"))
        return;
    if (record_is(record, "STATE", "left") && !strcmp(variable, given))
        reply_say(survey->reply, MESSAGE_STATUS,
                  "ArchPolicy: %s (from %s); the project chooses the flags", given, origin);
    else if (record_is(record, "STATE", "left"))
        reply_say(survey->reply, MESSAGE_STATUS,
                  "ArchPolicy: %s (what the project makes of %s, from %s)", variable, given,
                  origin);
    else if (uses[USE_OPTION] && !uses[USE_SELECTED])
        reply_say(survey->reply, MESSAGE_STATUS, "ArchPolicy: %s=%s decides (from -D%s%s)",
                  request->option->name, record_get(request->option, "VALUE"),
                  request->option->name,
                  record_is_true(request->option, "IS_DECLARED")
                      ? ""
                      : ", which looks like the project's option; OPTION declares it");
    else
        reply_say(survey->reply, MESSAGE_STATUS, "ArchPolicy: %s (%s)%s",
                  record_get(record, "EXACT"), record_get(record, "SOURCE"),
                  !uses[USE_SELECTED] && (uses[USE_OWN] || uses[USE_OVERRIDDEN])
                      ? ", but no target is built for it"
                  : uses[USE_OVERRIDDEN] || request->findcuda_targets.count
                      ? ", but not for every target"
                      : "");
}

/* True if it has said that the request was not applied. */
static bool report_unapplied_request(struct survey *survey,
                                     const struct surveyed_request *request) {
    struct strings findcuda_targets = request->findcuda_targets;
    const bool *uses = request->uses;
    const char *why = NULL;
    strings_abridge(survey->arena, &findcuda_targets, TARGETS_NAMED, "targets");
    if (findcuda_targets.count && !record_is(request->record, "STATE", "left"))
        why = text_format(survey->arena,
                          "FindCUDA compiles %s, and takes no list. After find_package(CUDA), call "
                          "archpolicy_select(OUTPUT flags FORMAT nvcc), and add the flags to "
                          "CUDA_NVCC_FLAGS.",
                          text_enumerate(survey->arena, &findcuda_targets, "and"));
    else if (record_is(request->record, "CHOOSER", "unknown") &&
             record_is_true(survey->records->build, "POLICY"))
        why = "the cache has a list that may be yours. -UCMAKE_CUDA_ARCHITECTURES removes it.";
    else if (uses[USE_OVERRIDDEN] && !uses[USE_SELECTED] && !uses[USE_TORCH] &&
             request->criteria.is_strict)
        why = "the project overrides it for every target.";
    if (why)
        outcome_not_applied(survey, request, why);
    return why != NULL;
}

/* Warns of -DGPU_ARCHS=86 if no target is built for 86. */
static void report_unused_option(struct survey *survey, const struct record *option) {
    struct image_set numbers = {0};
    bool is_declared = record_is_true(option, "IS_DECLARED"), has_targets = false;
    bool is_list = own_option_numbers(option, &numbers);
    for (size_t i = 0; i < survey->records->count; i++) {
        const struct surveyed_target *target = survey->targets[i];
        if (!target || !target->is_checked || !target->images.count)
            continue;
        has_targets = true;
        bool is_given = target->request &&
                        record_is(target->request->record, "GIVEN", record_get(option, "VALUE"));
        /* The policy's list may include the option's numbers without having come from it. */
        bool is_coincidence = target->request && !is_given &&
                              image_set_equals(&target->images, &target->request->images) &&
                              !own_option_is_all_of(option, &target->images);
        if (is_list ? own_option_is_among(option, &target->images) && !is_coincidence : is_given)
            return;
    }
    bool is_dropped = record_is_true(option, "IS_DROPPED"),
         is_output = record_is_true(option, "IS_OUTPUT");
    bool has_telling_name = name_has_word(span_of(option->name), WORDS_FOR_ARCHITECTURE) &&
                            name_has_word(span_of(option->name), WORDS_FOR_GPU);
    if (!has_targets ||
        (!is_declared && !(is_list && (is_dropped || is_output || has_telling_name))))
        return;
    const struct record *request =
        records_find(survey->records, RECORD_REQUEST, record_get(option, "REQUEST"));
    const char *value = text_printable(survey->arena, span_of(record_get(option, "VALUE")));
    struct buffer text = {.arena = survey->arena};
    buffer_format(
        &text,
        is_dropped ? "ArchPolicy: the project has dropped -D%s=%s, and no target is built for it."
                   : "ArchPolicy: -D%s=%s reached no target.",
        option->name, value);
    if (!is_declared)
        buffer_format(
            &text,
            " If that is a list of GPUs, give it as -DCMAKE_CUDA_ARCHITECTURES instead, or "
            "add OPTION %s to archpolicy_select.",
            option->name);
    /* A guess at an option never stops a configure. */
    warn_or_stop(survey,
                 (is_declared || is_output) && request &&
                     survey->requests[request->index]->criteria.is_strict,
                 buffer_text(&text));
}

void outcome_report(struct survey *survey) {
    const struct records *records = survey->records;
    bool is_explained = false, is_reached = false, has_request = false, is_asked = false;
    for (size_t i = 0; i < records->count; i++) {
        const struct surveyed_request *request = survey->requests[i];
        if (records->items[i]->kind != RECORD_REQUEST)
            continue;
        report_request_status(survey, request);
        is_explained |= report_unapplied_request(survey, request) || request->uses[USE_OVERRIDDEN];
        is_reached |=
            request->uses[USE_SELECTED] || request->uses[USE_TORCH] || request->uses[USE_OPTION];
        is_asked |= record_is(request->record, "ORIGIN", "-DARCHPOLICY");
        is_reached |= record_is_true(request->record, "IS_PASSED_ON") &&
                      record_is(request->record, "STATE", "resolved");
        has_request = true;
    }
    for (size_t i = 0; i < records->count; i++)
        if (records->items[i]->kind == RECORD_OPTION)
            report_unused_option(survey, records->items[i]);
    if (record_is_true(records->build, "POLICY") && (is_asked || !has_request) && !is_reached &&
        !is_explained)
        warn_or_stop(survey, record_is_true(records->build, "STRICT"),
                     text_format(survey->arena, "ArchPolicy: the policy %s reached no target: %s.",
                                 record_get(records->build, "POLICY"),
                                 has_request ? "CMake compiles no CUDA source for its list"
                                             : "nothing calls archpolicy_select"));
    else if (record_is_true(records->build, "FORCE"))
        reply_say(survey->reply, MESSAGE_STATUS,
                  "ArchPolicy: -DARCHPOLICY_FORCE cannot reach nvcc in custom commands, external "
                  "projects, or what the project has made of its own list, such as macros and the "
                  "choice of sources");
}
