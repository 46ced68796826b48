#include "lint/read/services/scripts.h"

static reader *shell_for(const struct pipeline *pipeline, const struct node *step, struct span key,
                         struct span script) {
    struct span shell =
        node_get(step, "shell") ? node_text(node_get(step, "shell")) : pipeline->shell;
    if (span_is_among(key, "bash pwsh powershell") || span_take_prefix(&shell, "${{"))
        shell = key;
    if (has_word(shell, WORDS("pwsh", "powershell")) || code_has_word(script, WORDS("$env:")))
        return read_powershell;
    if (has_word(shell, WORDS("python")))
        return read_python;
    if (has_word(shell, WORDS("cmd")))
        return read_batch;
    if (clue_in(CLUE_POSIX_SHELL, shell) || clue_in(CLUE_POSIX_RUNNER, pipeline->runner))
        return read_shell;
    bool on_windows = clue_in(CLUE_WINDOWS_RUNNER, pipeline->runner);
    if (pipeline->service == SERVICE_GITHUB)
        return on_windows || code_has_word(script, WORDS("`\n")) ? read_powershell : read_shell;
    /* An Azure template or private pool may run on Linux or Windows. With no sign of bash, lint
     * assumes cmd, where an unquoted `;` is no error. */
    if (pipeline->service == SERVICE_AZURE &&
        (pipeline->runner.length || node_get(pipeline->root, "parameters")))
        on_windows |= !clue_in_code(CLUE_POSIX_SCRIPT, script);
    return on_windows || clue_in_code(CLUE_BATCH_SCRIPT, script) ? read_batch : read_shell;
}

static void add_script_lines(struct pipeline *pipeline, const struct node *node,
                             struct draft *script) {
    if (!node || !pipeline_spend(pipeline, node->text.length + 8) ||
        !build_descend(pipeline->builder))
        return;
    draft_add(script, node->text);
    draft_mark(script, '\n');
    const struct node *first = node->count == 2 ? node->items[0].value : NULL;
    /* GitLab's !reference [.template, script] */
    const struct node *referred =
        pipeline->service == SERVICE_GITLAB && first && traced_at(first->text, 0) == '.'
            ? node_get(pipeline->root, span_copy(script->arena, node_text(first)))
            : NULL;
    if (referred)
        add_script_lines(
            pipeline, node_get(referred, span_copy(script->arena, node_text(node->items[1].value))),
            script);
    for (size_t i = 0; i < node->count && !referred; i++)
        add_script_lines(pipeline, node->items[i].value, script);
    build_ascend(pipeline->builder);
}

void pipeline_script(struct pipeline *pipeline, struct field field) {
    struct builder *builder = pipeline->builder;
    if (field.value->kind == NODE_MAPPING) {
        pipeline->read_nested(pipeline, field.value, STATEMENT_JOB);
        return;
    }
    /* GitLab runs a job's scripts in one shell. */
    struct draft lines = {.arena = builder->arena};
    if (span_equals(node_text(field.key), "script"))
        add_script_lines(pipeline, node_get(field.owner, "before_script"), &lines);
    else if (span_equals(node_text(field.key), "before_script") && node_get(field.owner, "script"))
        return;
    add_script_lines(pipeline, field.value, &lines);
    struct traced script = draft_traced(&lines);
    struct bookmark bookmark = build_enter(builder, 0);
    build_scope(builder, STATEMENT_STEP);
    const struct node *folder = node_get(
        field.owner, pipeline->service == SERVICE_AZURE ? "workingDirectory" : "working-directory");
    if (folder || pipeline->folder)
        build_action(builder, STATEMENT_MOVE,
                     pipeline_value(pipeline, folder ? folder : pipeline->folder));
    shell_for(pipeline, field.owner, node_text(field.key), traced_span(script))(
        builder,
        pipeline_language(pipeline) == LANGUAGE_SHELL ? script : pipeline_expand(pipeline, script));
    build_leave(builder, bookmark);
}
