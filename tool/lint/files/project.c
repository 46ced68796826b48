#include "lint/files/project.h"

#include "base/path.h"
#include "lint/files/prefilter.h"
#include "lint/program/clues.h"
#include "model/list/export.h"

enum { LARGEST_CI_FILE = 512 * 1024 };

struct project_file *project_add(struct project *project, const char *path, const char *rooted,
                                 enum build_format format) {
    struct project_file *file = arena_allocate(project->arena, 1, sizeof *file);
    *file = (struct project_file){path, rooted, project->files.count, .format = format};
    *PUSH(project->arena, &project->files) = file;
    *table_place(project->arena, &project->by_path, 0, span_of(rooted)) = file;
    struct project_files *namesakes = table_item(
        project->arena, &project->by_name, 0, path_base_name(span_of(rooted)), sizeof *namesakes);
    *PUSH(project->arena, namesakes) = file;
    return file;
}

bool project_has_cmake_list(const struct project *project, struct span folder) {
    return table_find(&project->list_folders, 0, folder) != NULL;
}

/* Most YAML, JSON and TOML is data. */
static bool may_run_something(const struct project_file *file, struct span text) {
    struct span path = span_of(file->rooted);
    if (file->format == BUILD_FORMAT_TOML)
        return span_take_suffix(&path, ".hcl");
    if (file->format != BUILD_FORMAT_DOCUMENT)
        return file->format > BUILD_FORMAT_PLAIN && file->format != BUILD_FORMAT_CMAKE;
    return span_equals(path_base_name(path_folder(path)), ".ci_support") ||
           span_is_among(path_base_name(path), "conda_build_config.yaml variants.yaml") ||
           (!span_take_suffix(&path, ".json") && clue_in_code(CLUE_PIPELINE, text));
}

bool project_inspect(struct project *project, struct project_file *file, struct span text) {
    struct span path = span_of(file->rooted);
    if (config_is_settings_file(project->config, path))
        return false;
    if (file->format == BUILD_FORMAT_CMAKE && export_recognise(text, &(struct export_stamp){0})) {
        *PUSH(project->arena, &project->exports) = file;
        return true;
    }
    /* No CI file is that large; a tokenizer's vocabulary is. */
    bool is_program = file->format == BUILD_FORMAT_PYTHON || text.length > LARGEST_CI_FILE;
    project->prefilter = project->prefilter ? project->prefilter : prefilter_make(project->arena);
    file->holds_list = text_may_hold_list(project->prefilter, text, is_program) ||
                       config_names_list_in(project->config, path, text);
    file->may_call = !is_program && may_run_something(file, text) &&
                     (file->format == BUILD_FORMAT_DOCUMENT || text_may_name_toolkit(text));
    project->has_caller |= file->may_call;
    project->may_matter |= file->holds_list || (span_equals(path_base_name(path), "setup.py") &&
                                                code_has_word(text, WORDS("CUDAExtension")));
    if (file->holds_list &&
        (file->format == BUILD_FORMAT_SHELL || file->format == BUILD_FORMAT_BATCH))
        *PUSH(project->arena, &project->scripts) = file;
    for (bool is_new = file->holds_list && file->format == BUILD_FORMAT_CMAKE; is_new;)
        is_new = table_mark(project->arena, &project->list_folders, 0, path = path_folder(path));
    return file->holds_list || file->may_call;
}

bool project_load(const struct project *project, struct project_file *file) {
    return file->has_text ||
           (!file->is_passed_over && project->load && project->load(project->context, file));
}

struct project_file *project_find(const struct project *project, struct span rooted) {
    return table_find(&project->by_path, 0, rooted);
}

struct project_file *project_find_ending(const struct project *project, struct span ending) {
    enum { MOST_NAMESAKES = 64 };
    struct project_file *found = NULL;
    const char *suffix = span_copy(project->arena, ending);
    const struct project_files *namesakes =
        table_find(&project->by_name, 0, path_base_name(ending));
    for (size_t i = 0; namesakes && i < namesakes->count; i++) {
        struct span path = span_of(namesakes->items[i]->rooted);
        bool fits =
            span_take_suffix(&path, suffix) && (!path.length || span_take_suffix(&path, "/"));
        if ((fits && found) || i == MOST_NAMESAKES)
            return NULL;
        found = fits ? namesakes->items[i] : found;
    }
    return found;
}

const char *project_why_undeclared(const struct project *project, const struct project_file *file) {
    for (struct span folder = path_folder(span_of(file->rooted)); folder.length;
         folder = path_folder(folder))
        for (const char *const *name = CONFIG_NAMES; *name && !project->config->is_ignored; name++)
            if (project_find(project, path_follow(project->arena, folder, span_of(*name))))
                return "a folder above it has settings of its own; lint that folder";
    return project->config->is_ignored ? "--no-config leaves its declaration unread" : NULL;
}

bool project_has_name(const struct project *project, struct span name) {
    return table_find(&project->by_name, 0, name) != NULL;
}
