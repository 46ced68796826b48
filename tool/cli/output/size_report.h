/* The report of size, as text and JSON. */
#ifndef ARCHPOLICY_CLI_OUTPUT_SIZE_REPORT_H
#define ARCHPOLICY_CLI_OUTPUT_SIZE_REPORT_H

#include "binary/judge/savings.h"
#include "cli/output/report.h"

enum size_key { BY_TARGET, BY_SOURCE, BY_KERNEL };

struct size_report {
    struct criteria criteria;
    enum size_key by;
    struct packages packages;
    struct weighing weighing;
    struct findings findings;
    uint64_t total;   /* the size of the inputs */
    bool lacks_total; /* one is a directory or a pipe */
    bool is_packed;   /* they are compressed packages */

    uint64_t budget; /* or 0 */
    bool fits;       /* and then: */
    struct image_set dropped;
    uint64_t predicted;
    const char *list;
};

/* "8.6 and 8.9 run sm_80; later GPUs get no code" */
const char *size_effects_in_words(struct arena *arena, const struct size_report *report,
                                  const struct image_set *dropped);

void size_print_text(struct arena *arena, const struct size_report *report);
void size_print_json(const struct invocation *invocation, const struct size_report *report);

#endif
