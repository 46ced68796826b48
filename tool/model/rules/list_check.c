#include "model/rules/list_check.h"

#include "model/rules/fix_advice.h"
#include "model/rules/rules.h"
#include "model/rules/spare_ptx.h"

void list_take_local(const struct fleet *local, struct criteria *criteria, struct list *list) {
    for (size_t i = 0; i < local->count; i++) {
        int capability = local->items[i].capability;
        int number = criteria->toolkit ? toolkit_number_for(criteria->toolkit, capability) : 0;
        image_set_add(&list->images,
                      image_of(IMAGE_CUBIN, number ? number : capability, VARIANT_PLAIN));
    }
    list->keyword = KEYWORD_NONE;
    criteria->closed = true;
}

bool list_check_add_also(struct list_check *check, struct error *error) {
    struct list *list = &check->list;
    if (!check->needs.also.images.count || list->syntax > SYNTAX_DISPUTED)
        return true;
    rules_expand_keyword(check->criteria.toolkit, list);
    needs_add_also(&check->needs, list);
    return list->keyword == KEYWORD_NONE ||
           FAIL(error, "--also cannot add to '%s', whose images are not known",
                keyword_name(list->keyword));
}

void list_check_run(struct arena *arena, struct list_check *check) {
    const struct criteria *criteria = &check->criteria;
    struct findings *findings = &check->findings;
    check->is_resolved = rules_check_list(arena, &check->list, criteria, findings);
    for (size_t i = 0; i < findings->count; i++)
        fix_advice_add(arena, &check->list, criteria, false, &findings->items[i]);
    const struct list *list = check->is_resolved ? &check->list : NULL;
    for (size_t i = 0; list && i < check->features.count; i++)
        feature_check(arena, check->features.items[i], list, criteria, findings);
    if (list)
        needs_read_guards(arena, &check->needs, list, criteria);
    needs_check_sources(arena, &check->needs, list, criteria, findings);
    requirement_check_criteria(arena, &check->needs.requirement, criteria, findings);
    if (list)
        requirement_check_list(arena, &check->needs.requirement, list, criteria, findings);
    grade_findings(arena, criteria, findings);
    /* A list with an error has no use for advice on its size. */
    if (list && check->advises_on_size && !findings_count(findings, SEVERITY_ERROR))
        spare_ptx_check(arena, list, criteria, findings);
    check->grade = grade_findings(arena, criteria, findings);
}
