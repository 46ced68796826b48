/* Hands sources to the model, which asks about their guards. */
#ifndef ARCHPOLICY_SOURCES_SOURCE_NEEDS_H
#define ARCHPOLICY_SOURCES_SOURCE_NEEDS_H

#include "model/rules/needs.h"
#include "sources/gather.h"

/* sources_gather, into `needs`. */
bool needs_gather_sources(struct arena *arena, const struct source_request *request,
                          struct needs *needs, struct error *error);

#endif
