/* The table with a row for each package, the worst first. */
#ifndef ARCHPOLICY_CLI_OUTPUT_PACKAGE_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_PACKAGE_REPORT_H

#include "binary/judge/package_verdict.h"
#include "cli/output/report.h"

/* With more than this, the rows of packages that are fine are left out. */
enum { MANY_PACKAGES = 8 };

void packages_print_text(struct arena *arena, const struct packages *packages,
                         const struct criteria *criteria);
void packages_print_markdown(struct arena *arena, const struct packages *packages,
                             const struct criteria *criteria);
/* Writes the key "packages". */
void packages_json(struct emitter *json, const struct packages *packages,
                   const struct criteria *criteria);

#endif
