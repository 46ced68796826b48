/* Finds and checks the architecture lists of CI and build files.
 *
 *   read/      one reader for each format turns a file into a program (program.h)
 *   resolve/   runs the programs, and tells which lists meet which toolkits
 *   judge/     applies the rules
 *
 * analysis.h puts the three together. docs/lint-stages.md takes one list through them. */
#ifndef ARCHPOLICY_LINT_LINT_H
#define ARCHPOLICY_LINT_LINT_H

#include "settings/config.h"
#include "lint/report.h"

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
