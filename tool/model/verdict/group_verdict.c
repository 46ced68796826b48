#include "model/verdict/group_verdict.h"

#include "model/hardware/drivers.h"
#include "model/verdict/device_link.h"

/* A library picks among the images that it loads by itself, so a GPU usually needs only some of
 * them. But a fatbin for this many major versions is meant for every GPU. */
enum { MANY_GENERATIONS = 3 };

bool group_is_loaded(const struct artifact *artifact, const struct group *group) {
    if (group->content == CONTENT_EMPTY)
        return false;
    if (group->role == ROLE_EMBEDDED)
        return image_set_generations(&group->shape->images) >= MANY_GENERATIONS;
    if (group->role != ROLE_LINK_INPUT)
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

struct image_set artifact_images(const struct artifact *artifact) {
    struct image_set images = {0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        bool counts = group_counts(artifact, group);
        if (!counts && (group->role != ROLE_LINK_INPUT || group->content == CONTENT_EMPTY))
            continue;
        struct image_set built = group_built_images(group);
        for (size_t j = 0; j < built.count; j++)
            if (counts || built.items[j].kind == IMAGE_PTX)
                image_set_add(&images, built.items[j]);
    }
    return images;
}

static struct verdict verdict_of_image(const struct shape *shape, struct coverage coverage,
                                       int capability, int driver) {
    struct driver_need need = driver_need_to_run(shape, coverage.image, capability, driver);
    bool is_known = shape->toolkit || shape->ptx_isa || !image_runs_on(coverage.image, capability);
    struct verdict verdict = {.status = need.unmet ? STATUS_NONE : coverage.status,
                              .cause = need.unmet,
                              .image = coverage.image,
                              .driver = is_known || need.unmet ? need.oldest : 0};
    if (need.unmet == CAUSE_PTX_DRIVER)
        verdict.lost_jit = driver_need_to_run(shape, coverage.image, CAPABILITY_FUTURE, 0).oldest;
    return verdict;
}

/* Whether Orin runs another 8.x cubin depends on JetPack, which the driver or the toolkit shows. */
static struct verdict verdict_for_orin(const struct shape *shape, const struct image_set *images,
                                       int driver, struct verdict otherwise) {
    if (driver ? driver >= ORIN_8X_DRIVER : shape->toolkit >= ORIN_8X_TOOLKIT)
        return verdict_of_image(shape, coverage_of(images, 86, false), CAPABILITY_ORIN, driver);
    if (otherwise.status == STATUS_NONE && !otherwise.cause)
        otherwise.cause = driver || shape->toolkit ? CAUSE_JETPACK : CAUSE_JETPACK_UNKNOWN;
    return otherwise;
}

bool shape_refuses_ptx(const struct shape *shape, struct image ptx, int capability) {
    enum { FIRST_WITHOUT_DEVICE_SYNC = 90 };
    return image_set_has(&shape->faults.refused, ptx) ||
           (capability >= FIRST_WITHOUT_DEVICE_SYNC &&
            image_set_has(&shape->faults.synchronizing, ptx));
}

static struct verdict verdict_of_images(const struct shape *shape, const struct image_set *images,
                                        int capability, int driver) {
    struct coverage coverage = coverage_of(images, capability, true);
    struct verdict verdict = {.status = STATUS_NONE};
    if (coverage.status != STATUS_NONE)
        verdict = verdict_of_image(shape, coverage, capability, driver);
    if (capability == CAPABILITY_ORIN && coverage_has_only_other_8x(images, capability))
        verdict = verdict_for_orin(shape, images, driver, verdict);
    /* nvlink and nvJitLink choose by the header, fail on the text, and try no other image. */
    if (verdict.status == STATUS_JIT && shape->false_label.number > verdict.image.number &&
        image_runs_on(shape->false_label, capability))
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_MISLABELLED};
    if (verdict.status == STATUS_JIT && shape_refuses_ptx(shape, verdict.image, capability))
        return (struct verdict){
            .status = STATUS_NONE, .cause = CAUSE_BAD_PTX, .image = verdict.image};
    if (verdict.status == STATUS_NONE && shape->is_unresolved)
        return (struct verdict){.status = STATUS_UNKNOWN, .cause = CAUSE_UNRESOLVED};
    if (verdict.status == STATUS_NONE && shape->has_unknown)
        return (struct verdict){.status = STATUS_UNKNOWN, .cause = CAUSE_UNKNOWN_ENTRY};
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
        if ((group->role != ROLE_LINK_INPUT && group->role != ROLE_RELOCATABLE) ||
            group->content == CONTENT_EMPTY)
            continue;
        struct image_set ptx = images_of_kind(&group->shape->images, IMAGE_PTX, IMAGE_PTX);
        struct verdict verdict = verdict_of_images(group->shape, &ptx, capability, driver);
        if (verdict.status == STATUS_JIT)
            result = verdict.driver >= result.driver ? verdict : result;
        else if (!verdict.cause &&
                 shape_has_usable(group->shape, IMAGE_CUBIN, IMAGE_CUBIN, capability))
            has_cubin_instead = true;
        else
            return verdict;
    }
    if (result.status == STATUS_JIT && has_cubin_instead)
        return (struct verdict){.status = STATUS_UNKNOWN, .cause = CAUSE_LINK_DECIDES};
    return result;
}

