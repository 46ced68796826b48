#include "model/rules/criteria.h"

bool criteria_add_optional(struct criteria *criteria, struct gpu gpu) {
    return fleet_add(&criteria->named, gpu) && fleet_add(&criteria->optional, gpu);
}

void criteria_drop_optional(struct criteria *criteria) {
    struct fleet kept = {0};
    for (size_t i = 0; criteria->toolkit && i < criteria->named.count; i++) {
        struct gpu gpu = criteria->named.items[i];
        if (!fleet_has(&criteria->optional, gpu.capability) ||
            coverage_of(&criteria->toolkit->targets, gpu.capability, false).status == STATUS_CUBIN)
            fleet_add(&kept, gpu);
    }
    if (kept.count)
        criteria->named = kept;
}

struct fleet criteria_fleet(const struct criteria *criteria) {
    if (criteria->named.count)
        return criteria->named;
    int minimum = criteria->minimum;
    if (!minimum && criteria->toolkit && criteria->toolkit->targets.count)
        minimum = criteria->toolkit->targets.items[0].number;
    return fleet_of_platform(criteria->platform, minimum);
}

struct fleet criteria_rows(const struct criteria *criteria) {
    if (criteria->named.count)
        return criteria->named;
    struct fleet rows = fleet_of_platform(criteria->platform, 0);
    fleet_add(&rows, (struct gpu){CAPABILITY_FUTURE, NULL});
    return rows;
}

bool criteria_allow_jit(const struct criteria *criteria) {
    return !criteria->driver || !criteria->toolkit ||
           criteria->driver >= driver_for_jit(criteria->toolkit->version);
}

bool criteria_toolkit_at(const struct criteria *criteria, size_t index, struct toolkit *toolkit) {
    if (!criteria->toolkit)
        return index < toolkit_count() && toolkit_from_table(toolkit_version_at(index), toolkit);
    *toolkit = *criteria->toolkit;
    return index == 0;
}

bool criteria_excuse(const struct criteria *criteria, int capability) {
    return criteria->excused && fleet_has(criteria->excused, capability);
}
