/* Compares artifacts with the list that they were built with: missing-image and extra-image. */
#ifndef ARCHPOLICY_MODEL_RULES_EXPECT_H
#define ARCHPOLICY_MODEL_RULES_EXPECT_H

#include "model/rules/finding.h"
#include "model/verdict/artifact.h"

/* The images of fatbins that are for some GPUs only, on purpose. */
struct restriction {
    struct image_set images;
    bool optional; /* no fatbin need have them: a linker may drop a static library's object */
};

struct restrictions {
    struct restriction *items;
    size_t count, capacity;
};

/* Every fatbin that the runtime loads or a device link takes in must have all of `expected`.
 * Empty, embedded and restricted ones are passed over. */
void artifact_expect(struct arena *arena, const struct artifact *artifact,
                     const struct image_set *expected, struct findings *findings);

/* Each of `expected` must be in some fatbin. Other libraries' fatbins may have been linked in. */
void artifacts_expect_somewhere(struct arena *arena, const struct artifacts *artifacts,
                                const struct image_set *expected, struct findings *findings);

/* The images that compiler flags add on top of a list are extra. */
void flags_expect(struct arena *arena, const struct image_set *list, const struct image_set *flags,
                  struct findings *findings);

/* Calls artifact_restrict on each artifact for each set. A set that none has is a missing-image,
 * unless it is optional. */
void artifacts_restrict(struct arena *arena, struct artifacts *artifacts,
                        const struct restrictions *sets, struct findings *findings);

#endif
