/* The ways in which a file says which toolkit it uses. */
#ifndef ARCHPOLICY_LINT_RESOLVE_STATED_H
#define ARCHPOLICY_LINT_RESOLVE_STATED_H

#include "lint/passage.h"
#include "lint/resolve/guard.h"

struct stated_toolkit {
    version_set versions; /* VERSIONS_ALL if it states one whose version is unknown */
    struct origin origin; /* of the version */
};

/* Finds the next one from `at` on in a command line or a path; in an image's name if `is_image`. */
bool stated_in_text(struct passage text, size_t *at, bool is_image, struct stated_toolkit *found);
/* Reads the value of a variable that is named like a toolkit's version. */
bool stated_by_value(struct passage value, struct stated_toolkit *found);

#endif
