#include "cli/output/list_report.h"

#include "model/list/list.h"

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
