/* What an artifact has for a GPU. docs/inspect.md gives the reasoning. */
#ifndef ARCHPOLICY_BINARY_VERDICT_H
#define ARCHPOLICY_BINARY_VERDICT_H

#include "binary/artifact.h"
#include "model/criteria.h"

/* Why a status is what it is, where the images alone do not say. */
enum reason {
    REASON_NONE,
    REASON_OLD_DRIVER,      /* an image would serve, with a newer driver */
    REASON_UNKNOWN_ENTRY,   /* an entry of an unknown kind might serve */
    REASON_LINK_DECIDES,    /* LTO IR, or a device link that cannot be traced */
    REASON_EMBEDDED_FITS,   /* an image that the library loads by itself fits */
    REASON_EMBEDDED_ONLY,   /* there are only such images, and none fits */
    REASON_RESTRICTED_ONLY, /* there are only restricted fatbins, and none fits */
};

struct verdict {
    enum status status;
    enum reason reason;
    struct image image; /* for cubin and jit: the one that most of the deciding fatbins use */
    int driver;         /* the oldest that compiles the PTX which the GPU depends on, or 0 */
    uint64_t fatbins;   /* that count, and of those: */
    uint64_t missing, by_jit;
};

/* Whether a group takes part in its artifact's verdict. */
bool group_counts(const struct artifact *artifact, const struct group *group);
/* Whether any does: it has more than empty, embedded and restricted fatbins. */
bool artifact_has_general_code(const struct artifact *artifact);

/* `driver` is --driver, or 0. For ordinary fatbins, cubin or jit predicts that they load. */
struct verdict group_verdict(const struct artifact *artifact, const struct group *group,
                             int capability, int driver);
struct verdict artifact_verdict(const struct artifact *artifact, int capability, int driver);

/* The verdict in a few words beside its status, or NULL. */
const char *verdict_remark(struct arena *arena, struct verdict verdict);

#endif
