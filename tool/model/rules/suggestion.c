#include "model/rules/suggestion.h"

#include "model/rules/grade.h"
#include "model/rules/rules.h"

/* The list is chosen from the accepted targets, but judged by all that the toolkit has. */
static struct criteria criteria_to_choose_by(struct arena *arena,
                                             const struct suggestion *suggestion) {
    struct criteria criteria = suggestion->criteria;
    if (!suggestion->accepted.count)
        return criteria;
    struct toolkit *narrowed = arena_allocate(arena, 1, sizeof *narrowed);
    *narrowed = *criteria.toolkit;
    struct image_set accepted = suggestion->accepted;
    /* For torch, a plain target later takes the place of each f target, with a note. */
    for (size_t i = 0;
         suggestion->format.dialect == DIALECT_TORCH && i < suggestion->accepted.count; i++)
        if (suggestion->accepted.items[i].variant == VARIANT_PLAIN)
            image_set_add(&accepted, image_of(IMAGE_CUBIN, suggestion->accepted.items[i].number,
                                              VARIANT_FAMILY));
    struct image_set refused = image_set_without(&narrowed->targets, &accepted);
    narrowed->targets = image_set_without(&narrowed->targets, &refused);
    criteria.toolkit = narrowed;
    return criteria;
}

/* Replaces the images by those for the kernels of --feature. False if there are none. */
static bool narrow_to_feature(struct arena *arena, struct suggestion *suggestion) {
    struct criteria criteria = criteria_to_choose_by(arena, suggestion);
    struct toolkit usable = toolkit_for_dialect(criteria.toolkit, suggestion->format.dialect);
    criteria.toolkit = &usable;
    struct selection selection =
        feature_select(arena, suggestion->feature, &suggestion->images, &criteria);
    suggestion->images = selection.images;
    if (selection.reason)
        finding_add(arena, &suggestion->findings, RULE_MISSING_FEATURE, SEVERITY_WARNING,
                    "the list is empty: %s", selection.reason);
    return !selection.reason;
}

/* nvcc refuses the plain and the f cubin of one number together, so the policy's gives way. */
static void add_also(struct arena *arena, struct suggestion *suggestion, struct list *list) {
    const struct image_set *also = &suggestion->needs.also.images;
    for (size_t i = 0; i < also->count; i++) {
        struct image image = also->items[i], rival = image;
        rival.variant = image.variant == VARIANT_PLAIN ? VARIANT_FAMILY : VARIANT_PLAIN;
        if (image.kind != IMAGE_CUBIN || image.variant == VARIANT_SPECIFIC ||
            !image_set_has(&list->images, rival))
            continue;
        image_set_remove(&list->images, rival);
        *PUSH(arena, &suggestion->notes) =
            text_format(arena, "%s takes the place of %s, since nvcc refuses the two together",
                        image_name(image).text, image_name(rival).text);
    }
    needs_add_also(&suggestion->needs, list);
}

/* Adds the cubins that the sources' guards ask for. */
static void serve_sources(struct arena *arena, struct suggestion *suggestion, struct list *list) {
    struct list spelled = *list;
    if (!suggestion->needs.sources)
        return;
    spelled.dialect = suggestion->format.dialect;
    needs_read_guards(arena, &suggestion->needs, list, &suggestion->criteria);
    struct criteria criteria = criteria_to_choose_by(arena, suggestion);
    code_path_serve(arena, &suggestion->needs.guards, &criteria, &spelled, &suggestion->notes);
    list->images = spelled.images;
}

static struct list choose_list(struct arena *arena, struct suggestion *suggestion) {
    const struct requirement *requirement = &suggestion->needs.requirement;
    struct criteria criteria = criteria_to_choose_by(arena, suggestion);
    struct list list = {.images = requirement_policy_images(requirement, suggestion->policy,
                                                            &criteria, suggestion->format.dialect)};
    if (requirement_is_special(requirement) && !criteria.named.count)
        *PUSH(arena, &suggestion->notes) =
            "only a and f targets have what the code requires, so other GPUs get no code";
    add_also(arena, suggestion, &list);
    if (suggestion->feature)
        return list;
    list_format_adapt(arena, suggestion->format, criteria.toolkit, &list.images,
                      &suggestion->notes);
    serve_sources(arena, suggestion, &list);
    return list;
}

static bool has_error(struct arena *arena, struct suggestion *suggestion) {
    grade_findings(arena, &suggestion->criteria, &suggestion->findings);
    return findings_count(&suggestion->findings, SEVERITY_ERROR) > 0;
}

bool suggestion_make(struct arena *arena, struct suggestion *suggestion, struct error *error) {
    criteria_drop_optional(&suggestion->criteria);
    const struct criteria *criteria = &suggestion->criteria;
    const struct toolkit *toolkit = criteria->toolkit;
    struct findings *findings = &suggestion->findings;
    requirement_check_criteria(arena, &suggestion->needs.requirement, criteria, findings);
    if (has_error(arena, suggestion))
        return true;
    struct list list = choose_list(arena, suggestion);
    rules_check_list(arena, &list, criteria, findings);
    requirement_check_list(arena, &suggestion->needs.requirement, &list, criteria, findings);
    suggestion->images = list.images;
    if (has_error(arena, suggestion))
        return true;
    if (list.images.count == 0)
        return FAIL(error, "CUDA %s can build for no GPU of the fleet",
                    version_name(toolkit->version).text);
    if (suggestion->feature) {
        if (!narrow_to_feature(arena, suggestion))
            return true;
        list.images = suggestion->images;
        serve_sources(arena, suggestion, &list);
        suggestion->images = list.images;
    }
    needs_check_sources(arena, &suggestion->needs, &list, criteria, findings);
    if (has_error(arena, suggestion))
        return true;
    return list_format_print(arena, suggestion->format, toolkit, &suggestion->images,
                             &suggestion->text, error) ||
           FAIL(error, "%s, which %s needs here; choose another policy or format", error->message,
                policy_name(suggestion->policy));
}
