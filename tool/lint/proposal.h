/* Proposes a declaration from the lists that lint has found. */
#ifndef ARCHPOLICY_LINT_PROPOSAL_H
#define ARCHPOLICY_LINT_PROPOSAL_H

#include "lint/report.h"

struct proposal {
    const char *text; /* of the file */
    size_t lists;     /* that it was made from */
    bool is_torch;    /* most of them are for PyTorch */
    /* "build.sh:3: no code for T4 (7.5)", for each list that lacks a GPU which others have. */
    struct strings gaps;
};

struct proposal proposal_make(struct arena *arena, const struct lint_report *report);

#endif
