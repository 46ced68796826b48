/* YAML and JSON. Every mapping is a scope whose scalars are variables; the table of keys below
 * adds what the CI services mean by theirs. */
#include "lint/read/services/scopes.h"

#include "lint/read/services/calls.h"
#include "lint/read/services/inherit.h"
#include "lint/read/services/matrices.h"
#include "lint/read/services/scripts.h"
#include "lint/read/services/variables.h"

enum { ANY_SERVICE = 0xFF };

static void read_members(struct pipeline *pipeline, const struct node *mapping);

static void read_in_place(struct pipeline *pipeline, const struct node *node) {
    if (node->kind == NODE_MAPPING)
        read_members(pipeline, node);
    else
        pipeline_node(pipeline, node, STATEMENT_JOB);
}

static void read_environment(struct pipeline *pipeline, struct field field) {
    pipeline_variables(pipeline, field.value, (struct naming){"", TRAIT_EXPORTED});
}

static void read_triggers(struct pipeline *pipeline, struct field field) {
    for (size_t i = 0; i < field.value->count; i++) {
        const struct node *inputs = node_get(field.value->items[i].value, "inputs");
        if (inputs)
            pipeline_variables(pipeline, inputs, (struct naming){"inputs.", TRAIT_DEFAULT});
    }
}

/* At the top they declare what a caller may give; elsewhere they are given to something. */
static void read_parameters(struct pipeline *pipeline, struct field field) {
    const char *prefix = pipeline->service == SERVICE_AZURE ? "parameters." : "inputs.";
    if (field.owner == pipeline->root)
        pipeline_variables(pipeline, field.value, (struct naming){prefix, TRAIT_DEFAULT});
    else
        read_in_place(pipeline, field.value);
}

static void read_image(struct pipeline *pipeline, struct field field) {
    const struct node *name = node_get(field.value, "name");
    if (field.value->kind == NODE_MAPPING && !name)
        read_members(pipeline, field.value);
    else
        build_use(pipeline->builder, span_of(""),
                  pipeline_value(pipeline, name ? name : field.value), TRAIT_IMAGE);
}

static void read_runner(struct pipeline *pipeline, struct field field) {
    const struct node *image = node_get(field.value, "vmImage");
    const struct node *label = image ? image : field.value;
    pipeline->runner = node_text(node_get(label, "name") ? node_get(label, "name") : label);
    build_use(pipeline->builder, span_of(""), pipeline_value(pipeline, label), TRAIT_RUNNER);
}

static void read_defaults(struct pipeline *pipeline, struct field field) {
    const struct node *shell = node_get(node_get(field.value, "run"), "shell");
    if (shell)
        pipeline->shell = node_text(shell);
    const struct node *folder = node_get(node_get(field.value, "run"), "working-directory");
    pipeline->folder = folder ? folder : pipeline->folder;
}

/* Each item of a sequence is a scope of the given kind. */
static void read_items(struct pipeline *pipeline, const struct node *sequence,
                       enum statement_kind kind) {
    bool in_if = false;
    for (size_t i = 0; i < sequence->count && pipeline_spend(pipeline, 8); i++) {
        const struct node *item = sequence->items[i].value;
        bool is_branch = pipeline_follow_directive(
            pipeline, item->count == 1 ? item->items[0].key : NULL, &in_if);
        pipeline_node(pipeline, is_branch ? item->items[0].value : item, kind);
    }
    pipeline_follow_directive(pipeline, NULL, &in_if);
}

static void read_steps(struct pipeline *pipeline, struct field field) {
    bool same_machine = pipeline->service & (SERVICE_GITHUB | SERVICE_AZURE);
    pipeline_node(pipeline, field.value, same_machine ? STATEMENT_STEP : STATEMENT_JOB);
}

/* GitLab's rules may set variables, and may keep the job from some cells of its matrix. */
static void read_rules(struct pipeline *pipeline, struct field field) {
    struct builder *builder = pipeline->builder;
    struct bookmark bookmark = build_enter(builder, 0);
    bool always_runs = field.owner == pipeline->root, first = true;
    for (size_t i = 0; i < field.value->count && pipeline_spend(pipeline, 64); i++, first = false) {
        const struct node *rule = field.value->items[i].value, *test = node_get(rule, "if");
        if (test)
            (first ? build_if : build_else_if)(builder,
                                               condition_read(builder, LANGUAGE_SHELL, test->text));
        else
            build_else(builder);
        if (node_get(rule, "variables"))
            pipeline_variables(pipeline, node_get(rule, "variables"), (struct naming){"", 0});
        if (span_equals(node_text(node_get(rule, "when")), "never") && test)
            build_stop(builder);
        always_runs |= !test || span_equals(node_text(node_get(rule, "when")), "never");
        if (!test)
            break;
    }
    build_else(builder);
    if (!always_runs && !first)
        build_stop(builder);
    build_leave(builder, bookmark);
}

