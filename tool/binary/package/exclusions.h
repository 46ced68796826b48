/* Matches the patterns of --exclude against paths within a folder or a package. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_EXCLUSIONS_H
#define ARCHPOLICY_BINARY_PACKAGE_EXCLUSIONS_H

#include "base/text.h"

/* Whether any pattern matches one or more whole parts of `path`. '*' matches anything. */
bool patterns_match(const struct strings *patterns, const char *path);

#endif
