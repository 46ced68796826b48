/* What the sources of one target are compiled for, and the rules on that. */
#include "base/path.h"
#include "configure/own_option.h"
#include "configure/survey.h"
#include "model/rules/repeated_arch.h"
#include "model/rules/rules.h"

#include <string.h>

static bool list_is_off(const struct compiled *compiled) {
    return !strcmp(compiled->list, "OFF");
}

static bool has_selected_list(const struct surveyed_target *target,
                              const struct compiled *compiled) {
    return target->request && record_is(target->request->record, "EXACT", compiled->list);
}

/* Whether whoever builds has chosen this list, perhaps for their own GPU alone. */
static bool list_is_builders(const struct survey *survey, const struct surveyed_target *target,
                             const struct compiled *compiled) {
    const struct record *build = survey->records->build;
    const struct record *request = target->request ? target->request->record : NULL;
    if (compiled->option || record_is(build, "CUDAARCHS", compiled->list))
        return true;
    if (target->torch && list_is_off(compiled))
        return record_is_builders(target->torch);
    if (!request)
        return record_is_builders(build) && record_is(build, "CACHED_LIST", compiled->list);
    return record_is_builders(request) &&
           (has_selected_list(target, compiled) || record_is(request, "STATE", "left"));
}

void target_add_allowed(struct survey *survey, const struct record *target,
                        struct criteria *criteria) {
    struct span rest = span_of(record_get(target, "ARCHPOLICY_ALLOW")), name;
    while (span_take_word(&rest, ",; ", &name)) {
        enum rule rule;
        if (rule_parse(name, &rule))
            criteria->allowed.has[rule] = true;
        else
            reply_say(survey->reply, MESSAGE_FATAL_ERROR,
                      "ArchPolicy: the ARCHPOLICY_ALLOW of %s has the unknown rule '%s'.",
                      target->name, text_excerpt(survey->arena, name));
    }
}

void target_compile(struct survey *survey, const struct surveyed_target *target, const char *list,
                    struct source_flags flags, struct compiled *compiled) {
    struct arena *arena = survey->arena;
    *compiled = (struct compiled){list, flags, .check.needs = target->judged_by->needs};
    struct list_check *check = &compiled->check;
    check->criteria = target->judged_by->criteria;
    check->criteria.closed |= record_is_true(target->record, "ARCHPOLICY_CLOSED");
    target_add_allowed(survey, target->record, &check->criteria);
    bool stops = !target->is_dependency || record_is_true(survey->records->build, "STRICT");
    enum message_mode mode = !target->is_checked ? MESSAGE_VERBOSE
                             : stops             ? MESSAGE_FATAL_ERROR
                                                 : MESSAGE_WARNING;
    given_flags_read(arena, &compiled->flags.given, survey->toolkit);
    compiled->flags.is_uncertain |= strstr(list, "$<") != NULL;
    compiled->is_readable =
        !strstr(list, "$<") &&
        reply_read_list(survey->reply, list, DIALECT_CMAKE, mode, &check->criteria, &check->list);
    if (!compiled->is_readable)
        return;
    given_flags_apply(arena, &compiled->flags.given, survey->toolkit, &check->list,
                      &check->findings);
    struct list expanded = check->list;
    rules_expand_keyword(survey->toolkit, &expanded);
    if (expanded.syntax <= SYNTAX_DISPUTED && expanded.keyword == KEYWORD_NONE)
        compiled->images = expanded.images;
    if (target->request && !has_selected_list(target, compiled))
        compiled->option = own_option_for_list(arena, survey->records, target->record->directory,
                                               list, &compiled->images);
    check->criteria.context.is_builders = list_is_builders(survey, target, compiled);
}

bool target_add_source_flags(struct survey *survey, const struct expression_scope *scope,
                             const struct cuda_source *source, struct source_flags *flags) {
    size_t origins = flags->origins.count;
    bool was_uncertain = flags->is_uncertain;
    if (source->record)
        usage_add_own_flags(survey->arena, scope, source->record, flags);
    return flags->origins.count > origins || flags->is_uncertain != was_uncertain;
}

static bool has_torch_images(struct survey *survey, const struct surveyed_target *target,
                             const struct compiled *compiled) {
    struct image_set torch = survey_images(survey->arena, record_get(target->torch, "IMAGES"));
    return torch.count && image_set_equals(&torch, &compiled->images);
}