struct verdict group_verdict(const struct artifact *artifact, const struct group *group,
                             int capability, int driver) {
    const struct verdict undecided = {.status = STATUS_UNKNOWN, .cause = CAUSE_LINK_DECIDES};
    const struct shape *shape = group->shape;
    if (link_dropped_group(artifact, group, capability))
        return (struct verdict){.status = STATUS_NONE, .cause = CAUSE_DROPPED};
    if (group->role == ROLE_LINK_INPUT)
        return verdict_of_relink(artifact, capability, driver);
    struct verdict verdict = verdict_of_images(shape, &shape->images, capability, driver);
    if (verdict.status == STATUS_CUBIN)
        return verdict;
    /* LTO IR is compiled at the link, as a rule for its own target, but for any later one too. */
    if (image_set_has_kind(&shape->images, IMAGE_LTO) &&
        shape_has_usable(shape, IMAGE_LTO, verdict.status == STATUS_JIT ? IMAGE_CUBIN : IMAGE_PTX,
                         capability))
        return undecided;
    if (verdict.status != STATUS_NONE || verdict.cause || shape->ptx_isa)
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

/* A program picks among loose files of one target each. */
static bool group_is_alternative(const struct artifact *artifact, const struct group *group) {
    const struct image_set *images = &group->shape->images;
    return artifact->is_loose && group->role == ROLE_ORDINARY && group_counts(artifact, group) &&
           images->count && images->items[0].number == images->items[images->count - 1].number;
}

bool group_is_passed_over(const struct artifact *artifact, const struct group *group,
                          int capability, int driver) {
    if (!group_is_alternative(artifact, group))
        return false;
    enum status own = group_verdict(artifact, group, capability, driver).status;
    for (size_t i = 0; i < artifact->groups.count && own < STATUS_CUBIN; i++) {
        const struct group *other = &artifact->groups.items[i];
        if (!group_is_alternative(artifact, other) ||
            (other->content < CONTENT_UNREAD && group->content >= CONTENT_UNREAD))
            continue;
        enum status status = group_verdict(artifact, other, capability, driver).status;
        if (status > own && status != STATUS_UNKNOWN)
            return true;
    }
    return false;
}

static bool has_linked_cubin(const struct artifact *artifact, int capability) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (group->role != ROLE_LINK_INPUT && group->role != ROLE_EMBEDDED &&
            group->content != CONTENT_EMPTY &&
            (group->role == ROLE_DEVICE_LINK || artifact->hides_links) &&
            coverage_of(&group->shape->images, capability, false).status == STATUS_CUBIN)
            return true;
    }
    return false;
}

size_t group_image_for(const struct artifact *artifact, const struct group *group, int capability,
                       int driver) {
    const struct image_set *images = &group->shape->images;
    struct verdict verdict = group_verdict(artifact, group, capability, driver);
    if (verdict.status != STATUS_CUBIN && verdict.status != STATUS_JIT)
        return SIZE_MAX;
    /* The inputs of a device link run only where the driver links them again, from their PTX. */
    if (group->role == ROLE_LINK_INPUT) {
        struct image_set ptx = image_set_without_kind(images, IMAGE_CUBIN);
        if (has_linked_cubin(artifact, capability))
            return SIZE_MAX;
        verdict.image = coverage_of(&ptx, capability, true).image;
    }
    return image_set_find(images, verdict.image);
}
