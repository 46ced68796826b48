#include "model/rules/repeated_arch.h"

#include "model/rules/repair.h"

/* -gencode flags, which add up, in place of all the architecture flags; or NULL. */
static const char *repeated_arch_fix(struct arena *arena, const struct list *list,
                                     const struct criteria *criteria) {
    const struct image_set *meant = &list->repeated_arch->meant;
    if (!meant->count || list->syntax > SYNTAX_DISPUTED || list->keyword != KEYWORD_NONE ||
        criteria->context.extent != EXTENT_WHOLE)
        return NULL;
    struct list changed = {.dialect = DIALECT_NVCC, .images = list->images}, fixed;
    image_set_add_all(&changed.images, meant);
    if (!repair_changed(list, &changed, criteria, &fixed))
        return NULL;
    /* The flags may stand on top of a list in another dialect, which keeps its own images. */
    if (list->dialect != DIALECT_NVCC) {
        struct image_set listed = image_set_without(&list->images, meant);
        fixed.images = image_set_without(&fixed.images, &listed);
    }
    return list_spell(arena, &fixed.images, DIALECT_NVCC, NULL);
}

void repeated_arch_check(struct arena *arena, const struct list *list,
                         const struct criteria *criteria, struct findings *findings) {
    if (!list->repeated_arch || criteria->context.inapplicable.has[RULE_REPEATED_ARCH])
        return;
    struct finding *finding = finding_add(
        arena, findings, RULE_REPEATED_ARCH, SEVERITY_WARNING,
        "nvcc uses only the last -arch flag, and ignores %s; for several targets, use -gencode",
        list->repeated_arch->ignored);
    finding->fix = repeated_arch_fix(arena, list, criteria);
    finding->guess = criteria->context.guesses[RULE_REPEATED_ARCH];
}
