/* Finds and checks the architecture lists of CI and build files. docs/lint-stages.md takes one list
 * through the folders of tool/lint. */
#ifndef ARCHPOLICY_LINT_LINT_H
#define ARCHPOLICY_LINT_LINT_H

#include "lint/report.h"
#include "settings/config.h"

struct lint_request {
    struct strings paths; /* files and folders; none means "." */
    const struct config *config;
    struct criteria criteria; /* the config's, with the options over it */
    bool fix;
};

/* Fails only if a path of the request cannot be read at all. */
bool lint_run(struct arena *arena, const struct lint_request *request, struct lint_report *report,
              struct error *error);

#endif
