/* A step's script, and the shell that runs it. */
#ifndef ARCHPOLICY_LINT_READ_SERVICES_SCRIPTS_H
#define ARCHPOLICY_LINT_READ_SERVICES_SCRIPTS_H

#include "lint/read/services/pipeline.h"

void pipeline_script(struct pipeline *pipeline, struct field field);

#endif
