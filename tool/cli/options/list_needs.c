#include "cli/options/list_needs.h"

#include "base/encoding.h"
#include "base/file.h"
#include "cli/options/options.h"

const struct option option_sources = {"--sources", "PATH",
                                      "read the architecture guards in this file or folder"};
const struct option option_sources_from = {"--sources-from", "FILE",
                                           "the same for each path in FILE, one to a line"};
const struct option option_include_dir = {"--include-dir", "DIR",
                                          "where the sources' headers are, as with -I"};
const struct option option_define = {"--define", "NAME=VALUE",
                                     "a macro that the build gives the sources, as with -D"};
const struct option option_requires = {"--requires", "FEATURE",
                                       "every image must have this; see archpolicy features"};
const struct option option_also = {"--also", "LIST", "add these entries, such as 90a-real"};

static bool read_requirement(struct invocation *invocation, struct requirement *requirement) {
    struct strings values = option_values(invocation, &option_requires);
    for (size_t i = 0; i < values.count; i++) {
        struct span rest = span_of(values.items[i]), name;
        if (span_trim(rest, ",; ").length == 0)
            return options_refuse(invocation, &option_requires, rest, "a feature such as cp-async");
        while (span_take_word(&rest, ",; ", &name))
            if (!feature_find(invocation->arena, name, PUSH(invocation->arena, requirement),
                              &invocation->error))
                return false;
    }
    return true;
}

static bool read_also(struct invocation *invocation, struct list *also) {
    struct strings values = option_values(invocation, &option_also);
    for (size_t i = 0; i < values.count; i++) {
        struct span text = span_of(values.items[i]);
        struct list list;
        list_parse(invocation->arena, text, dialect_detect(text), &list);
        if (list.syntax > SYNTAX_DISPUTED)
            return FAIL(&invocation->error, "--also: %s", list.problem);
        if (list.keyword != KEYWORD_NONE || list.lowered.count ||
            image_set_has_kind(&list.images, IMAGE_LTO))
            return options_refuse(invocation, &option_also, text,
                                  "entries such as 89-real;90a-real");
        image_set_add_all(&also->images, &list.images);
        image_set_add_all(&also->bare, &list.bare);
    }
    return true;
}

static bool read_source_paths(struct invocation *invocation, struct strings *paths) {
    enum { LARGEST_PATH_LIST = 64 * 1024 * 1024 };
    struct strings files = option_values(invocation, &option_sources_from);
    *paths = option_values(invocation, &option_sources);
    for (size_t i = 0; i < files.count; i++) {
        struct span rest, line;
        if (!file_read(invocation->arena, files.items[i], LARGEST_PATH_LIST, &rest,
                       &invocation->error))
            return false;
        rest = encoding_to_utf8(invocation->arena, rest);
        while (span_take_word(&rest, "\r\n", &line))
            *PUSH(invocation->arena, paths) = span_copy(invocation->arena, line);
    }
    return paths->count || !files.count ||
           FAIL(&invocation->error, "%s names no source", files.items[0]);
}

bool list_needs_read(struct invocation *invocation, struct criteria *criteria,
                     struct list_needs *needs) {
    struct source_request request = {.include_folders =
                                         option_values(invocation, &option_include_dir),
                                     .definitions = option_values(invocation, &option_define)};
    if (!read_requirement(invocation, &needs->requirement) ||
        !read_also(invocation, &needs->also) || !read_source_paths(invocation, &request.paths))
        return false;
    criteria->closed |= requirement_is_special(&needs->requirement);
    needs->has_sources = request.paths.count > 0;
    if (needs->has_sources)
        return sources_gather(invocation->arena, &request, &needs->sources, &invocation->error);
    return (!request.include_folders.count && !request.definitions.count) ||
           FAIL(&invocation->error, "--include-dir and --define are for --sources; name those too");
}

void list_needs_add_also(const struct list_needs *needs, struct list *list) {
    image_set_add_all(&list->images, &needs->also.images);
    if (list->dialect == DIALECT_CMAKE)
        image_set_add_all(&list->bare, &needs->also.bare);
}

void list_needs_read_guards(struct arena *arena, struct list_needs *needs, const struct list *list,
                            const struct criteria *criteria) {
    if (!needs->has_sources)
        return;
    struct image_set targets = code_path_targets(list, criteria);
    needs->guards = guards_read(arena, &needs->sources.files, &needs->sources.macros, &targets,
                                criteria->toolkit ? criteria->toolkit->version : 0);
}

void list_needs_check_sources(struct arena *arena, const struct list_needs *needs,
                              const struct list *list, const struct criteria *criteria,
                              struct findings *findings) {
    if (list && needs->has_sources)
        code_path_check(arena, &needs->guards, list, criteria, findings);
    findings_append(arena, findings, &needs->sources.findings);
}

static void begin_guard_json(struct emitter *json, const char *path, size_t line,
                             const char *text) {
    emit_object(json, NULL);
    emit_string(json, "path", path);
    emit_number(json, "line", line);
    emit_string(json, "text", text);
}

void list_needs_json(struct arena *arena, struct emitter *json, const struct list_needs *needs,
                     const struct list *list, const struct criteria *criteria) {
    const struct code_guards *guards = &needs->guards;
    emit_boolean(json, "closed", criteria->closed);
    if (!needs->has_sources)
        return;
    emit_object(json, "sources");
    emit_array(json, "files");
    for (size_t i = 0; i < needs->sources.files.count; i++)
        emit_string(json, NULL, needs->sources.files.items[i].path);
    emit_array_end(json);
    const struct strings *missed_by =
        list ? code_path_missed_by(arena, guards, list, criteria) : NULL;
    emit_array(json, "guards");
    for (size_t i = 0; missed_by && i < guards->count; i++) {
        begin_guard_json(json, guards->items[i].path, guards->items[i].line, guards->items[i].text);
        report_strings_json(json, "missed_by", &missed_by[i]);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_array(json, "unread");
    for (size_t i = 0; i < guards->unread.count; i++) {
        const struct unread_guard *guard = &guards->unread.items[i];
        begin_guard_json(json, guard->path, guard->line, guard->text);
        emit_string(json, "why", guard->why);
        emit_object_end(json);
    }
    emit_array_end(json);
    emit_object_end(json);
}
