/* The rules, applied to an artifact. */
#ifndef ARCHPOLICY_BINARY_AUDIT_H
#define ARCHPOLICY_BINARY_AUDIT_H

#include "binary/verdict.h"

/* Appends every finding about coverage that `criteria` do not allow, with the artifact's path.
 * The artifact itself says which toolkit built it, so criteria->toolkit is not used. */
void artifact_audit(struct arena *arena, const struct artifact *artifact,
                    const struct criteria *criteria, struct findings *findings);

/* "3 fatbins (a.cu, b.cu, ...)", with at most `most` names; SIZE_MAX gives all, and uncut. */
const char *group_describe(struct arena *arena, const struct group *group, size_t most);

#endif
