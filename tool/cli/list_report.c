#include "cli/list_report.h"

#include "model/list.h"

void list_report_json(struct arena *arena, struct emitter *json, const struct image_set *images,
                      const struct criteria *criteria) {
    struct image_set known = {0};
    if (images)
        known = *images;
    if (criteria->toolkit)
        emit_string(json, "cuda", version_name(criteria->toolkit->version).text);
    emit_string(json, "platform", platform_name(criteria->platform));
    struct image_set for_cmake = known; /* which has no word for LTO IR */
    for (size_t i = 0; i < known.count; i++)
        if (known.items[i].kind == IMAGE_LTO)
            image_set_remove(&for_cmake, known.items[i]);
    emit_string(json, "list", list_spell(arena, &for_cmake, DIALECT_CMAKE, NULL));
    report_images_json(json, "images", &known);
    struct gpu_rows rows = report_rows_of(arena, images, criteria);
    report_rows_json(json, &rows);
}
