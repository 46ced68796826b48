#include "cli/commands/suggest.h"

#include "cli/options/list_request.h"
#include "cli/options/options.h"
#include "cli/output/list_report.h"

static const struct option option_matrix = {"--matrix", NULL,
                                            "print a CI job matrix for --cuda A,B"};

static void note_old_cmake(struct arena *arena, const struct suggestion *suggestion) {
    const struct image_set *images = &suggestion->images;
    for (size_t i = 0; suggestion->format.dialect == DIALECT_CMAKE && i < images->count; i++) {
        if (images->items[i].variant != VARIANT_FAMILY)
            continue;
        report_note(arena,
                    "CMake 3.24 to 3.31.7, 4.0.0 and 4.0.1 refuse %s in "
                    "-DCMAKE_CUDA_ARCHITECTURES; archpolicy_select works around that",
                    target_name(images->items[i]).text);
        return;
    }
}

/* One line, so that a workflow can store it as a step's output. */
static enum exit_code suggest_matrix(struct invocation *invocation, struct suggestion *common) {
    struct strings values = option_values(invocation, &option_cuda);
    struct buffer jobs = {.arena = invocation->arena};
    struct findings findings = {0};
    if (option_given(invocation, &option_nvcc) || option_given(invocation, &option_clang))
        return TROUBLE(invocation,
                       "--matrix takes its toolkits from --cuda, not from --nvcc or --clang");
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), version;
        while (span_take_word(&rest, ",; ", &version)) {
            struct suggestion job = *common;
            if (!options_table_toolkit(invocation, version, &job.criteria.toolkit) ||
                !suggestion_make(invocation->arena, &job, &invocation->error))
                return EXIT_TROUBLE;
            findings_append(invocation->arena, &findings, &job.findings);
            report_notes(invocation->arena, &job.notes);
            /* A version and a list that have passed their parsers need no escaping. */
            buffer_join(&jobs, ",", "{");
            buffer_format(&jobs, "\"cuda\":\"%s\",\"architectures\":\"%s\"}",
                          span_copy(invocation->arena, version), job.text ? job.text : "");
        }
    }
    if (jobs.length == 0)
        return TROUBLE(invocation, "--matrix needs its toolkits, such as --cuda 12.8,13.0");
    enum exit_code code =
        exit_code_of(grade_findings(invocation->arena, &common->criteria, &findings));
    report_findings_text(invocation->arena, stderr, &findings);
    if (code == EXIT_FINE)
        printf("{\"include\":[%s]}\n", buffer_text(&jobs));
    return code;
}

static enum exit_code run_suggest(struct invocation *invocation) {
    struct suggestion suggestion = {.criteria.platform = OWN_PLATFORM};
    struct criteria *criteria = &suggestion.criteria;
    bool matrix = option_given(invocation, &option_matrix);
    if (!(matrix ? options_read_fleet : options_read_criteria)(invocation, criteria) ||
        !list_request_read(invocation, &suggestion))
        return EXIT_TROUBLE;
    if (matrix)
        return suggest_matrix(invocation, &suggestion);
    /* With no option, no message can name the toolkit's version. Not asking saves a run of nvcc. */
    bool plain = invocation->given.count == 0 && suggestion.policy != POLICY_NATIVE;
    if (!options_default_toolkit(invocation, plain ? NVCC_TARGETS : NVCC_TARGETS_AND_VERSION,
                                 &criteria->toolkit) ||
        !suggestion_make(invocation->arena, &suggestion, &invocation->error))
        return EXIT_TROUBLE;

    enum exit_code code =
        exit_code_of(grade_findings(invocation->arena, criteria, &suggestion.findings));
    if (option_given(invocation, &option_json)) {
        struct emitter json = report_json_begin(invocation, &suggestion.findings);
        emit_string(&json, "policy", policy_name(suggestion.policy));
        emit_string(&json, "formatted", suggestion.text);
        report_strings_json(&json, "notes", &suggestion.notes);
        list_report_json(invocation->arena, &json, &suggestion.images, criteria);
        list_report_needs_json(invocation->arena, &json, &suggestion.needs,
                               &(struct list){.images = suggestion.images}, criteria);
        emit_object_end(&json);
        return code;
    }
    report_findings_text(invocation->arena, stderr, &suggestion.findings);
    if (suggestion.text) {
        report_notes(invocation->arena, &suggestion.notes);
        note_old_cmake(invocation->arena, &suggestion);
        puts(suggestion.text);
    }
    return code;
}

const struct command command_suggest = {
    .name = "suggest",
    .operands = "[POLICY]",
    .summary = "print the list for a policy (also: archpolicy --suggest)",
    .details = "Prints the architecture list for POLICY, and nothing else on standard output.\n"
               "  portable   the fewest cubins with which no GPU needs JIT, and PTX (default)\n"
               "  max-perf   each GPU's own cubin, with its special instructions, and PTX\n"
               "  native     max-perf for this machine's GPUs alone\n"
               "The toolkit is the nvcc that CMake would find, unless an option names one.\n",
    .examples = "  cmake -B build -DCMAKE_CUDA_ARCHITECTURES=\"$(archpolicy --suggest)\"\n"
                "  archpolicy --suggest max-perf --gpus h100,rtx5090 --cuda 13.0\n"
                "  archpolicy --suggest --cuda 12.8 --min 7.5 --format torch\n"
                "  archpolicy --suggest --sources src --also 90a-real\n"
                "  archpolicy --suggest --feature wgmma --format nvcc\n"
                "  archpolicy --suggest --matrix --cuda 12.8,13.0\n",
    .options = (const struct option *const[]){&option_cuda, &option_nvcc, &option_clang,
                                              &option_gpus, &option_optional_gpus, &option_closed,
                                              &option_min, &option_platform, &option_driver,
                                              &option_fallback, &option_feature, LIST_NEEDS_OPTIONS,
                                              &option_targets, &option_list_format, &option_matrix,
                                              &option_json, &option_strict, &option_allow, NULL},
    .run = run_suggest,
};
