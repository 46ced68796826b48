/* What an artifact has for a GPU. docs/inspect.md gives the reasoning. */
#ifndef ARCHPOLICY_MODEL_VERDICT_VERDICT_H
#define ARCHPOLICY_MODEL_VERDICT_VERDICT_H

#include "model/rules/criteria.h"
#include "model/verdict/generations.h"

struct verdict {
    enum status status;
    enum cause cause;
    struct image image; /* that most of the deciding fatbins use, or would with another driver */
    int driver;         /* the oldest that runs it on the GPU; 0 if that is unknown */
    int lost_jit;       /* the driver that some PTX needs, where the one asked about is older */
    uint64_t fatbins;   /* that count, and of those: */
    uint64_t missing, by_jit;
    uint64_t for_others; /* of the missing ones, those that look meant for other generations */
};

/* Whether a group takes part in its artifact's verdict. */
bool group_counts(const struct artifact *artifact, const struct group *group);
/* Whether any does: it has more than empty, embedded and restricted fatbins. */
bool artifact_has_general_code(const struct artifact *artifact);
/* The images of all that count, with the PTX of a device link's inputs. */
struct image_set artifact_images(const struct artifact *artifact);

/* `driver` is --driver, or 0. For ordinary fatbins, cubin or jit predicts that they load. */
struct verdict group_verdict(const struct artifact *artifact, const struct group *group,
                             int capability, int driver);
struct verdict artifact_verdict(const struct artifact *artifact, int capability, int driver);

/* Whether the GPU's driver would fail to compile that PTX of the shape. */
bool shape_refuses_ptx(const struct shape *shape, struct image ptx, int capability);
/* Whether code was built for the GPU and is of no use. That is never on purpose. */
bool cause_is_broken_build(enum cause cause);

/* Which of the group's images the GPU runs, as an index; SIZE_MAX for none. */
size_t group_image_for(const struct artifact *artifact, const struct group *group, int capability,
                       int driver);
/* The PTX that the driver would compile for the GPU; 0 if its size is not known. */
uint64_t artifact_ptx_bytes(const struct artifact *artifact, int capability, int driver);

/* Whether it is of loose images for one target, and those of another serve the GPU better. */
bool group_is_passed_over(const struct artifact *artifact, const struct group *group,
                          int capability, int driver);
/* Whether a group lacks the GPU of `mix`, and looks meant for other generations. */
bool group_is_for_others(const struct artifact *artifact, const struct group *group,
                         const struct mix *mix, int driver);
/* The status if such groups are indeed never used on the GPU. */
enum status verdict_in_practice(struct verdict verdict);

#endif
