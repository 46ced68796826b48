#include "model/rules/needs.h"

void needs_add_also(const struct needs *needs, struct list *list) {
    image_set_add_all(&list->images, &needs->also.images);
    if (list->dialect == DIALECT_CMAKE)
        image_set_add_all(&list->bare, &needs->also.bare);
}

void needs_read_guards(struct arena *arena, struct needs *needs, const struct list *list,
                       const struct criteria *criteria) {
    if (!needs->sources)
        return;
    struct image_set targets = code_path_targets(list, criteria);
    needs->guards = needs->read_guards(arena, needs->sources, &targets,
                                       criteria->toolkit ? criteria->toolkit->version : 0);
}

void needs_check_sources(struct arena *arena, const struct needs *needs, const struct list *list,
                         const struct criteria *criteria, struct findings *findings) {
    if (list && needs->sources)
        code_path_check(arena, &needs->guards, list, criteria, findings);
    findings_append(arena, findings, &needs->unread);
}
