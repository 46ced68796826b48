/* Judges the selected sightings under the settings, and gathers the findings and the lists. */
#ifndef ARCHPOLICY_LINT_JUDGE_COLLECT_H
#define ARCHPOLICY_LINT_JUDGE_COLLECT_H

#include "lint/judge/judge.h"
#include "lint/judge/select.h"

/* A list that a file has, with one toolkit. */
struct list_entry {
    uint32_t offset;
    const struct sighting *sighting; /* NULL for a list that the readers missed */
    const char *text;
    struct image *images;
    size_t image_count;
    version_set versions;
    bool is_whole;
    bool is_piece;   /* a literal inside other lists, and checked as far as they are */
    bool wants_note; /* it may well be built, and was not checked against its toolkit */
    struct omissions omissions;
    uint64_t order; /* in the report */
};

struct collection {
    struct placed_findings findings; /* graded, and in the order of the files */
    struct {
        struct list_entry *items;
        size_t count, capacity;
    } lists;
    struct placed_findings remarks; /* on what was not read, or not known */
};

void collect(struct units *units, const struct resolution *resolution,
             const struct criteria *criteria, struct collection *result);

#endif