static bool has_selected_images(const struct surveyed_target *target,
                                const struct compiled *compiled) {
    return target->request && compiled->images.count &&
           image_set_equals(&target->request->images, &compiled->images);
}

struct image_set target_wanted(struct survey *survey, const struct surveyed_target *target,
                               const struct compiled *compiled) {
    if (target->torch && list_is_off(compiled))
        return survey_images(survey->arena, record_get(target->torch, "IMAGES"));
    return target->request ? target->request->images : (struct image_set){0};
}

enum list_use target_use(struct survey *survey, const struct surveyed_target *target,
                         const struct compiled *compiled) {
    const struct record *build = survey->records->build;
    if (!target->request)
        return USE_OWN;
    if (has_torch_images(survey, target, compiled))
        return USE_TORCH;
    if (has_selected_list(target, compiled) || has_selected_images(target, compiled))
        return USE_SELECTED;
    if (compiled->option)
        return USE_OPTION;
    struct image_set wanted = target_wanted(survey, target, compiled);
    bool is_off = list_is_off(compiled);
    /* A list in one target's CUDA_ARCHITECTURES is taken to be on purpose, unless whoever builds
     * has asked for a policy. */
    bool is_for_target =
        !is_off && !record_is_true(build, "POLICY") &&
        !record_is(target->record->directory, "CMAKE_CUDA_ARCHITECTURES", compiled->list);
    if (!wanted.count || is_for_target || record_is_true(target->record, "ARCHPOLICY_CLOSED"))
        return USE_OWN;
    /* Under OFF, FORMAT or NUMBERS the project writes the flags or the list itself, from the
     * selected one. It may then add images, but not lose any. */
    const struct record *request = target->request->record;
    bool may_add =
        is_off || record_is_true(request, "FORMAT") || record_is_true(request, "NUMBERS");
    if (!may_add || image_set_without(&wanted, &compiled->images).count)
        return USE_OVERRIDDEN;
    return is_off && target->torch ? USE_TORCH : USE_SELECTED;
}

/* " (set at CMakeLists.txt:7)", or "". */
static const char *place_of_list(struct survey *survey, const struct surveyed_target *target,
                                 const struct compiled *compiled) {
    const struct record *directory = target->record->directory;
    if (compiled->option)
        return text_format(survey->arena, " (from -D%s)", compiled->option->name);
    if (has_selected_list(target, compiled) || list_is_off(compiled))
        return "";
    if (compiled->check.criteria.context.is_builders && !target->request)
        return record_is(survey->records->build, "CUDAARCHS", compiled->list)
                   ? " (from CUDAARCHS)"
                   : " (from -DCMAKE_CUDA_ARCHITECTURES)";
    const char *words = NULL;
    if (!record_is(directory, "CMAKE_CUDA_ARCHITECTURES", compiled->list))
        words = origin_find(survey->arena, survey->records, directory, "CUDA_ARCHITECTURES",
                            compiled->list)
                    .words;
    if (!words)
        words = origin_find(survey->arena, survey->records, directory, "CMAKE_CUDA_ARCHITECTURES",
                            compiled->list)
                    .words;
    return words ? text_format(survey->arena, " (%s)", words) : "";
}

/* "-arch=sm_80 in CMAKE_CUDA_FLAGS (set at CMakeLists.txt:7)" */
static const char *describe_flags(struct survey *survey, const struct surveyed_target *target,
                                  const struct compiled *compiled) {
    enum { FLAGS_SHOWN = 3 };
    struct arena *arena = survey->arena;
    const struct strings *all = &compiled->flags.given.target_flags;
    struct strings shown = {0};
    for (size_t i = 0; i < all->count; i++)
        *PUSH(arena, &shown) = text_excerpt(arena, span_of(all->items[i]));
    strings_abridge(arena, &shown, FLAGS_SHOWN, "flags");
    const char *value = strrchr(all->items[0], ' ');
    struct list_origin place = origin_find(arena, survey->records, target->record->directory, NULL,
                                           value ? value + 1 : all->items[0]);
    struct buffer text = {.arena = arena};
    buffer_add(&text, text_enumerate(arena, &shown, "and"));
    if (compiled->flags.origins.count)
        buffer_format(&text, " in %s", text_enumerate(arena, &compiled->flags.origins, "and"));
    if (place.words)
        buffer_format(&text, " (%s)", place.words);
    return buffer_text(&text);
}

