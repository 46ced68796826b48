#include "cli/commands/features.h"

#include "cli/options/options.h"
#include "cli/output/report.h"
#include "model/hardware/feature.h"

struct feature_rows {
    const struct feature **items;
    size_t count, capacity;
};

static struct strings feature_target_names(struct arena *arena, const struct feature *feature,
                                           const struct toolkit *toolkit) {
    struct image_set targets = feature_targets(feature, toolkit);
    struct strings names = {0};
    for (size_t i = 0; i < targets.count; i++)
        *PUSH(arena, &names) = span_copy(arena, span_of(target_name(targets.items[i]).text));
    return names;
}

static void print_features_json(const struct invocation *invocation,
                                const struct feature_rows *rows, const struct toolkit *toolkit) {
    struct emitter json = report_json_begin(invocation, &(struct findings){0});
    emit_string(&json, "cuda", version_name(toolkit->version).text);
    emit_array(&json, "features");
    for (size_t i = 0; i < rows->count; i++) {
        const struct feature *feature = rows->items[i];
        struct strings targets = feature_target_names(invocation->arena, feature, toolkit);
        emit_object(&json, NULL);
        emit_string(&json, "name", feature->name);
        emit_string(&json, "instruction", feature->instruction);
        emit_string(&json, "first_cuda", version_name(feature->first_toolkit).text);
        report_strings_json(&json, "targets", &targets);
        emit_object_end(&json);
    }
    emit_array_end(&json);
    emit_object_end(&json);
}

static void print_features_text(struct arena *arena, const struct feature_rows *rows,
                                const struct toolkit *toolkit) {
    printf("%-17s %-27s %-5s Targets in CUDA %s\n", "Feature", "Instruction", "From",
           version_name(toolkit->version).text);
    for (size_t i = 0; i < rows->count; i++) {
        const struct feature *feature = rows->items[i];
        struct strings targets = feature_target_names(arena, feature, toolkit);
        printf("%-17s %-27s %-5s", feature->name, feature->instruction,
               version_name(feature->first_toolkit).text);
        if (targets.count == 0)
            fputs(" none", stdout);
        else if (feature_is_plain(feature))
            printf(" %s and every later one", targets.items[0]);
        else
            for (size_t j = 0; j < targets.count; j++)
                printf(" %s", targets.items[j]);
        putchar('\n');
    }
}

static enum exit_code run_features(struct invocation *invocation) {
    struct arena *arena = invocation->arena;
    struct feature_rows rows = {0};
    for (size_t i = 0; i < invocation->operands.count; i++)
        if (!feature_find(arena, span_of(invocation->operands.items[i]), PUSH(arena, &rows),
                          &invocation->error))
            return EXIT_TROUBLE;
    for (size_t i = 0; invocation->operands.count == 0 && feature_table[i].name; i++)
        *PUSH(arena, &rows) = &feature_table[i];

    struct toolkit newest = {0};
    toolkit_from_table(toolkit_newest_version(), &newest);
    struct criteria criteria = {.toolkit = &newest};
    if (!options_read_criteria(invocation, &criteria))
        return EXIT_TROUBLE;
    if (option_given(invocation, &option_json))
        print_features_json(invocation, &rows, criteria.toolkit);
    else
        print_features_text(arena, &rows, criteria.toolkit);
    return EXIT_FINE;
}

const struct command command_features = {
    .name = "features",
    .operands = "[NAME...]",
    .summary = "the special instructions, and the targets that have them",
    .details =
        "Prints the features that --feature and archpolicy_add_sources take, with the first\n"
        "toolkit and the targets that have each: by default those of the newest toolkit.\n",
    .examples = "  archpolicy features\n"
                "  archpolicy features tcgen05 --cuda 12.8 --json\n",
    .options = (const struct option *const[]){&option_cuda, &option_nvcc, &option_json, NULL},
    .run = run_features,
};
