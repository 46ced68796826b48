/* The settings that get a configure past a refusal. Each is tried before it is offered. */
#ifndef ARCHPOLICY_CONFIGURE_REMEDY_H
#define ARCHPOLICY_CONFIGURE_REMEDY_H

#include "configure/reply.h"

/* Whether it is an error, or under STRICT a warning. */
bool finding_refuses(const struct criteria *criteria, const struct finding *finding);

/* A sentence for each remedy. `allowed` is the ARCHPOLICY_ALLOW that is set already. */
const char *remedies_for(struct arena *arena, const struct judged *judged, const char *allowed);

#endif
