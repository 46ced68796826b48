#include "binary/judge/package_verdict.h"

#include "model/verdict/generations.h"

#include <string.h>

/* A library with less than this share of another's device code is a helper, and speaks for nothing.
 */
enum { MAIN_LIBRARY_SHARE = 4, MAIN_LIBRARIES_KEPT = 8 };

/* A GPU is better off with kernels for other generations beside its own than with a gap. */
static int verdict_merit(struct verdict verdict) {
    static const int merits[] = {[STATUS_NONE] = 0,
                                 [STATUS_UNKNOWN] = 1,
                                 [STATUS_PARTIAL] = 2,
                                 [STATUS_JIT] = 3,
                                 [STATUS_CUBIN] = 4};
    return merits[verdict_in_practice(verdict)];
}

/* Of equals, the one that asks least of the driver, and then the last by name. */
static bool verdict_is_better(struct verdict a, struct verdict b) {
    if (verdict_merit(a) != verdict_merit(b))
        return verdict_merit(a) > verdict_merit(b);
    if (a.status == STATUS_NONE && (a.driver != 0) != (b.driver != 0))
        return a.driver != 0;
    return a.driver <= b.driver;
}

struct bulk {
    uint64_t bytes, fatbins;
};

static struct bulk bulk_of(const struct artifact *artifact) {
    struct bulk bulk = {0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        bulk.fatbins += group->content != CONTENT_EMPTY ? group->count : 0;
        for (size_t j = 0; j < group->tallies.count; j++)
            bulk.bytes += group->tallies.items[j].bytes;
    }
    return bulk;
}

/* An a or f target says that a library is a special path, which may well be the larger. Without
 * one it may as well be the main library with too short a list, so the other must outweigh it. */
static bool outweighs(struct bulk other, const struct artifact *side) {
    struct image_set images = artifact_images(side);
    struct bulk own = bulk_of(side);
    if (images.items[images.count - 1].variant != VARIANT_PLAIN)
        return other.bytes >= own.bytes / MAIN_LIBRARY_SHARE;
    return other.bytes / MAIN_LIBRARY_SHARE >= own.bytes ||
           (other.bytes >= own.bytes && other.fatbins > own.fatbins);
}

static void mark_alternatives(const struct package *package, struct share *shares) {
    for (size_t i = 0; i < package->artifacts.count; i++) {
        size_t best = i;
        /* The first of a family has the lowest index, and the others follow in order. */
        if (shares[i].part != PART_ESSENTIAL || package->next_alternative[i] <= i)
            continue;
        for (size_t j = package->next_alternative[i]; j > i; j = package->next_alternative[j]) {
            if (shares[j].part != PART_ESSENTIAL)
                continue;
            bool is_better = verdict_is_better(shares[j].verdict, shares[best].verdict);
            shares[is_better ? best : j].part = PART_PASSED_OVER;
            best = is_better ? j : best;
        }
    }
}

/* Without metadata, only a library in the same folder or one above is known to belong with it. */
static bool is_beside(const struct package *package, const struct artifact *other,
                      const struct artifact *side) {
    const char *slash = other->member ? strrchr(other->member, '/') : NULL;
    return package->is_distribution || !slash ||
           (side->member &&
            !strncmp(other->member, side->member, (size_t)(slash - other->member) + 1));
}

static void mark_side_libraries(const struct package *package, struct share *shares) {
    const struct artifacts *artifacts = &package->artifacts;
    struct {
        const struct artifact *artifact;
        struct bulk bulk;
    } mains[MAIN_LIBRARIES_KEPT + 1]; /* the largest that cover the GPU */
    size_t count = 0;
    bool has_gap = false;
    for (size_t i = 0; i < artifacts->count; i++)
        has_gap |= shares[i].part == PART_ESSENTIAL && shares[i].verdict.status == STATUS_NONE &&
                   !artifacts->items[i].is_object;
    for (size_t i = 0; i < artifacts->count && has_gap; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        if (shares[i].part != PART_ESSENTIAL || verdict_merit(shares[i].verdict) <= 1 ||
            artifact_is_specialised(artifact))
            continue;
        size_t at = count;
        struct bulk bulk = bulk_of(artifact);
        for (; at > 0 && mains[at - 1].bulk.bytes < bulk.bytes; at--)
            mains[at] = mains[at - 1];
        mains[at].artifact = artifact;
        mains[at].bulk = bulk;
        count += count < MAIN_LIBRARIES_KEPT;
    }
    for (size_t i = 0; i < artifacts->count && count; i++) {
        const struct artifact *side = &artifacts->items[i];
        if (shares[i].part != PART_ESSENTIAL || shares[i].verdict.status != STATUS_NONE ||
            shares[i].verdict.cause || side->is_object || !artifact_is_specialised(side))
            continue;
        for (size_t j = 0; j < count; j++)
            if (is_beside(package, mains[j].artifact, side) && outweighs(mains[j].bulk, side))
                shares[i].part = PART_FOR_OTHERS;
    }
}

