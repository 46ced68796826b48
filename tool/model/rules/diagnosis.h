/* Which rules a list or a built file breaks. rules.c makes findings of that. */
#ifndef ARCHPOLICY_MODEL_RULES_DIAGNOSIS_H
#define ARCHPOLICY_MODEL_RULES_DIAGNOSIS_H

#include "model/hardware/drivers.h"
#include "model/list/list.h"
#include "model/verdict/device_link.h"
#include "model/verdict/verdict.h"

/* What is judged, in both forms. A list counts as an artifact of one fatbin. An artifact counts as
 * the list of all its images. */
struct subject {
    const struct list *list;
    const struct artifact *artifact;
    bool is_built; /* the images exist already, so no toolkit has to be able to build them */
};

struct diagnosis {
    struct rule_set errors, warnings; /* without the rules that do not apply */

    struct image_set unsupported; /* targets that the toolkit, or every toolkit, lacks */
    bool clash;                   /* no one toolkit has both of these: */
    struct image dropped, added;
    struct image_set conflicts; /* f cubins beside the plain cubin of their number */
    struct image tail;          /* the highest PTX, which later GPUs would use */
    /* Fatbins that have nothing for later GPUs, while others of the file have; or NULL. */
    const struct group *without_ptx;
    struct link_targets link; /* for link-mismatch */

    /* The GPUs that each rule is about. */
    struct fleet uncovered, gaps, newer, jit_only, partial, unknown, other_platform, retired;
    struct fleet refused; /* bad-ptx */

    /* For old-driver. */
    struct driver_need floor;     /* what the code needs on every GPU, if the driver is older */
    int floor_toolkit;            /* that built that code */
    struct fleet ahead_of_driver; /* GPUs that need a newer driver */
    struct fleet lost_jit;        /* GPUs whose PTX the driver cannot compile */
};

/* For a GPU that only some fatbins cover: whether it lacks the library's main code, which is an
 * error, and not just some special kernels. */
bool gpu_lacks_main_code(const struct artifact *artifact, struct verdict verdict, int capability,
                         int driver);

struct diagnosis diagnose_subject(const struct subject *subject, const struct criteria *criteria);
/* The same for a list alone, less the allowed rules: what a fix has to mend. */
struct diagnosis diagnose(const struct list *list, const struct criteria *criteria, bool built);

#endif
