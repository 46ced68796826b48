#include "model/verdict/artifact.h"

#include "base/view.h"

#include <string.h>

struct shape shape_of_list(const struct image_set *images, const struct toolkit *toolkit) {
    return (struct shape){.images = *images, .toolkit = toolkit ? toolkit->version : 0};
}

bool shape_equals(const struct shape *a, const struct shape *b) {
    return a->ptx_isa == b->ptx_isa && a->toolkit == b->toolkit &&
           image_set_equals(&a->zstd, &b->zstd) && a->has_unknown == b->has_unknown &&
           a->is_tile == b->is_tile && !image_compare(a->false_label, b->false_label) &&
           a->trusts_headers == b->trusts_headers && a->is_unresolved == b->is_unresolved &&
           image_set_equals(&a->images, &b->images) &&
           a->faults.instruction == b->faults.instruction &&
           image_set_equals(&a->faults.refused, &b->faults.refused) &&
           image_set_equals(&a->faults.synchronizing, &b->faults.synchronizing);
}

const struct artifact *artifact_of_shape(struct listed_artifact *room, const struct shape *shape) {
    room->group = (struct group){.shape = shape, .content = CONTENT_KERNELS, .count = 1};
    room->artifact = (struct artifact){.groups = {&room->group, 1, 1}};
    return &room->artifact;
}

const char *role_name(enum role role) {
    static const char *const names[ROLE_COUNT] = {"ordinary", "device-link", "relocatable",
                                                  "leftover", "embedded"};
    return names[role];
}

const char *content_name(enum content content) {
    static const char *const names[] = {"empty", "data", "unread", "kernels"};
    return names[content];
}

void tallies_add(struct arena *arena, struct tallies *tallies, struct tally tally) {
    size_t at = 0;
    while (at < tallies->count && image_compare(tallies->items[at].image, tally.image) < 0)
        at++;
    if (at < tallies->count && image_compare(tallies->items[at].image, tally.image) == 0) {
        tallies->items[at].count += tally.count;
        tallies->items[at].bytes += tally.bytes;
        tallies->items[at].packed_bytes += tally.packed_bytes;
        tallies->items[at].unpacked_bytes =
            offset_add(tallies->items[at].unpacked_bytes, tally.unpacked_bytes);
        return;
    }
    *PUSH(arena, tallies) = tally;
    memmove(&tallies->items[at + 1], &tallies->items[at], (tallies->count - 1 - at) * sizeof tally);
    tallies->items[at] = tally;
}

void tallies_merge(struct arena *arena, struct tallies *tallies, const struct tallies *more) {
    for (size_t i = 0; i < more->count; i++)
        tallies_add(arena, tallies, more->items[i]);
}

uint64_t tallies_bytes(const struct tallies *tallies) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < tallies->count; i++)
        bytes += tallies->items[i].bytes;
    return bytes;
}

struct tally tallies_find(const struct tallies *tallies, struct image image) {
    for (size_t i = 0; i < tallies->count; i++)
        if (!image_compare(tallies->items[i].image, image))
            return tallies->items[i];
    return (struct tally){0};
}

static struct group *find_group(const struct artifact *artifact, const struct shape *shape,
                                enum role role, enum content content) {
    for (size_t i = 0; i < artifact->groups.count; i++) {
        struct group *group = &artifact->groups.items[i];
        if (group->role == role && (group->shape == shape || shape_equals(group->shape, shape)) &&
            (group->content == content ||
             (group->content >= CONTENT_UNREAD && content >= CONTENT_UNREAD)))
            return group;
    }
    return NULL;
}

void artifact_add_group(struct arena *arena, struct artifact *artifact, const struct group *group) {
    struct group *merged = find_group(artifact, group->shape, group->role, group->content);
    if (!merged) {
        merged = PUSH(arena, &artifact->groups);
        *merged = (struct group){.shape = group->shape, .role = group->role};
    }
    if (group->content > merged->content)
        merged->content = group->content;
    merged->restricted = group->restricted;
    merged->is_planned = group->is_planned;
    merged->count += group->count;
    for (size_t i = 0; i < group->names.count; i++)
        *PUSH(arena, &merged->names) = span_copy(arena, span_of(group->names.items[i]));
    for (size_t i = 0; i < group->kernels.count; i++)
        *PUSH(arena, &merged->kernels) = group->kernels.items[i];
    for (size_t i = 0; i < group->sizes.count; i++)
        *PUSH(arena, &merged->sizes) = group->sizes.items[i];
    merged->with_unread_images += group->with_unread_images;
    tallies_merge(arena, &merged->tallies, &group->tallies);
}

const struct group *artifact_group_of(const struct artifact *artifact,
                                      const struct fatbin *fatbin) {
    return find_group(artifact, fatbin->shape, fatbin->role, fatbin->content);
}

void artifacts_append(struct arena *arena, struct artifacts *all, const struct artifacts *more) {
    for (size_t i = 0; i < more->count; i++)
        *PUSH(arena, all) = more->items[i];
}

bool artifacts_are_twins(const struct artifact *a, const struct artifact *b) {
    if (a->groups.count != 1 || b->groups.count != 1 || a->is_x86_64 != b->is_x86_64 ||
        a->is_object != b->is_object || a->is_loose != b->is_loose ||
        a->hides_links != b->hides_links || a->lacks_link || b->lacks_link)
        return false;
    const struct group *one = a->groups.items, *other = b->groups.items;
    if (one->shape->faults.refused.count || one->shape->faults.synchronizing.count)
        return false; /* the finding names their sources */
    return one->role == other->role && one->content == other->content &&
           one->restricted == other->restricted && one->count == other->count &&
           (one->shape == other->shape || shape_equals(one->shape, other->shape));
}

bool artifact_has_code(const struct artifact *artifact) {
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].content != CONTENT_EMPTY)
            return true;
    return false;
}

bool artifact_trusts_headers(const struct artifact *artifact) {
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].shape->trusts_headers &&
            artifact->groups.items[i].content != CONTENT_EMPTY)
            return true;
    return false;
}

int artifact_toolkit(const struct artifact *artifact) {
    int toolkit = 0;
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].shape->toolkit > toolkit)
            toolkit = artifact->groups.items[i].shape->toolkit;
    return toolkit;
}

bool artifact_has_role(const struct artifact *artifact, enum role role) {
    for (size_t i = 0; i < artifact->groups.count; i++)
        if (artifact->groups.items[i].role == role)
            return true;
    return false;
}

struct image_set group_built_images(const struct group *group) {
    struct image_set built = {0};
    for (size_t i = 0; i < group->shape->images.count; i++) {
        struct image image = group->shape->images.items[i];
        image_set_add(&built, image.kind == IMAGE_LTO ? image_as(image, IMAGE_CUBIN) : image);
    }
    return built;
}

bool artifact_restrict(struct artifact *artifact, const struct image_set *images) {
    bool found = false;
    for (size_t i = 0; i < artifact->groups.count; i++) {
        struct group *group = &artifact->groups.items[i];
        struct image_set built = group_built_images(group);
        if (image_set_equals(&built, images))
            found = group->restricted = true;
    }
    return found;
}
