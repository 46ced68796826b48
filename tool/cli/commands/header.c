#include "cli/commands/header.h"

#include "cli/options/options.h"
#include "cli/output/report.h"
#include "model/list/header.h"
#include "model/rules/rules.h"

#include <string.h>

static const struct option option_name = {"--name", "PREFIX", "what the header's names begin with"};
static const struct option option_group = {
    "--feature", "NAME", "a feature that is built, or your own group, as fast=90a-real,100f-real"};

static bool is_header_name(struct span name) {
    for (size_t i = 0; i < name.length; i++)
        if (!is_letter(name.data[i]) && name.data[i] != '_' &&
            (i == 0 || (!is_digit(name.data[i]) && name.data[i] != '-')))
            return false;
    return name.length > 0;
}

/* The images of NAME=ENTRIES. A target that this toolkit lacks is fine; one that all lack is not.
 */
static bool read_own_images(struct invocation *invocation, const char *entries,
                            const struct toolkit *toolkit, struct image_set *images) {
    char *text = span_copy(invocation->arena, span_of(entries));
    for (char *comma; (comma = strchr(text, ','));)
        *comma = ';';
    struct list list;
    list_parse(invocation->arena, span_of(text), DIALECT_CMAKE, &list);
    if (list.syntax != SYNTAX_VALID || list.keyword != KEYWORD_NONE)
        return FAIL(&invocation->error, "%s",
                    list.problem ? list.problem : "a keyword names no architectures for sources");
    *images = list.images;
    for (size_t i = 0; i < images->count; i++) {
        struct lifetime lifetime;
        if (!toolkit_offers(toolkit, images->items[i]) &&
            !target_lifetime(images->items[i], &lifetime))
            return FAIL(&invocation->error, "no known toolkit has a target %s",
                        target_name(images->items[i]).text);
    }
    return true;
}

static bool is_name_taken(struct arena *arena, const struct header_groups *groups,
                          const struct header_group *group) {
    const char *identifier = header_identifier(arena, group->name, false);
    for (size_t i = 0; i < groups->count; i++)
        if (!strcmp(identifier, header_identifier(arena, groups->items[i].name, false)))
            return true;
    for (const struct feature *known = feature_table; known->name && !group->feature; known++)
        if (!strcmp(identifier, header_identifier(arena, known->name, false)))
            return true;
    return false;
}

static bool read_group(struct invocation *invocation, const char *value,
                       const struct image_set *images, const struct criteria *criteria,
                       struct header_groups *groups) {
    struct arena *arena = invocation->arena;
    struct span name = {value, strcspn(value, "=")};
    struct header_group group = {.name = span_copy(arena, name)};
    struct image_set own;
    if (!value[name.length]) {
        if (!feature_find(arena, name, &group.feature, &invocation->error))
            return false;
        group.name = group.feature->name;
        group.selection = feature_select(arena, group.feature, images, criteria);
    } else {
        if (!is_header_name(name))
            return options_refuse(invocation, &option_group, name, "a name such as fast_path");
        if (!read_own_images(invocation, value + name.length + 1, criteria->toolkit, &own))
            return false;
        group.selection = feature_select_among(arena, &own, images, criteria);
    }
    if (is_name_taken(arena, groups, &group))
        return FAIL(&invocation->error, "the name '%s' is taken by another feature", group.name);
    *PUSH(arena, groups) = group;
    return true;
}

/* Finds only what would stop a build. It is check that judges the coverage. */
static bool check_buildable(struct arena *arena, struct list *list, const struct toolkit *toolkit,
                            struct findings *findings) {
    struct criteria criteria = {.toolkit = toolkit, .closed = true};
    return rules_check_list(arena, list, &criteria, findings) &&
           findings_count(findings, SEVERITY_ERROR) == 0;
}

static void print_header_json(const struct invocation *invocation, const char *text,
                              const struct image_set *images, const struct header_groups *groups,
                              const struct toolkit *toolkit, const struct findings *findings) {
    struct emitter json = report_json_begin(invocation, findings);
    emit_string(&json, "header", text);
    emit_array(&json, "features");
    for (size_t i = 0; i < groups->count; i++) {
        const struct selection *selection = &groups->items[i].selection;
        emit_object(&json, NULL);
        emit_string(&json, "name", groups->items[i].name);
        /* For clang, CMake takes 90-real as "no PTX for 90", whatever else the list says. */
        emit_string(&json, "list",
                    list_spell(invocation->arena, &selection->images, DIALECT_CMAKE,
                               toolkit->is_clang ? &selection->images : NULL));
        report_images_json(&json, "images", &selection->images);
        emit_boolean(&json, "restricted", !image_set_equals(&selection->images, images));
        emit_string(&json, "reason", selection->reason);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
}

static enum exit_code run_header(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    const char *prefix = option_value(invocation, &option_name);
    struct criteria criteria = {0};
    struct list list;
    if (!prefix || !is_header_name(span_of(prefix)) || invocation->operands.count == 0)
        return TROUBLE(invocation, "header needs a LIST, and --name with a C identifier");
    if (!options_read_criteria(invocation, &criteria) ||
        !options_default_toolkit(invocation, NVCC_TARGETS_AND_VERSION, &criteria.toolkit) ||
        !options_read_list(invocation, options_joined_operands(invocation), &criteria, &list))
        return EXIT_TROUBLE;

    criteria_drop_optional(&criteria);
    struct findings findings = {0};
    struct header_groups groups = {0};
    bool buildable = check_buildable(arena, &list, criteria.toolkit, &findings);
    if (list.keyword != KEYWORD_NONE && list.syntax == SYNTAX_VALID)
        return TROUBLE(invocation, "'%s' names no images to describe", keyword_name(list.keyword));
    struct strings values = option_values(invocation, &option_group);
    for (size_t i = 0; buildable && i < values.count; i++)
        if (!read_group(invocation, values.items[i], &list.images, &criteria, &groups))
            return EXIT_TROUBLE;
    for (size_t i = 0; i < groups.count; i++) {
        struct list own = {.images = groups.items[i].selection.images};
        buildable &= check_buildable(arena, &own, criteria.toolkit, &findings);
    }
    enum grade grade = grade_findings(arena, &criteria, &findings);
    const char *text = buildable ? header_text(arena, prefix, &list.images, &groups) : NULL;
    if (option_given(invocation, &option_json)) {
        print_header_json(invocation, text, &list.images, &groups, criteria.toolkit, &findings);
    } else {
        report_findings_text(arena, stderr, &findings);
        fputs(text ? text : "", stdout);
    }
    return exit_code_of(grade);
}

const struct command command_header = {
    .name = "header",
    .operands = "LIST",
    .summary = "print a C header that tells a program which GPUs it was built for",
    .details = "Prints the header that archpolicy_add_header generates, for builds without CMake.\n"
               "LIST is the library's own list; each feature gets what suggest --feature gives.\n",
    .examples = "  archpolicy header \"$(archpolicy --suggest)\" --name mylib --feature wgmma\n",
    .options = (const struct option *const[]){&option_name, &option_group, &option_cuda,
                                              &option_nvcc, &option_clang, &option_gpus,
                                              &option_optional_gpus, &option_min, &option_platform,
                                              &option_dialect, &option_json, NULL},
    .takes_nvcc_flags = true,
    .run = run_header,
};
