/* What one group of like fatbins has for a GPU. `driver` is always --driver, or 0 for any. */
#ifndef ARCHPOLICY_MODEL_VERDICT_GROUP_VERDICT_H
#define ARCHPOLICY_MODEL_VERDICT_GROUP_VERDICT_H

#include "model/rules/finding.h"
#include "model/verdict/artifact.h"
#include "model/verdict/coverage.h"

struct verdict {
    enum status status;
    enum cause cause;
    struct image image; /* that most of the deciding fatbins use, or would with another driver */
    int driver;         /* the oldest that runs it on the GPU; 0 if that is unknown */
    int lost_jit;       /* if the given driver is too old for some PTX: the driver that it needs */

    /* Numbers of fatbins, in the verdict of a whole artifact. */
    uint64_t fatbins;    /* all that count */
    uint64_t missing;    /* those with no image for the GPU */
    uint64_t by_jit;     /* those whose PTX the driver must compile */
    uint64_t for_others; /* of the missing ones, those that look meant for other generations */
};

/* Whether the program is taken to load the group's fatbins on every GPU. */
bool group_is_loaded(const struct artifact *artifact, const struct group *group);
/* Whether a group takes part in its artifact's verdict: it is loaded, and not --restricted. */
bool group_counts(const struct artifact *artifact, const struct group *group);
/* Whether any group counts: it has more than empty, embedded and restricted fatbins. */
bool artifact_has_general_code(const struct artifact *artifact);
/* The images of all groups that count, and the PTX of a device link's inputs. */
struct image_set artifact_images(const struct artifact *artifact);

/* For ordinary fatbins, the status cubin or jit predicts that they load. */
struct verdict group_verdict(const struct artifact *artifact, const struct group *group,
                             int capability, int driver);
/* Which of the group's images the GPU runs, as an index; SIZE_MAX for none. */
size_t group_image_for(const struct artifact *artifact, const struct group *group, int capability,
                       int driver);
/* Whether the GPU would use other loose files instead: k.sm_90.cubin, and not k.sm_80.cubin. */
bool group_is_passed_over(const struct artifact *artifact, const struct group *group,
                          int capability, int driver);
/* Whether the GPU's driver would fail to compile that PTX of the shape. */
bool shape_refuses_ptx(const struct shape *shape, struct image ptx, int capability);

#endif
