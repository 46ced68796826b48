/* The report of inspect, as text, Markdown and JSON. */
#ifndef ARCHPOLICY_CLI_OUTPUT_INSPECT_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_INSPECT_REPORT_H

#include "binary/format/fatbin_search.h"
#include "binary/judge/package_verdict.h"
#include "cli/output/kernel_search.h"
#include "cli/output/report.h"

struct inspection {
    struct criteria criteria;
    struct strings inputs;  /* the operands, and then the files of --commands */
    struct artifacts files; /* as they were found */
    struct packages packages;
    struct artifacts judged; /* of all the packages */
    struct strings codeless; /* the inputs without device code */
    struct kernel_matches matches;
    struct findings findings;
    struct scan_options options;
    uint64_t decompressed; /* images */

    bool is_own_build; /* the reader knows its list */
};

void inspection_print_text(struct arena *arena, const struct inspection *inspection);
void inspection_print_markdown(struct arena *arena, const struct inspection *inspection);
void inspection_print_json(const struct invocation *invocation,
                           const struct inspection *inspection);

#endif
