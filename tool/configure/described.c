/* What the tests and the header need to know of a target. */
#include "configure/survey.h"

#include <string.h>

/* The request's options for inspect and header. Those take neither --requires nor --optional-gpus,
 * so the optional GPUs that the toolkit can build for are named with --gpus. */
static struct strings options_for_files(struct survey *survey, const struct surveyed_target *target,
                                        const struct criteria *criteria) {
    struct arena *arena = survey->arena;
    struct strings given = record_items(arena, target->judged_by->record, "OPTIONS"), options = {0};
    struct strings allowed = record_items(arena, target->record, "ARCHPOLICY_ALLOW");
    for (size_t i = 0; i < given.count; i++) {
        struct span name = span_of(given.items[i]);
        name = span_slice(name, 0, span_find(name, "="));
        if (!span_is_among(name, "--requires --optional-gpus --closed") &&
            !(criteria->optional.count && span_equals(name, "--gpus")))
            *PUSH(arena, &options) = given.items[i];
    }
    for (size_t i = 0; criteria->optional.count && i < criteria->named.count; i++)
        *PUSH(arena, &options) = text_format(
            arena, "--gpus=%s", capability_name(criteria->named.items[i].capability).text);
    for (size_t i = 0; i < allowed.count; i++)
        *PUSH(arena, &options) = text_format(arena, "--allow=%s", allowed.items[i]);
    if (criteria->closed)
        *PUSH(arena, &options) = "--closed";
    if (criteria->context.is_builders)
        *PUSH(arena, &options) = "--builder";
    return options;
}

static void describe_flags_of(struct survey *survey, struct source_flags flags,
                              struct target_description *description) {
    given_flags_read(survey->arena, &flags.given, survey->toolkit);
    description->is_relocatable |= flags.given.compilation.is_relocatable;
    description->is_lto |= flags.given.compilation.is_lto;
    if (!description->target_flags.count)
        description->target_flags = flags.given.target_flags;
}

/* Returns the images that each of the target's objects must have in one configuration. If the
 * project overrides the request, `selected` gets the request's images, which the file must have. */
static const char *describe_configuration(struct survey *survey,
                                          const struct surveyed_target *target, size_t index,
                                          struct target_description *description,
                                          const char **selected) {
    struct arena *arena = survey->arena;
    struct expression_scope scope = survey_scope(survey, index);
    struct source_flags common = usage_target_flags(arena, &scope, target->record);
    bool has_source_flags = false, is_off = !strcmp(target->list, "OFF");
    describe_flags_of(survey, common, description);
    for (size_t i = 0; i < target->sources.count; i++) {
        struct source_flags own = common;
        has_source_flags |=
            target_add_source_flags(survey, &scope, &target->sources.items[i], &own);
        describe_flags_of(survey, own, description);
    }
    struct compiled compiled;
    target_compile(survey, target, target->list, common, &compiled);
    struct image_set wanted = target_wanted(survey, target, &compiled);
    bool has_no_list = is_off && !compiled.flags.given.target_flags.count;
    /* If only single sources name architectures, the target as a whole promises none. */
    bool is_overridden = target_use(survey, target, &compiled) == USE_OVERRIDDEN &&
                         !(has_no_list && has_source_flags);
    *selected = is_overridden ? image_set_names(arena, &wanted, ",") : "";
    if (index == 0)
        description->options = options_for_files(survey, target, &compiled.check.criteria);
    if (has_no_list || strstr(target->list, "$<"))
        return "";
    if (!is_off) /* without the flags, so that the test warns of what they add */
        target_compile(survey, target, target->list, (struct source_flags){0}, &compiled);
    if (index == 0) {
        struct image_set loaded = image_set_without_kind(&compiled.images, IMAGE_LTO);
        description->list =
            is_off ? list_spell(arena, &loaded, DIALECT_CMAKE, &loaded) : target->list;
        description->images = image_set_names(arena, &compiled.images, ",");
    }
    return compiled.images.count ? image_set_names(arena, &compiled.images, ",")
           : is_off              ? ""
                                 : "unresolved";
}

struct target_description survey_describe(struct survey *survey,
                                          const struct surveyed_target *target) {
    struct arena *arena = survey->arena;
    struct target_description description = {"", "", .compiles = target->sources.count > 0};
    struct buffer expected = {.arena = arena}, selected = {.arena = arena};
    for (size_t i = 0; i < survey->configurations.count; i++) {
        const char *more, *own = describe_configuration(survey, target, i, &description, &more);
        const char *condition =
            survey->configurations.count == 1
                ? "1"
                : text_format(arena, "$<CONFIG:%s>", survey->configurations.items[i]);
        buffer_format(&expected, "$<%s:%s>", condition, own);
        buffer_format(&selected, "$<%s:%s>", condition, more);
    }
    description.expected = buffer_text(&expected);
    description.selected = buffer_text(&selected);
    struct expression_scope scope = survey_scope(survey, 0);
    scope.is_link = true;
    struct library_uses uses = usage_libraries(arena, &scope, target->record);
    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].library->kind == RECORD_TARGET &&
            record_is(uses.items[i].library, "TYPE", "STATIC_LIBRARY"))
            *PUSH(arena, &description.static_libraries) = uses.items[i].library->name;
    return description;
}