static void read_inline(struct pipeline *pipeline, struct field field) {
    if (field.value->kind == NODE_MAPPING)
        read_members(pipeline, field.value);
}

static void read_other(struct pipeline *pipeline, struct field field) {
    struct builder *builder = pipeline->builder;
    if (field.value->kind == NODE_SCALAR) {
        pipeline_variable(pipeline, field.key, field.value, (struct naming){"", 0});
    } else if (node_holds_only_scalars(field.value)) {
        /* The items may be the entries of one list, or several lists to choose from. */
        for (size_t i = 0; i < field.value->count && pipeline->work; i++)
            if (traced_until(field.value->items[i].value->text, 0, "; =") <
                field.value->items[i].value->text.length)
                build_use(builder, node_text(field.key),
                          pipeline_value(pipeline, field.value->items[i].value), TRAIT_NO_TOOLKIT);
        build_use(builder, node_text(field.key), pipeline_value(pipeline, field.value),
                  TRAIT_MENTION);
    } else {
        /* GitLab's hidden jobs and compose's extensions are templates, whose users choose the
         * toolkit. */
        struct bookmark bookmark = build_enter(builder, 0);
        if (field.owner != pipeline->jobs &&
            traced_has_at(field.key->text, 0, pipeline->service == SERVICE_GITLAB ? "." : "x-")) {
            build_enter(builder, TRAIT_NO_TOOLKIT);
            build_if(builder, expression_any_toolkit(builder));
        }
        pipeline_node(pipeline, field.value, STATEMENT_JOB);
        build_leave(builder, bookmark);
    }
}

/* The order of a mapping's keys means nothing, so they are read in the order of their effect. */
enum phase { PHASE_DECLARE, PHASE_ENVIRONMENT, PHASE_SETTINGS, PHASE_RUN, PHASE_COUNT };

struct key_reader {
    const char *keys;
    unsigned services;
    enum phase phase;
    void (*read)(struct pipeline *pipeline, struct field field);
};

static const struct key_reader key_readers[] = {
    {"<< name displayName description if condition uses shell inherit matrix strategy parallel",
     ANY_SERVICE, PHASE_DECLARE, NULL},
    {"on", SERVICE_GITHUB, PHASE_DECLARE, read_triggers},
    {"inputs", SERVICE_GITHUB, PHASE_DECLARE, read_parameters},
    {"parameters", SERVICE_AZURE, PHASE_DECLARE, read_parameters},
    {"defaults", SERVICE_GITHUB, PHASE_DECLARE, read_defaults},
    {"runs-on pool", SERVICE_GITHUB | SERVICE_AZURE, PHASE_DECLARE, read_runner},
    {"env variables environment args build-args build_args", ANY_SERVICE, PHASE_ENVIRONMENT,
     read_environment},
    {"rules", SERVICE_GITLAB, PHASE_SETTINGS, read_rules},
    {"image container", ANY_SERVICE, PHASE_SETTINGS, read_image},
    {"default", SERVICE_GITLAB, PHASE_SETTINGS, read_inline},
    {"with inputs runs", SERVICE_GITHUB | SERVICE_AZURE, PHASE_RUN, read_inline},
    {"steps", ANY_SERVICE, PHASE_RUN, read_steps},
    {"run script before_script after_script bash pwsh powershell inlineScript command commands",
     ANY_SERVICE, PHASE_RUN, pipeline_script},
};

static struct key_reader reader_for(const struct pipeline *pipeline, struct field field) {
    /* GitLab's jobs are at the top of the file. */
    bool is_job = field.owner == pipeline->jobs;
    for (size_t i = 0; i < COUNT_OF(key_readers) && !is_job; i++)
        if (key_readers[i].services & pipeline->service &&
            span_is_among(node_text(field.key), key_readers[i].keys) &&
            !(pipeline->service == SERVICE_GITLAB && field.owner == pipeline->root &&
              node_get(field.value, "script")))
            return key_readers[i];
    bool is_setting = field.value->kind == NODE_SCALAR || traced_has_at(field.key->text, 0, "${{");
    return (struct key_reader){"", 0, is_setting ? PHASE_SETTINGS : PHASE_RUN, read_other};
}

