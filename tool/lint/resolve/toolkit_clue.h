/* The ways in which a file says which toolkit it uses. */
#ifndef ARCHPOLICY_LINT_RESOLVE_TOOLKIT_CLUE_H
#define ARCHPOLICY_LINT_RESOLVE_TOOLKIT_CLUE_H

#include "document/traced.h"
#include "model/hardware/version_set.h"

struct toolkit_clue {
    version_set versions; /* VERSIONS_ALL if it states one whose version is unknown */
    struct origin origin; /* of the version */
    bool is_path;         /* the version is part of a folder's name */
};

/* Finds the next one from `at` on in a command line or a path; in an image's name if `is_image`. */
bool toolkit_clue_in_text(struct traced text, size_t *at, bool is_image,
                          struct toolkit_clue *found);
/* The version of `torch==2.9.1` or `pytorch/pytorch:2.9.1`, spelled like a toolkit's; or 0. */
int torch_version_in_text(struct span text);
/* Reads the value of a variable that is named like a toolkit's version. */
bool toolkit_clue_in_value(struct traced value, struct toolkit_clue *found);

#endif
