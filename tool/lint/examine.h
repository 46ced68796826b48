/* One file through the three stages: read, resolve, judge. Does no I/O. */
#ifndef ARCHPOLICY_LINT_EXAMINE_H
#define ARCHPOLICY_LINT_EXAMINE_H

#include "lint/format.h"
#include "lint/judge.h"
#include "lint/source.h"

struct exam {
    enum file_format format;
    enum standing standing;
    struct criteria criteria;
    struct callers callers;
};

/* A list that the file has. */
struct list_entry {
    uint32_t offset;
    const struct sighting *sighting;
    const char *text;
    struct image *images;
    size_t image_count;
    bool is_whole;
};

struct examination {
    struct program program;
    struct resolution resolution;
    struct rulings rulings; /* in the file's order, with their lines and columns */
    struct {
        struct list_entry *items;
        size_t count, capacity;
    } lists;
    struct notes notes;      /* what a person should know: a limit, a file that does not parse */
    struct notes unresolved; /* where a list is used whose value the file does not tell */
};

void examine(struct arena *arena, const struct exam *exam, struct source *source,
             struct examination *result);

#endif
