/* Which rules a list or a built file breaks, before any words are put to it. */
#ifndef ARCHPOLICY_MODEL_RULES_DIAGNOSIS_H
#define ARCHPOLICY_MODEL_RULES_DIAGNOSIS_H

#include "model/hardware/drivers.h"
#include "model/list/list.h"
#include "model/verdict/device_link.h"
#include "model/verdict/verdict.h"

/* What is judged. A list is an artifact of one fatbin, and an artifact the list of all its images.
 */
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
    struct image_set conflicts;   /* f cubins beside the plain cubin of their number */
    struct image tail;            /* the highest PTX */
    const struct group *stranded; /* fatbins with nothing for later GPUs, beside some that have */
    struct link_targets link;
    struct fleet uncovered, gaps, newer, jit_only, partial, unknown, other_platform, refused;

    struct driver_need floor; /* that the driver misses on every GPU, if any */
    int floor_toolkit;
    struct fleet ahead_of_driver, retired, lost_jit;
};

/* Whether a partly covered GPU lacks the code that the library's own list was to give it. */
bool gpu_is_stranded(const struct artifact *artifact, struct verdict verdict, int capability,
                     int driver);

struct diagnosis diagnose_subject(const struct subject *subject, const struct criteria *criteria);
/* The same for a list alone, less the allowed rules: what a fix has to mend. */
struct diagnosis diagnose(const struct list *list, const struct criteria *criteria, bool built);

#endif
