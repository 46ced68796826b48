/* The report of size, as text and JSON. */
#ifndef ARCHPOLICY_CLI_OUTPUT_SIZE_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_SIZE_REPORT_H

#include "binary/judge/savings_budget.h"
#include "cli/output/report.h"

enum size_key { BY_TARGET, BY_SOURCE, BY_KERNEL };

struct size_report {
    struct criteria criteria;
    enum size_key by;
    struct packages packages;
    struct size_analysis analysis;
    struct findings findings;
    struct budget budget;
    bool lacks_total; /* an input is a directory or a pipe */
};

void size_print_text(struct arena *arena, const struct size_report *report);
void size_print_json(const struct invocation *invocation, const struct size_report *report);

#endif
