/* Wildcards, as shells and .gitignore files have them. */
#ifndef ARCHPOLICY_LINT_FILES_GLOB_H
#define ARCHPOLICY_LINT_FILES_GLOB_H

#include "base/text.h"

/* `*`, `?`, `[a-z]` and `\`. Takes time in the product of the two lengths at worst. */
bool glob_matches(struct span pattern, struct span text);

/* A .gitignore pattern, without `!`, against a path relative to the pattern's folder. A pattern
 * that matches a folder matches everything in it. */
bool glob_matches_path(struct span pattern, struct span path, bool is_folder);

#endif