static void read_members(struct pipeline *pipeline, const struct node *mapping) {
    if (!build_descend(pipeline->builder))
        return;
    mapping = pipeline_inherit(pipeline, mapping);
    struct key_reader *readers = arena_allocate(
        pipeline->builder->arena, pipeline->work ? mapping->count : 0, sizeof *readers);
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        bool in_if = false;
        for (size_t i = 0; i < mapping->count && pipeline_spend(pipeline, 4); i++) {
            struct field field = {mapping, mapping->items[i].key, mapping->items[i].value};
            if (phase == 0)
                readers[i] = reader_for(pipeline, field);
            if (readers[i].phase != phase)
                continue;
            bool is_directive = pipeline_follow_directive(pipeline, field.key, &in_if);
            if (is_directive)
                read_in_place(pipeline, field.value);
            else if (readers[i].read)
                readers[i].read(pipeline, field);
        }
        pipeline_follow_directive(pipeline, NULL, &in_if);
    }
    build_ascend(pipeline->builder);
}

static const struct node *matrix_of(struct pipeline *pipeline, const struct node *job) {
    const struct node *holder = node_get(job, "strategy");
    holder = pipeline_inherit(pipeline, holder ? holder : node_get(job, "parallel"));
    return node_get(holder ? holder : job, "matrix");
}

/* A GitLab job may turn down the file's variables and defaults, or take only some. */
static void read_inherited(struct pipeline *pipeline, const struct node *inherit) {
    const struct node *names = node_get(inherit, "variables"),
                      *all = node_get(pipeline->root, "variables");
    const struct node *defaults = node_get(inherit, "default"),
                      *image = node_get(node_get(pipeline->root, "default"), "image");
    struct naming naming = {"", TRAIT_EXPORTED};
    if (all && (!names || span_equals(node_text(names), "true")))
        pipeline_variables(pipeline, all, naming);
    for (size_t i = 0; i < node_count(names); i++) {
        const struct node *name = names->items[i].value,
                          *value =
                              node_get(all, span_copy(pipeline->builder->arena, node_text(name)));
        if (value)
            pipeline_variable(pipeline, name, value, naming);
    }
    bool takes_image = !defaults || span_equals(node_text(defaults), "true");
    for (size_t i = 0; i < node_count(defaults); i++)
        takes_image |= span_equals(node_text(defaults->items[i].value), "image");
    image = image ? image : node_get(pipeline->root, "image");
    if (image && takes_image)
        read_image(pipeline, (struct field){pipeline->root, NULL, image});
}

static void read_scope(struct pipeline *pipeline, const struct node *mapping,
                       enum statement_kind kind) {
    struct builder *builder = pipeline->builder;
    struct pipeline outer = *pipeline;
    if (mapping != pipeline->root)
        mapping = pipeline_inherit(pipeline, mapping);
    const struct node *test =
        node_get(mapping, pipeline->service == SERVICE_AZURE ? "condition" : "if");
    if (test && pipeline->service & (SERVICE_GITHUB | SERVICE_AZURE) &&
        pipeline_spend(pipeline, test->text.length))
        build_if(builder, condition_read(builder, pipeline_language(pipeline),
                                         traced_trim(test->text, "${}" WHITESPACE)));
    const struct node *inherit =
        pipeline->service == SERVICE_GITLAB ? node_get(mapping, "inherit") : NULL;
    if (inherit) {
        build_scope(builder, STATEMENT_JOB)->traits |= TRAIT_ISOLATED;
        read_inherited(pipeline, inherit);
    }
    const struct node *matrix = matrix_of(pipeline, mapping);
    struct statement *scope = build_scope(builder, matrix ? STATEMENT_JOB : kind);
    scope->offset = matrix ? matrix->offset : mapping->offset;
    scope->matrices = pipeline_matrix(pipeline, matrix);
    struct span task = node_text(node_get(mapping, "task"));
    if (span_contains_any(task, "PowerShell Bash"))
        pipeline->shell = task;
    read_members(pipeline, mapping);
    pipeline_call(pipeline, mapping);
    pipeline->folder = outer.folder;
    pipeline->shell = outer.shell;
    pipeline->runner = outer.runner;
}

void pipeline_node(struct pipeline *pipeline, const struct node *node, enum statement_kind kind) {
    if (node->kind == NODE_SCALAR ||
        !pipeline_spend(pipeline, 16 + node->count + pipeline->root->count / 8) ||
        !build_descend(pipeline->builder))
        return;
    struct bookmark bookmark = build_enter(pipeline->builder, 0);
    if (node->kind == NODE_SEQUENCE)
        read_items(pipeline, node, kind);
    else if (node == pipeline->jobs)
        read_members(pipeline, node);
    else
        read_scope(pipeline, node, kind);
    build_leave(pipeline->builder, bookmark);
    build_ascend(pipeline->builder);
}
