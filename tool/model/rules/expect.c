#include "model/rules/expect.h"

#include "model/rules/wording.h"

enum { EXPECT_NAMES_SHOWN = 5 };

static void expect_report(struct arena *arena, const struct artifact *artifact,
                          const struct group *group, const struct image_set *missing,
                          const struct image_set *extra, struct findings *findings) {
    const char *subject = group_describe(arena, group, EXPECT_NAMES_SHOWN);
    bool one = group->count == 1;
    if (missing->count)
        finding_add(arena, findings, RULE_MISSING_IMAGE, SEVERITY_ERROR,
                    "%s %s %s, which the list promises; %s %s", subject, one ? "lacks" : "lack",
                    image_set_names(arena, missing, " "), one ? "it has" : "they have",
                    group->shape->images.count ? image_set_names(arena, &group->shape->images, " ")
                                               : "no known image")
            ->path = artifact->path;
    if (extra->count)
        finding_add(arena, findings, RULE_EXTRA_IMAGE, SEVERITY_WARNING,
                    "%s %s %s, which the list does not name", subject, one ? "has" : "have",
                    image_set_names(arena, extra, " "))
            ->path = artifact->path;
}

/* A device link's output has no PTX, so the list's PTX is looked for in its inputs. An input with
 * cubins beyond the list is from a library such as cudadevrt. The first pass skips those; the
 * second runs only if there were no others. */
static void expect_link_inputs(struct arena *arena, const struct artifact *artifact,
                               const struct image_set *expected, struct findings *findings) {
    const struct image_set nothing = {0}, wanted = image_set_without_kind(expected, IMAGE_CUBIN);
    bool has_own = false;
    for (int pass = 0; pass < 2 && !has_own; pass++) {
        for (size_t i = 0; i < artifact->groups.count; i++) {
            const struct group *group = &artifact->groups.items[i];
            if (group->role != ROLE_LINK_INPUT || group->content == CONTENT_EMPTY ||
                group->restricted)
                continue;
            struct image_set built = group_built_images(group);
            struct image_set extra = image_set_without(&built, expected);
            if (pass == 0 && image_set_has_kind(&extra, IMAGE_CUBIN))
                continue;
            has_own = true;
            struct image_set missing =
                image_set_without(group_counts(artifact, group) ? expected : &wanted, &built);
            extra = image_set_without_kind(&extra, IMAGE_CUBIN);
            expect_report(arena, artifact, group, &missing, pass ? &nothing : &extra, findings);
        }
    }
}

/* nvcc builds tile kernels from 8.0 on. */
static struct image_set tile_images_of(const struct image_set *list) {
    enum { FIRST_TILE_NUMBER = 80 };
    struct image_set images = {0};
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].number >= FIRST_TILE_NUMBER)
            image_set_add(&images, image_of_tile_code(list->items[i]));
    return images;
}

void artifact_expect(struct arena *arena, const struct artifact *artifact,
                     const struct image_set *expected, struct findings *findings) {
    /* In a device link's own object, the inputs are other files. */
    bool shows_inputs = artifact->is_object || artifact_has_role(artifact, ROLE_LINK_INPUT);
    for (size_t i = 0; i < artifact->groups.count; i++) {
        const struct group *group = &artifact->groups.items[i];
        if (!group_counts(artifact, group) || group->role == ROLE_LINK_INPUT ||
            group->role == ROLE_EMBEDDED)
            continue;
        struct image_set built = group_built_images(group);
        struct image_set wanted = group->shape->is_tile ? tile_images_of(expected) : *expected;
        struct image_set missing = image_set_without(&wanted, &built);
        struct image_set extra = image_set_without(&built, &wanted);
        if (group->role == ROLE_DEVICE_LINK && shows_inputs)
            missing = image_set_without_kind(&missing, IMAGE_PTX);
        expect_report(arena, artifact, group, &missing, &extra, findings);
    }
    expect_link_inputs(arena, artifact, expected, findings);
}

void artifacts_expect_somewhere(struct arena *arena, const struct artifacts *artifacts,
                                const struct image_set *expected, struct findings *findings) {
    struct image_set missing = *expected;
    for (size_t i = 0; i < artifacts->count; i++) {
        for (size_t j = 0; j < artifacts->items[i].groups.count; j++) {
            const struct group *group = &artifacts->items[i].groups.items[j];
            /* A device link keeps the PTX of its inputs, but their cubins are never loaded. */
            struct image_set present =
                group->role == ROLE_LINK_INPUT
                    ? image_set_without_kind(&group->shape->images, IMAGE_CUBIN)
                    : group_built_images(group);
            if (group->role != ROLE_EMBEDDED)
                missing = image_set_without(&missing, &present);
        }
    }
    if (missing.count)
        finding_add(arena, findings, RULE_MISSING_IMAGE, SEVERITY_ERROR,
                    "no fatbin has %s, which the list promises",
                    image_set_names(arena, &missing, " "))
            ->path = artifacts->count == 1 ? artifacts->items[0].path : NULL;
}

void flags_expect(struct arena *arena, const struct image_set *list, const struct image_set *flags,
                  struct findings *findings) {
    struct image_set extra = image_set_without(flags, list);
    if (extra.count)
        finding_add(arena, findings, RULE_EXTRA_IMAGE, SEVERITY_WARNING,
                    "the flags add %s, which the list does not name",
                    image_set_names(arena, &extra, " "));
}

void artifacts_restrict(struct arena *arena, struct artifacts *artifacts,
                        const struct restrictions *sets, struct findings *findings) {
    for (size_t i = 0; i < sets->count; i++) {
        bool found = false;
        for (size_t j = 0; j < artifacts->count; j++)
            found |= artifact_restrict(&artifacts->items[j], &sets->items[i].images);
        if (!found && !sets->items[i].optional)
            finding_add(arena, findings, RULE_MISSING_IMAGE, SEVERITY_ERROR,
                        "no fatbin has exactly %s, the images of the restricted kernels",
                        image_set_names(arena, &sets->items[i].images, " "));
    }
}
