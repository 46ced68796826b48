/* Tells which service a YAML or JSON file is for. */
#include "lint/files/prefilter.h"
#include "lint/read/services/conda.h"
#include "lint/read/services/presets.h"
#include "lint/read/services/scopes.h"

enum { WORK_FOR_ANY_FILE = 1000 * 1000, WORK_PER_BYTE = 16 };

/* Templates and included files have any name, so the content tells the service. */
static enum service service_of(const struct node *root, struct span text) {
    const struct node *jobs = node_get(root, "jobs"), *stages = node_get(root, "stages");
    if (node_get(root, "configurePresets"))
        return SERVICE_PRESETS;
    if (node_get(root, "runs") ||
        (jobs && jobs->kind == NODE_MAPPING && !node_get(root, "workflows")))
        return SERVICE_GITHUB;
    if (jobs || (node_count(stages) && !node_holds_only_scalars(stages)) ||
        node_get(root, "pool") || node_get(root, "extends") ||
        (node_get(root, "parameters") && !node_get(root, "workflows")) ||
        (node_get(root, "steps") && !code_has_word(text, WORDS("label:"))) ||
        (node_get(root, "variables") && code_has_word(text, WORDS("${{"))))
        return node_get(root, "workflows") ? SERVICE_NONE : SERVICE_AZURE;
    for (size_t i = 0; i < root->count; i++)
        if (node_get(root->items[i].value, "script") || node_get(root->items[i].value, "extends"))
            return SERVICE_GITLAB;
    return SERVICE_NONE;
}

void read_document(struct builder *builder, struct traced text) {
    struct tree_problem problem;
    struct span path = builder->surroundings.path;
    const struct node *documents =
        tree_parse(builder->arena, text, span_take_suffix(&path, ".json"), &problem);
    if (!documents) {
        /* Templates for other programs are everywhere, and most have nothing to do with a build. */
        if (text_may_hold_list(builder->program->prefilter, traced_span(text), false) ||
            (clue_in_code(CLUE_JOBS, traced_span(text)) &&
             text_may_name_toolkit(traced_span(text))))
            note_add(builder->arena, &builder->notes, SEVERITY_WARNING, problem.offset,
                     "does not parse (%s), so it is scanned as text", problem.message);
        read_plain(builder, text);
        return;
    }
    struct pipeline pipeline = {builder, .work = WORK_FOR_ANY_FILE + text.length * WORK_PER_BYTE,
                                .read_nested = pipeline_node};
    for (size_t i = 0; i < documents->count; i++) {
        pipeline.root = documents->items[i].value;
        uint32_t base = traced_offset(text, 0);
        size_t end =
            i + 1 < documents->count ? documents->items[i + 1].value->offset - base : SIZE_MAX;
        pipeline.service =
            service_of(pipeline.root,
                       span_slice(traced_span(text), i ? pipeline.root->offset - base : 0, end));
        pipeline.jobs =
            node_get(pipeline.root, pipeline.service == SERVICE_GITHUB ? "jobs" : "services");
        struct bookmark bookmark =
            build_enter(builder, pipeline.service == SERVICE_AZURE ? TRAIT_ANY_CASE : 0);
        if (pipeline.service == SERVICE_PRESETS)
            pipeline_presets(&pipeline);
        else if (!pipeline_conda(&pipeline, traced_span(text)))
            pipeline_node(&pipeline, pipeline.root, STATEMENT_JOB);
        build_leave(builder, bookmark);
    }
    builder->incomplete |= problem.is_cut_short;
}
