#include "binary/verdict.h"

static bool group_is_loaded(const struct artifact *artifact, const struct group *group) {
    if (group->content == CONTENT_EMPTY || group->role == ROLE_EMBEDDED)
        return false;
    if (group->role != ROLE_LEFTOVER)
        return true;
    /* A device link that found no cubin for its targets is empty. The kernels are then in its
     * inputs alone, and the driver does all the work. */
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *other = &artifact->groups.items[i];
        if (other->role == ROLE_DEVICE_LINK && other->content != CONTENT_EMPTY)
            return false;
    }
    return group->content >= CONTENT_UNREAD && !artifact->hides_links;
}

bool group_counts(const struct artifact *artifact, const struct group *group) {
    return !group->restricted && group_is_loaded(artifact, group);
}

bool artifact_has_general_code(const struct artifact *artifact) {
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (group_counts(artifact, &artifact->groups.items[i]))
            return true;
    return false;
}

/* PTX newer than the table needs at least the table's newest driver. A list has no PTX version. */
static int shape_jit_driver(const struct shape *shape) {
    if (!shape->ptx_isa)
        return shape->toolkit ? driver_for_jit(shape->toolkit) : 0;
    int toolkit = toolkit_for_ptx_isa(shape->ptx_isa / 100, shape->ptx_isa % 100);
    return driver_for_jit(toolkit ? toolkit : toolkit_version_at(toolkit_count() - 1));
}

static struct verdict verdict_of_images(const struct shape *shape, const struct image_set *images,
                                        int capability, int driver) {
    struct coverage coverage = coverage_of(images, capability, true);
    struct verdict verdict = {.status = coverage.status, .image = coverage.image};
    if (verdict.status == STATUS_JIT)
        verdict.driver = shape_jit_driver(shape);
    else if (verdict.status == STATUS_CUBIN && driver && shape->toolkit &&
             driver < driver_for_cubins(shape->toolkit))
        verdict.driver = driver_for_cubins(shape->toolkit);
    if (driver && driver < verdict.driver) {
        verdict.status = STATUS_NONE;
        verdict.reason = REASON_OLD_DRIVER;
    }
    if (verdict.status == STATUS_NONE && shape->has_unknown)
        return (struct verdict){.status = STATUS_UNKNOWN, .reason = REASON_UNKNOWN_ENTRY};
    return verdict;
}

static struct image_set images_of_kind(const struct image_set *images, enum image_kind kind,
                                       enum image_kind as) {
    struct image_set chosen = {0};
    for (size_t i = 0; i < images->count; i++)
        if (images->items[i].kind == kind)
            image_set_add(&chosen, image_as(images->items[i], as));
    return chosen;
}

static bool shape_has_usable(const struct shape *shape, enum image_kind kind, enum image_kind as,
                             int capability) {
    struct image_set images = images_of_kind(&shape->images, kind, as);
    return coverage_of(&images, capability, true).status != STATUS_NONE;
}

/* By the nvcc manual, the driver links again if every input of a device link has usable PTX. */
static struct verdict verdict_of_relink(const struct artifact *artifact, int capability,
                                        int driver) {
    struct verdict result = {.status = STATUS_NONE};
    bool has_cubin_instead = false;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if ((group->role != ROLE_LEFTOVER && group->role != ROLE_RELOCATABLE) ||
            group->content == CONTENT_EMPTY)
            continue;
        struct image_set ptx = images_of_kind(&group->shape->images, IMAGE_PTX, IMAGE_PTX);
        struct verdict verdict = verdict_of_images(group->shape, &ptx, capability, driver);
        if (verdict.status == STATUS_JIT)
            result = verdict.driver > result.driver ? verdict : result;
        else if (!verdict.reason &&
                 shape_has_usable(group->shape, IMAGE_CUBIN, IMAGE_CUBIN, capability))
            has_cubin_instead = true;
        else
            return verdict;
    }
    if (result.status == STATUS_JIT && has_cubin_instead)
        return (struct verdict){.status = STATUS_UNKNOWN, .reason = REASON_LINK_DECIDES};
    return result;
}

struct verdict group_verdict(const struct artifact *artifact, const struct group *group,
                             int capability, int driver) {
    const struct verdict undecided = {.status = STATUS_UNKNOWN, .reason = REASON_LINK_DECIDES};
    const struct shape *shape = group->shape;
    if (group->role == ROLE_LEFTOVER)
        return verdict_of_relink(artifact, capability, driver);
    struct verdict verdict = verdict_of_images(shape, &shape->images, capability, driver);
    if (verdict.status == STATUS_CUBIN)
        return verdict;
    /* LTO IR is compiled at the link, as a rule for its own target, but for any later one too. */
    if (image_set_has_kind(&shape->images, IMAGE_LTO) &&
        shape_has_usable(shape, IMAGE_LTO, verdict.status == STATUS_JIT ? IMAGE_CUBIN : IMAGE_PTX,
                         capability))
        return undecided;
    if (verdict.status != STATUS_NONE || verdict.reason || shape->ptx_isa)
        return verdict;
    /* A device link's own object: the PTX, if there is any, is in other files. */
    if (group->role == ROLE_DEVICE_LINK && artifact->is_object &&
        !artifact_has_role(artifact, ROLE_RELOCATABLE))
        return undecided;
    if (group->role == ROLE_DEVICE_LINK)
        return verdict_of_relink(artifact, capability, driver);
    if (group->role == ROLE_ORDINARY && artifact->hides_links &&
        verdict_of_relink(artifact, capability, driver).status != STATUS_NONE)
        return undecided;
    return verdict;
}

