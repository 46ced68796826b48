/* What a whole artifact has for a GPU, from the verdicts of its groups. */
#ifndef ARCHPOLICY_MODEL_VERDICT_VERDICT_H
#define ARCHPOLICY_MODEL_VERDICT_VERDICT_H

#include "model/rules/criteria.h"
#include "model/verdict/generations.h"

/* The worst verdict of the groups that count; partial if only some have an image for the GPU.
 * `driver` is --driver, or 0. */
struct verdict artifact_verdict(const struct artifact *artifact, int capability, int driver);
/* The bytes of PTX that the driver would compile for the GPU; 0 if that is not known. */
uint64_t artifact_ptx_bytes(const struct artifact *artifact, int capability, int driver);

/* The status without the fatbins that look meant for other generations. */
enum status verdict_in_practice(struct verdict verdict);
/* Whether code was built for the GPU but cannot run on it. That is never on purpose. */
bool cause_is_broken_build(enum cause cause);

#endif
