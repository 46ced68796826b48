#include "lint/judge/overrides.h"

bool may_be_overridden(const struct units *units, const struct unit *unit, struct span name,
                       bool reads_programs) {
    const struct project *project = units->project;
    struct span path = span_of(unit->file->rooted), callee = path_base_name(path);
    bool is_docker = unit->file->format == BUILD_FORMAT_DOCKER;
    if (!span_take_prefix(&name, "inputs."))
        span_take_prefix(&name, "parameters.");
    /* A Dockerfile is often built without being named, and an action goes by its folder. */
    if (span_is_among(callee, "action.yml action.yaml") && callee.length < path.length)
        callee = path_base_name(path_folder(path));
    const char *variable = span_copy(units->arena, name),
               *file_name = span_copy(units->arena, callee);
    for (size_t i = 0; i < project->files.count; i++) {
        struct project_file *file = project->files.items[i];
        bool is_program = file->format == BUILD_FORMAT_PYTHON || file->format == BUILD_FORMAT_PLAIN;
        if (file == unit->file || file->format == BUILD_FORMAT_DOCKER ||
            file->format == BUILD_FORMAT_CMAKE ||
            !(file->has_text ||
              (reads_programs && is_docker && is_program && project_load(project, file))))
            continue;
        struct span text = file->source.text;
        if (span_contains(text, variable) && code_has_word(text, WORDS(variable)) &&
            (is_docker ? clue_in_code(CLUE_GIVES_BUILD_ARGUMENT, text) ||
                             (!is_program && code_has_word(text, WORDS("args")))
                       : code_has_word(text, WORDS(file_name))))
            return true;
    }
    return false;
}
