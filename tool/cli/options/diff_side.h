/* One operand of diff: a list, an artifact or a saved report. */
#ifndef ARCHPOLICY_CLI_OPTIONS_DIFF_SIDE_H
#define ARCHPOLICY_CLI_OPTIONS_DIFF_SIDE_H

#include "binary/format/fatbin_search.h"
#include "cli/options/options.h"
#include "model/verdict/artifact.h"

struct side {
    const char *operand;
    const char *kind; /* "list", "artifact" or "report" */
    struct artifacts files;
    bool is_aarch64;
    bool is_detailed; /* a report that was saved with --details or --kernels */
};

/* An operand that names an existing file is that file. A malformed list adds its syntax error to
 * `findings`, and has no files. */
bool side_read(struct invocation *invocation, const char *operand, const struct criteria *criteria,
               struct scan_options options, struct side *side, struct findings *findings);

#endif
