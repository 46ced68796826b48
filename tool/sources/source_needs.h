/* Connects the sources to the model, which calls back to read their guards for a set of targets. */
#ifndef ARCHPOLICY_SOURCES_SOURCE_NEEDS_H
#define ARCHPOLICY_SOURCES_SOURCE_NEEDS_H

#include "model/rules/needs.h"
#include "sources/gather.h"

/* Runs sources_gather, and stores the result in `needs`. */
bool needs_gather_sources(struct arena *arena, const struct source_request *request,
                          struct needs *needs, struct error *error);

#endif