/* Sources with the same key get the same findings, so only the first of them is reported. */
static const char *key_of_compiled(struct survey *survey, const struct surveyed_target *target,
                                   const struct compiled *compiled, const char *purpose) {
    return text_format(survey->arena, "%s|%zu|%s|%s|%s|%s|%d%d%d", purpose,
                       target->judged_by->record->index, compiled->list,
                       text_enumerate(survey->arena, &compiled->flags.given.target_flags, ""),
                       record_get(target->record, "ARCHPOLICY_CLOSED"),
                       record_get(target->record, "ARCHPOLICY_ALLOW"), target->is_dependency,
                       compiled->flags.is_uncertain, compiled->check.criteria.context.is_builders);
}

/* Reports the findings on a list and its flags. `where` is "the target kernels", or one source. */
static void judge_compiled(struct survey *survey, const struct surveyed_target *target,
                           struct compiled *compiled, const char *where) {
    struct arena *arena = survey->arena;
    struct list_check *check = &compiled->check;
    bool has_flags = compiled->flags.given.target_flags.count > 0, is_off = list_is_off(compiled);
    if (!survey_is_new(survey, key_of_compiled(survey, target, compiled, "judged")))
        return;
    if (compiled->flags.is_uncertain && !check->criteria.allowed.has[RULE_UNRESOLVED])
        reply_say(survey->reply, MESSAGE_WARNING,
                  "ArchPolicy cannot tell what %s is built for: that depends on a generator "
                  "expression. archpolicy_add_tests checks the built file. [unresolved]",
                  where);
    bool is_selected =
        has_selected_images(target, compiled) || has_torch_images(survey, target, compiled);
    if (!compiled->is_readable || (compiled->flags.is_uncertain && is_off) ||
        (is_selected && !has_flags))
        return;
    struct buffer subject = {.arena = arena};
    buffer_format(&subject, "the %s of %s",
                  is_off      ? "flags"
                  : has_flags ? "flags and the list"
                              : "list",
                  where);
    if (!is_off)
        buffer_format(&subject, ", %s%s", text_printable(arena, span_of(compiled->list)),
                      place_of_list(survey, target, compiled));
    else if (compiled->images.count)
        buffer_format(&subject, ", which give %s", image_set_names(arena, &compiled->images, " "));
    if (has_flags)
        buffer_format(&subject, ", with %s", describe_flags(survey, target, compiled));
    struct judged judged = {buffer_text(&subject), &check->criteria, &check->findings,
                            .is_dependency = target->is_dependency};
    if (has_flags)
        judged.fix_remark =
            is_off ? " (in place of those flags)" : " (as the list, without those flags)";
    if (!is_selected) {
        reply_check(survey->reply, check, judged);
        return;
    }
    /* The images were judged when they were selected, but not the way in which flags name them. */
    repeated_arch_check(arena, &check->list, &check->criteria, &check->findings);
    grade_findings(arena, &check->criteria, &check->findings);
    reply_findings(survey->reply, &judged);
}

/* Tells the request how the target uses its list, and warns if the project has overridden it. */
static void note_list_use(struct survey *survey, const struct surveyed_target *target,
                          const struct compiled *compiled) {
    struct arena *arena = survey->arena;
    enum list_use use = target_use(survey, target, compiled);
    if (!target->request)
        return;
    target->request->uses[use] = true;
    if (use == USE_OPTION)
        target->request->option = compiled->option;
    if (use != USE_OVERRIDDEN || compiled->flags.is_uncertain ||
        !survey_is_new(survey, key_of_compiled(survey, target, compiled, "overridden")))
        return;
    struct image_set wanted = target_wanted(survey, target, compiled);
    bool is_off = list_is_off(compiled), has_flags = compiled->flags.given.target_flags.count > 0;
    reply_say(survey->reply, MESSAGE_WARNING,
              "ArchPolicy: the project overrides the selected list, and its own wins.\n"
              "  selected: %s\n  %s is built for: %s%s\n%s",
              is_off ? image_set_names(arena, &wanted, " ")
                     : record_get(target->request->record, "EXACT"),
              target->record->name,
              is_off ? image_set_names(arena, &compiled->images, " ") : compiled->list,
              is_off ? " (CUDA_ARCHITECTURES is OFF)" : place_of_list(survey, target, compiled),
              has_flags ? "" : "To replace it, configure with -DARCHPOLICY_FORCE=ON");
}

