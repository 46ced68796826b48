#include "model/rules/criteria.h"

#include "model/verdict/artifact.h"

bool criteria_add_optional(struct criteria *criteria, struct gpu gpu) {
    return fleet_add(&criteria->named, gpu) && fleet_add(&criteria->optional, gpu);
}

/* `toolkit` is NULL if it is not known. */
static bool can_build_for(const struct toolkit *toolkit, enum platform platform, int capability) {
    return (platform == PLATFORM_AARCH64 || !capability_needs_arm(capability)) &&
           (!toolkit || coverage_of(&toolkit->targets, capability, false).status == STATUS_CUBIN);
}

/* `possible` has the optional GPUs that count. */
static void keep_optional(struct criteria *criteria, struct fleet possible) {
    for (size_t i = 0; i < criteria->named.count; i++)
        if (!fleet_has(&criteria->optional, criteria->named.items[i].capability))
            fleet_add(&possible, criteria->named.items[i]);
    if (possible.count)
        criteria->named = possible;
}

void criteria_drop_optional(struct criteria *criteria) {
    struct fleet possible = {0};
    for (size_t i = 0; i < criteria->named.count; i++)
        if (can_build_for(criteria->toolkit, criteria->platform,
                          criteria->named.items[i].capability))
            fleet_add(&possible, criteria->named.items[i]);
    keep_optional(criteria, possible);
}

/* False unless the file tells which toolkit of the table made it. The minimal build cannot look
 * into zstd images, so a version from before zstd is then only a lower bound. */
static bool toolkit_of_file(const struct artifact *file, struct toolkit *toolkit) {
    enum { FIRST_TOOLKIT_WITH_ZSTD = 1208 };
    int version = file->compiler.kind ? file->compiler.version : artifact_toolkit(file);
    for (size_t i = 0; i < file->groups.count; i++)
        if (file->groups.items[i].shape->zstd.count && version < FIRST_TOOLKIT_WITH_ZSTD)
            return false;
    return !file->guesses_toolkit && toolkit_from_table(version, toolkit);
}

void criteria_fit_optional(struct criteria *criteria, const struct artifact *files, size_t count) {
    struct fleet possible = {0};
    bool has_code = false;
    for (size_t i = 0; i < count && criteria->optional.count; i++) {
        const struct artifact *file = &files[i];
        if (file->compiler.kind == SHIPPED_DRIVER ||
            (!file->compiler.version && !artifact_has_code(file)))
            continue;
        has_code = true;
        struct toolkit toolkit;
        bool is_known = toolkit_of_file(file, &toolkit);
        for (size_t j = 0; j < criteria->optional.count; j++)
            if (can_build_for(is_known ? &toolkit : NULL,
                              file->is_x86_64 ? PLATFORM_X86_64 : criteria->platform,
                              criteria->optional.items[j].capability))
                fleet_add(&possible, criteria->optional.items[j]);
    }
    if (has_code)
        keep_optional(criteria, possible);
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