struct share *package_shares(struct arena *arena, const struct package *package, int capability,
                             int driver) {
    const struct artifacts *artifacts = &package->artifacts;
    struct share *shares = arena_allocate(arena, artifacts->count, sizeof *shares);
    bool has_general = false;
    for (size_t i = 0; i < artifacts->count; i++) {
        const struct artifact *artifact = &artifacts->items[i];
        shares[i].verdict = i && artifacts_are_twins(artifact - 1, artifact)
                                ? shares[i - 1].verdict
                                : artifact_verdict(artifact, capability, driver);
        has_general |= artifact_has_general_code(artifact);
    }
    for (size_t i = 0; i < artifacts->count; i++)
        if (has_general && !artifact_has_general_code(&artifacts->items[i]))
            shares[i].part = PART_SELF_LOADED;
    mark_alternatives(package, shares);
    mark_side_libraries(package, shares);
    return shares;
}

static enum status status_of_all(const bool seen[STATUS_UNKNOWN + 1]) {
    if (seen[STATUS_PARTIAL] || (seen[STATUS_NONE] && (seen[STATUS_JIT] || seen[STATUS_CUBIN])))
        return STATUS_PARTIAL;
    if (seen[STATUS_UNKNOWN])
        return STATUS_UNKNOWN;
    return seen[STATUS_NONE]    ? STATUS_NONE
           : seen[STATUS_JIT]   ? STATUS_JIT
           : seen[STATUS_CUBIN] ? STATUS_CUBIN
                                : STATUS_NONE;
}

struct package_verdict package_verdict(const struct package *package, int capability, int driver) {
    struct arena scratch = {0};
    const struct share *shares = package_shares(&scratch, package, capability, driver);
    struct package_verdict result = {0};
    bool seen[STATUS_UNKNOWN + 1] = {false};
    int worst = verdict_merit((struct verdict){.status = STATUS_CUBIN});
    for (size_t i = 0; i < package->artifacts.count; i++) {
        struct verdict verdict = shares[i].verdict;
        if (shares[i].part == PART_FOR_OTHERS)
            result.for_others += verdict.fatbins;
        if (shares[i].part != PART_ESSENTIAL)
            continue;
        seen[verdict_in_practice(verdict)] = true;
        result.for_others += verdict.for_others;
        result.driver = verdict.driver > result.driver ? verdict.driver : result.driver;
        if (verdict_merit(verdict) < worst) {
            worst = verdict_merit(verdict);
            result.at_fault = &package->artifacts.items[i];
            result.of_that = verdict;
        }
    }
    result.status = status_of_all(seen);
    arena_free(&scratch);
    return result;
}

enum status packages_status(const struct packages *packages, int capability, int driver) {
    bool seen[2][STATUS_UNKNOWN + 1] = {{false}}, has_general = false;
    for (size_t i = 0; i < packages->count; i++) {
        const struct package *package = &packages->items[i];
        struct arena scratch = {0};
        const struct share *shares = package_shares(&scratch, package, capability, driver);
        for (size_t j = 0; j < package->artifacts.count; j++) {
            bool is_general = artifact_has_general_code(&package->artifacts.items[j]);
            has_general |= is_general;
            seen[is_general][shares[j].verdict.status] |= shares[j].part != PART_PASSED_OVER;
        }
        arena_free(&scratch);
    }
    return status_of_all(seen[has_general]);
}