/* Under -DARCHPOLICY_FORCE, every source must get exactly the selected images. */
static void check_reached(struct survey *survey, const struct surveyed_target *target,
                          const struct compiled *compiled, const char *where) {
    if (!record_is_true(survey->records->build, "FORCE") ||
        (!compiled->flags.is_uncertain &&
         (has_selected_images(target, compiled) || has_torch_images(survey, target, compiled))) ||
        !survey_is_new(survey, key_of_compiled(survey, target, compiled, "forced")))
        return;
    const char *why =
        compiled->flags.is_uncertain ? "a generator expression may add flags"
        : compiled->flags.given.target_flags.count
            ? text_format(survey->arena, "it gets %s", describe_flags(survey, target, compiled))
        : record_is_true(target->record, "ARCHPOLICY_CLOSED")
            ? "its property ARCHPOLICY_CLOSED keeps its own list"
            : "no list was selected for its directory";
    outcome_not_applied(
        survey, target->judged_by,
        text_format(survey->arena,
                    "-DARCHPOLICY_FORCE did not reach %s, nor others that are built like it: %s.",
                    where, why));
}

/* A source whose own properties name architectures is checked alone, and all others together. */
static void check_configuration(struct survey *survey, struct surveyed_target *target,
                                size_t index) {
    struct arena *arena = survey->arena;
    struct expression_scope scope = survey_scope(survey, index);
    struct source_flags common = usage_target_flags(arena, &scope, target->record);
    bool names_configuration = survey->configurations.count > 1 && common.origins.count;
    const char *where = text_format(arena, "the target %s%s%s", target->record->name,
                                    names_configuration ? " in " : "",
                                    names_configuration ? scope.configuration : "");
    struct compiled compiled;
    bool has_common_flags = false;
    for (size_t i = 0; i < target->sources.count; i++) {
        struct source_flags own = common;
        if (!target_add_source_flags(survey, &scope, &target->sources.items[i], &own)) {
            has_common_flags = true;
        } else if (target->is_checked) {
            const char *name =
                text_printable(arena, path_base_name(span_of(target->sources.items[i].path)));
            const char *source = text_format(arena, "%s in %s", name, where);
            target_compile(survey, target, target->list, own, &compiled);
            if (has_selected_list(target, &compiled))
                target->request->uses[USE_SELECTED] = true;
            check_reached(survey, target, &compiled, source);
            judge_compiled(survey, target, &compiled, source);
        }
    }
    if (!has_common_flags)
        return;
    target_compile(survey, target, target->list, common, &compiled);
    if (index == 0)
        target->images = compiled.images;
    if (!target->is_checked)
        return;
    note_list_use(survey, target, &compiled);
    check_reached(survey, target, &compiled, where);
    judge_compiled(survey, target, &compiled, where);
}

void target_check(struct survey *survey, struct surveyed_target *target) {
    for (size_t i = 0; target->sources.count && i < survey->configurations.count; i++)
        check_configuration(survey, target, i);
}

void target_check_findcuda(struct survey *survey, struct surveyed_target *target,
                           const struct record *object) {
    struct surveyed_request *request = target->request;
    for (size_t i = 0; target->is_checked && i < survey->configurations.count; i++) {
        struct expression_scope scope = survey_scope(survey, i);
        struct compiled compiled;
        target_compile(survey, target, "OFF", usage_findcuda_flags(survey->arena, &scope, object),
                       &compiled);
        judge_compiled(survey, target, &compiled,
                       text_format(survey->arena, "the target %s", target->record->name));
        if (has_selected_images(target, &compiled) ||
            (request && has_torch_images(survey, target, &compiled)))
            request->uses[USE_SELECTED] = true;
        else if (request && survey_is_new(survey, text_format(survey->arena, "findcuda|%s",
                                                              target->record->name)))
            *PUSH(survey->arena, &request->findcuda_targets) = target->record->name;
    }
}