/* What the groups of one sort say together. */
struct votes {
    uint64_t fatbins[STATUS_UNKNOWN + 1];
    struct verdict leading[STATUS_UNKNOWN + 1]; /* of the largest group with each status */
    uint64_t largest[STATUS_UNKNOWN + 1];
    uint64_t total;
    bool serves_kernels;
    int driver;
};

static void votes_add(struct votes *votes, const struct group *group, struct verdict verdict) {
    votes->total += group->count;
    votes->fatbins[verdict.status] += group->count;
    if (group->count > votes->largest[verdict.status]) {
        votes->largest[verdict.status] = group->count;
        votes->leading[verdict.status] = verdict;
    }
    if (verdict.status == STATUS_JIT && verdict.driver > votes->driver)
        votes->driver = verdict.driver;
    votes->serves_kernels |= group->content >= CONTENT_UNREAD &&
                             (verdict.status == STATUS_JIT || verdict.status == STATUS_CUBIN);
}

static uint64_t votes_serving(const struct votes *votes) {
    return votes->fatbins[STATUS_CUBIN] + votes->fatbins[STATUS_JIT];
}

/* The verdict of the worst status that any fatbin has, looking no lower than `from`. */
static struct verdict votes_worst(const struct votes *votes, enum status from) {
    static const enum status order[] = {STATUS_NONE, STATUS_UNKNOWN, STATUS_JIT, STATUS_CUBIN};
    size_t at = 0;
    while (order[at] != from)
        at++;
    while (at + 1 < COUNT_OF(order) && !votes->fatbins[order[at]])
        at++;
    struct verdict verdict = votes->leading[order[at]];
    verdict.driver = votes->driver > verdict.driver ? votes->driver : verdict.driver;
    verdict.fatbins = votes->total;
    verdict.missing = from == STATUS_NONE ? votes->fatbins[STATUS_NONE] : 0;
    verdict.by_jit = votes->fatbins[STATUS_JIT];
    return verdict;
}

struct verdict artifact_verdict(const struct artifact *artifact, int capability, int driver) {
    struct votes general = {0}, restricted = {0}, embedded = {0};
    bool has_kernels = false;
    for (size_t i = 0; i < artifact->groups.count; i++)
        has_kernels |= group_counts(artifact, &artifact->groups.items[i]) &&
                       artifact->groups.items[i].content >= CONTENT_UNREAD;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        bool is_embedded =
            group->role == ROLE_EMBEDDED && group->content != CONTENT_EMPTY && !group->restricted;
        if (!is_embedded && !group_is_loaded(artifact, group))
            continue;
        struct verdict verdict = group_verdict(artifact, group, capability, driver);
        /* Variables must be there, but no kernel waits for their JIT. */
        if (verdict.status == STATUS_JIT && group->content == CONTENT_DATA &&
            group->role == ROLE_ORDINARY && has_kernels)
            continue;
        votes_add(is_embedded         ? &embedded
                  : group->restricted ? &restricted
                                      : &general,
                  group, verdict);
    }
    bool embedded_fits = embedded.total > embedded.fatbins[STATUS_NONE];
    if (!general.total && votes_serving(&restricted))
        return votes_worst(&restricted, STATUS_JIT);
    if (!general.total && (restricted.total || embedded.total))
        return (struct verdict){.status = STATUS_UNKNOWN,
                                .reason = restricted.total ? REASON_RESTRICTED_ONLY
                                          : embedded_fits  ? REASON_EMBEDDED_FITS
                                                           : REASON_EMBEDDED_ONLY};

    struct verdict verdict = votes_worst(&general, STATUS_NONE);
    if (verdict.status != STATUS_NONE)
        return verdict;
    /* Variables alone do not make a GPU served while every kernel is missing. */
    if (has_kernels ? general.serves_kernels : votes_serving(&general) > 0) {
        verdict.status = STATUS_PARTIAL;
    } else if (general.fatbins[STATUS_UNKNOWN]) {
        verdict.status = STATUS_UNKNOWN;
        verdict.reason = general.leading[STATUS_UNKNOWN].reason;
    } else if (embedded_fits) {
        verdict.status = STATUS_PARTIAL;
        verdict.reason = REASON_EMBEDDED_FITS;
    }
    return verdict;
}

const char *verdict_remark(struct arena *arena, struct verdict verdict) {
    static const char *const reasons[] = {
        [REASON_UNKNOWN_ENTRY] = "an entry is of a kind that this version does not know",
        [REASON_LINK_DECIDES] = "the device link decides",
        [REASON_EMBEDDED_FITS] = "only images that the library loads by itself fit",
        [REASON_EMBEDDED_ONLY] = "the library loads its images by itself, and none fits",
        [REASON_RESTRICTED_ONLY] = "there are only restricted kernels",
    };
    unsigned long long total = verdict.fatbins;
    if (verdict.status == STATUS_PARTIAL && verdict.reason != REASON_EMBEDDED_FITS)
        return text_format(arena, "no image in %llu of %llu fatbins",
                           (unsigned long long)verdict.missing, total);
    if (verdict.reason == REASON_OLD_DRIVER)
        return text_format(arena, "%s needs driver %d", image_name(verdict.image).text,
                           verdict.driver);
    if (verdict.status != STATUS_JIT)
        return reasons[verdict.reason];
    if (verdict.by_jit == verdict.fatbins)
        return text_format(arena, "needs driver %d", verdict.driver);
    return text_format(arena, "for %llu of %llu fatbins; needs driver %d",
                       (unsigned long long)verdict.by_jit, total, verdict.driver);
}
