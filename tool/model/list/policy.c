#include "model/list/policy.h"

static const char *const policy_names[] = {"portable", "max-perf", "native"};

const char *policy_name(enum policy policy) {
    return policy_names[policy];
}

bool policy_parse(struct span name, enum policy *policy) {
    for (size_t i = 0; i < COUNT_OF(policy_names); i++) {
        if (span_equals_any_case(name, policy_names[i])) {
            *policy = (enum policy)i;
            return true;
        }
    }
    return false;
}

bool policy_best_plain(const struct toolkit *toolkit, enum image_kind kind, int capability,
                       struct image *image) {
    for (size_t i = toolkit->targets.count; i-- > 0;) {
        struct image candidate = image_as(toolkit->targets.items[i], kind);
        if (candidate.variant != VARIANT_PLAIN || !image_runs_on(candidate, capability) ||
            (kind == IMAGE_PTX && capability_is_isolated(capability_of_number(candidate.number))))
            continue;
        *image = candidate;
        return true;
    }
    return false;
}

static bool has_cubin_for(const struct image_set *images, int capability) {
    return coverage_of(images, capability, false).status == STATUS_CUBIN;
}

/* A cubin runs only on its own GPU and later ones. So, from the oldest GPU up, adding the best
 * cubin for each GPU that still has none gives the fewest cubins. */
static struct image_set portable_cubins(const struct toolkit *toolkit, const struct fleet *fleet) {
    struct image_set cubins = {0};
    for (size_t i = 0; i < fleet->count; i++) {
        int capability = fleet->items[i].capability;
        struct image cubin;
        if (!has_cubin_for(&cubins, capability) &&
            policy_best_plain(toolkit, IMAGE_CUBIN, capability, &cubin))
            image_set_add(&cubins, cubin);
    }
    return cubins;
}

/* The list's one PTX: for the first GPU that has no cubin, or else that of the highest cubin. */
static bool closing_ptx(const struct criteria *criteria, const struct fleet *fleet,
                        const struct image_set *portable, struct image *ptx) {
    for (size_t i = 0; i < fleet->count; i++) {
        int capability = fleet->items[i].capability;
        if (!has_cubin_for(portable, capability) &&
            policy_best_plain(criteria->toolkit, IMAGE_PTX, capability, ptx))
            return true;
    }
    if (criteria->closed || portable->count == 0)
        return false;
    *ptx = image_as(portable->items[portable->count - 1], IMAGE_PTX);
    return true;
}

static struct image variant_if_offered(const struct toolkit *toolkit, int number,
                                       enum variant variant) {
    struct image wanted = image_of(IMAGE_CUBIN, number, variant);
    return toolkit_offers(toolkit, wanted) ? wanted : image_of(IMAGE_CUBIN, number, VARIANT_PLAIN);
}

/* Whether some GPU that matters has `cubin` under portable, and no cubin among `images`. */
static bool cubin_must_stay(struct image cubin, const struct image_set *images,
                            const struct fleet *fleet, bool closed) {
    struct fleet concerned = *fleet;
    if (!closed && cubin.number >= FIRST_FAMILY_NUMBER)
        fleet_add(&concerned, (struct gpu){cubin.number / 10 * 10 + 9, NULL});
    for (size_t i = 0; i < concerned.count; i++) {
        int capability = concerned.items[i].capability;
        if (image_runs_on(cubin, capability) && !has_cubin_for(images, capability))
            return true;
    }
    return false;
}

struct image_set policy_images(enum policy policy, const struct criteria *criteria) {
    const struct toolkit *toolkit = criteria->toolkit;
    struct fleet fleet = criteria_fleet(criteria);
    struct image_set portable = portable_cubins(toolkit, &fleet), images = {0};
    struct image ptx;
    if (closing_ptx(criteria, &fleet, &portable, &ptx))
        image_set_add(&images, ptx);

    for (size_t i = 0; policy != POLICY_PORTABLE && i < fleet.count; i++) {
        int number = toolkit_number_for(toolkit, fleet.items[i].capability);
        if (number)
            image_set_add(&images, variant_if_offered(toolkit, number, VARIANT_SPECIFIC));
    }
    for (size_t i = 0; i < portable.count; i++) {
        struct image cubin = portable.items[i];
        /* PTX without its own plain cubin fails to compile under -maxrregcount with -Werror. */
        if (policy == POLICY_PORTABLE || image_set_has(&images, image_as(cubin, IMAGE_PTX)))
            image_set_add(&images, cubin);
        else if (cubin_must_stay(cubin, &images, &fleet, criteria->closed))
            image_set_add(&images, variant_if_offered(toolkit, cubin.number, VARIANT_FAMILY));
    }
    return images;
}
