#include "configure/selection.h"

#include "commands/given_flags.h"
#include "configure/origin.h"
#include "sources/gather.h"

#include <string.h>

static void say_notes(struct reply *reply, const struct strings *notes) {
    for (size_t i = 0; i < notes->count; i++)
        reply_say(reply, MESSAGE_STATUS, "ArchPolicy: %s", notes->items[i]);
}

static bool suggest_again(struct arena *arena, const void *question,
                          const struct criteria *criteria, struct findings *findings) {
    struct suggestion suggestion = *(const struct suggestion *)question;
    suggestion.criteria = *criteria;
    bool is_made = suggestion_make(arena, &suggestion, &(struct error){""});
    *findings = suggestion.findings;
    return is_made;
}

static bool suggest_and_say(struct reply *reply, const struct suggestion *question,
                            struct suggestion *made) {
    struct error error;
    const char *subject = text_format(reply->arena, "the policy %s", policy_name(question->policy));
    *made = *question;
    if (!suggestion_make(reply->arena, made, &error)) {
        reply_say(reply, MESSAGE_FATAL_ERROR, "ArchPolicy cannot use %s:\n  %s", subject,
                  error.message);
        return false;
    }
    grade_findings(reply->arena, &made->criteria, &made->findings);
    reply_findings(reply, &(struct judged){subject, &made->criteria, &made->findings,
                                           .judge_again = suggest_again, .question = question});
    say_notes(reply, &made->notes);
    return !reply->is_refused;
}

static void choose_by_policy(struct reply *reply, const struct record *request,
                             const struct suggestion *question, struct chosen_list *chosen) {
    struct arena *arena = reply->arena;
    struct suggestion for_cmake = *question, made;
    for_cmake.format = (struct list_format){0};
    if (!suggest_and_say(reply, &for_cmake, &made))
        return;
    chosen->images = made.images;
    chosen->list = made.text;
    bool fell_back = record_is(request, "POLICY", "native") && made.policy != POLICY_NATIVE;
    chosen->source =
        text_format(arena, "%s%s, from %s", policy_name(made.policy),
                    fell_back ? " for want of a GPU" : "", record_get(request, "ORIGIN"));
    for (size_t i = 0; made.policy == POLICY_NATIVE && i < made.criteria.named.count; i++)
        *PUSH(arena, &chosen->options) = text_format(
            arena, "--gpus=%s", capability_name(made.criteria.named.items[i].capability).text);
    if (made.policy == POLICY_NATIVE)
        *PUSH(arena, &chosen->options) = "--closed";
    for (size_t i = 0; made.needs.sources && i < made.needs.sources->files.count; i++)
        *PUSH(arena, &chosen->depends) = made.needs.sources->files.items[i].path;
    if ((question->format.dialect != DIALECT_CMAKE || question->format.numbers) &&
        suggest_and_say(reply, question, &made)) {
        chosen->formatted = made.text;
        chosen->formatted_images = made.images;
    }
}

/* Torch's CMake files and its Python read some lists differently. The flags are what is built. */
static void prefer_torch_flags(struct arena *arena, const char *text, struct list_check *check) {
    struct given_flags flags = {0};
    given_flags_add_text(arena, &flags, span_of(text));
    given_flags_read(arena, &flags, check->criteria.toolkit);
    if (flags.compilation.names_targets &&
        !image_set_equals(&flags.compilation.list.images, &check->list.images))
        check->list = flags.compilation.list;
}

static void format_given(struct reply *reply, const struct suggestion *question,
                         const struct list_check *check, struct chosen_list *chosen) {
    struct strings notes = {0};
    const struct toolkit *toolkit = check->criteria.toolkit;
    if (!check->is_resolved ||
        (question->format.dialect == DIALECT_CMAKE && !question->format.numbers))
        return;
    chosen->formatted_images = check->list.images;
    list_format_adapt(reply->arena, question->format, toolkit, &chosen->formatted_images, &notes);
    if (list_format_print(reply->arena, question->format, toolkit, &chosen->formatted_images,
                          &chosen->formatted, &(struct error){""}))
        say_notes(reply, &notes);
}

static void choose_given(struct reply *reply, const struct record *request,
                         const struct suggestion *question, struct chosen_list *chosen) {
    struct arena *arena = reply->arena;
    const char *text = record_get(request, "GIVEN"), *origin = record_get(request, "ORIGIN");
    bool is_torch = record_is_true(request, "IS_TORCH");
    struct list_check check = {.criteria = question->criteria, .needs = question->needs};
    check.criteria.context.is_builders = record_is_builders(request);
    /* A project's own option may be in any dialect. */
    enum dialect dialect = record_is(request, "CHOOSER", "option") ? dialect_detect(span_of(text))
                           : is_torch                              ? DIALECT_TORCH
                                                                   : DIALECT_CMAKE;
    if (!reply_read_list(reply, text, dialect, MESSAGE_FATAL_ERROR, &check.criteria, &check.list))
        return;
    prefer_torch_flags(arena, record_get(request, "TORCH_FLAGS"), &check);
    struct list_origin place = {0};
    if (record_is(request, "CHOOSER", "project"))
        place = origin_find(arena, reply->records, request->directory,
                            is_torch ? "TORCH_CUDA_ARCH_LIST" : "CMAKE_CUDA_ARCHITECTURES", text);
    struct buffer subject = {.arena = arena};
    buffer_format(&subject, "%s%s%s, %s", is_torch ? "TORCH_CUDA_ARCH_LIST" : "the list",
                  *origin ? " from " : "", origin, text_printable(arena, span_of(text)));
    if (place.words)
        buffer_format(&subject, " (%s)", place.words);
    bool is_inherited = record_is(request, "CHOOSER", "parent");
    const char *advice =
        is_inherited ? "The parent's archpolicy_select must ask for what this subproject does.\n"
                     : NULL;
    reply_check(
        reply, &check,
        (struct judged){buffer_text(&subject), .advice = advice, .is_dependency = is_inherited});
    if (reply->is_refused || record_is_true(request, "IS_VALIDATED"))
        return;
    if (check.is_resolved)
        chosen->images = check.list.images;
    chosen->list = dialect != DIALECT_CMAKE && check.is_resolved
                       ? list_spell(arena, &chosen->images, DIALECT_CMAKE, &chosen->images)
                       : reply_spell_list(reply, text, &check.list, check.criteria.toolkit, false);
    bool is_expanded =
        dialect == DIALECT_CMAKE && !is_digit(text[0]) && strcmp(text, chosen->list) != 0;
    chosen->source =
        text_format(arena, "%s%sfrom %s", is_expanded ? text : "", is_expanded ? ", " : "", origin);
    format_given(reply, question, &check, chosen);
}

void selection_make(struct reply *reply, const struct record *request,
                    const struct suggestion *question, struct chosen_list *chosen) {
    (record_is(request, "POLICY", "") ? choose_given : choose_by_policy)(reply, request, question,
                                                                         chosen);
    struct image_set plain = {0};
    for (size_t i = 0; i < chosen->images.count; i++)
        image_set_add(&plain, image_of(IMAGE_CUBIN, chosen->images.items[i].number, VARIANT_PLAIN));
    chosen->numbers = plain.count ? list_spell_numbers(reply->arena, &plain) : chosen->list;
}
