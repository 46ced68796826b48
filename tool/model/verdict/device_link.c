#include "model/verdict/device_link.h"

#include "model/hardware/drivers.h"
#include "model/verdict/coverage.h"

/* A link for sm_90a is marked sm_90 by some toolkits, so only numbers are compared. */
static bool has_target_number(const struct image_set *images, int number) {
    for (size_t i = 0; i < images->count; i++)
        if (images->items[i].number == number)
            return true;
    return false;
}

bool link_targets_differ(const struct link_targets *targets) {
    bool lacks_some = false, has_other = false;
    for (size_t i = 0; i < targets->of_objects.count; i++)
        lacks_some |= !has_target_number(&targets->of_link, targets->of_objects.items[i].number);
    for (size_t i = 0; i < targets->of_link.count; i++)
        has_other |= !has_target_number(&targets->of_objects, targets->of_link.items[i].number);
    /* A program may link a few of a library's many targets on purpose. But a link that got no flag
     * at all has nvcc's default alone. */
    bool is_default = targets->of_link.count == 1 && target_is_a_default(targets->of_link.items[0]);
    return targets->of_link.count && lacks_some && (has_other || is_default);
}

void link_targets_add_object(struct link_targets *targets, const struct image_set *cubins) {
    struct image_set *shared = &targets->of_objects;
    if (!targets->has_objects)
        *shared = *cubins;
    targets->has_objects = true;
    for (size_t i = shared->count; i-- > 0;)
        if (!has_target_number(cubins, shared->items[i].number))
            image_set_remove(shared, shared->items[i]);
}

bool artifact_link_differs(const struct artifact *artifact, struct link_targets *targets) {
    if (!artifact_has_role(artifact, ROLE_DEVICE_LINK) || artifact->hides_links)
        return false;
    struct image_set whole_programs = {0};
    *targets = (struct link_targets){0};
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        struct image_set cubins = image_set_without_kind(&group->shape->images, IMAGE_PTX);
        cubins = image_set_without_kind(&cubins, IMAGE_LTO);
        if (group->role == ROLE_DEVICE_LINK) {
            image_set_add_all(&targets->of_link, &cubins);
        } else if (group->role == ROLE_ORDINARY) {
            image_set_add_all(&whole_programs, &cubins);
        } else if (group->role != ROLE_EMBEDDED && group->content != CONTENT_EMPTY) {
            link_targets_add_object(targets, &cubins);
        }
    }
    /* If the link has the targets of the program's other code, the objects are a library's. */
    return !image_set_equals(&whole_programs, &targets->of_link) && link_targets_differ(targets);
}

static bool link_takes(const struct shape *input, int capability) {
    struct image_set images = {0};
    for (size_t i = 0; i < input->images.count; i++) {
        struct image image = input->images.items[i];
        image_set_add(&images, image.kind == IMAGE_LTO ? image_as(image, IMAGE_PTX) : image);
    }
    return input->has_unknown || coverage_of(&images, capability, true).status != STATUS_NONE ||
           (input->toolkit >= ORIN_8X_TOOLKIT && coverage_has_only_other_8x(&images, capability));
}

static bool group_is_link_input(const struct group *group) {
    return (group->role == ROLE_LINK_INPUT || group->role == ROLE_RELOCATABLE) &&
           !group->is_planned;
}

/* Whether the linked cubin has code, though no input has an image for it. Then nvprune cut the
 * inputs down after the link, as in TensorFlow, and they do not show what was linked. */
static bool inputs_were_pruned(const struct artifact *artifact, const struct group *link,
                               struct image cubin) {
    enum { LARGEST_EMPTY_CUBIN = 4096 };
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *input = &artifact->groups.items[i];
        if (group_is_link_input(input) && input->content != CONTENT_EMPTY &&
            link_takes(input->shape, capability_of_number(cubin.number)))
            return false;
    }
    return tallies_find(&link->tallies, cubin).bytes / link->count > LARGEST_EMPTY_CUBIN;
}

bool group_may_be_link(const struct artifact *artifact, const struct group *group) {
    return group->content != CONTENT_EMPTY &&
           (group->role == ROLE_DEVICE_LINK ||
            (artifact->hides_links && group->role == ROLE_ORDINARY && !group->shape->ptx_isa));
}

bool link_dropped_group(const struct artifact *artifact, const struct group *group,
                        int capability) {
    bool is_dropped = false;
    if (!group_is_link_input(group) || group->content < CONTENT_UNREAD || group->restricted)
        return false;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *link = &artifact->groups.items[i];
        if (!group_may_be_link(artifact, link))
            continue;
        struct coverage linked = coverage_of(&link->shape->images, capability, false);
        if (linked.status != STATUS_CUBIN)
            continue;
        if (link_takes(group->shape, capability_of_number(linked.image.number)))
            return false;
        is_dropped |= !inputs_were_pruned(artifact, link, linked.image);
    }
    return is_dropped;
}
