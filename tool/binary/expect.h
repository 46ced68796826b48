/* Holds artifacts to the list that they were built with: missing-image and extra-image. */
#ifndef ARCHPOLICY_BINARY_EXPECT_H
#define ARCHPOLICY_BINARY_EXPECT_H

#include "binary/artifact.h"
#include "model/finding.h"

/* Every fatbin that the runtime loads or a device link takes in must have all of `expected`.
 * Empty, embedded and restricted ones are passed over. */
void artifact_expect(struct arena *arena, const struct artifact *artifact,
                     const struct image_set *expected, struct findings *findings);

/* Calls artifact_restrict on each artifact for each set. A set that none has is a missing-image. */
void artifacts_restrict(struct arena *arena, struct artifacts *artifacts,
                        const struct image_sets *sets, struct findings *findings);

#endif
