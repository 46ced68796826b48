#include "model/rules/criteria.h"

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
