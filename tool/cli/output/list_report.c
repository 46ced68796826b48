#include "cli/output/list_report.h"

#include "sources/gather.h"

void list_report_json(struct arena *arena, struct emitter *json, const struct image_set *images,
                      const struct criteria *criteria) {
    struct image_set known = {0};
    if (images)
        known = *images;
    if (criteria->toolkit)
        emit_string(json, "cuda", version_name(criteria->toolkit->version).text);
    emit_string(json, "platform", platform_name(criteria->platform));
    /* CMake has no word for LTO IR. */
    struct image_set for_cmake = image_set_without_kind(&known, IMAGE_LTO);
    emit_string(json, "list", list_spell(arena, &for_cmake, DIALECT_CMAKE, NULL));
    /* With LTO, or with clang, CMake mishandles 90-real;90-virtual, and not 90. */
    if (images)
        emit_string(json, "cmake_list", list_spell(arena, &for_cmake, DIALECT_CMAKE, &for_cmake));
    report_images_json(json, "images", &known);
    struct gpu_rows rows = report_rows_of(arena, images, criteria);
    report_rows_json(json, &rows);
}

static void begin_guard_json(struct emitter *json, const char *path, size_t line,
                             const char *text) {
    emit_object(json, NULL);
    emit_string(json, "path", path);
    emit_number(json, "line", line);
    emit_string(json, "text", text);
}

void list_report_needs_json(struct arena *arena, struct emitter *json, const struct needs *needs,
                            const struct list *list, const struct criteria *criteria) {
    const struct code_guards *guards = &needs->guards;
    emit_boolean(json, "closed", criteria->closed);
    if (!needs->sources)
        return;
    emit_object(json, "sources");
    emit_array(json, "files");
    for (size_t i = 0; i < needs->sources->files.count; i++)
        emit_string(json, NULL, needs->sources->files.items[i].path);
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
