/* The report of diff, as text, Markdown and JSON. */
#ifndef ARCHPOLICY_CLI_OUTPUT_DIFF_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_DIFF_REPORT_H

#include "binary/judge/comparison.h"
#include "cli/options/diff_side.h"
#include "cli/output/report.h"

struct difference {
    struct criteria criteria;
    bool with_kernels;
    struct side sides[SIDE_COUNT];
    struct packages packages[SIDE_COUNT];
    struct comparison comparison; /* its fleet is empty if a list is malformed */
    struct findings findings, notes;
};

void diff_print_text(struct arena *arena, const struct difference *difference);
void diff_print_markdown(struct arena *arena, const struct difference *difference);
void diff_print_json(const struct invocation *invocation, const struct difference *difference);

#endif
