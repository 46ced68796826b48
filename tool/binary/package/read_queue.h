/* Reads a queue of files on several threads. A large archive is divided among them. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_READ_QUEUE_H
#define ARCHPOLICY_BINARY_PACKAGE_READ_QUEUE_H

#include "binary/package/member.h"
#include "binary/package/reader.h"

struct queued_file {
    const char *path;         /* on disk; NULL if `bytes` is used */
    struct region bytes;      /* if there is no path; a NULL source is standard input */
    struct listed_file *file; /* gets the contents */
    bool is_named;            /* on the command line */
};

struct queued_files {
    struct queued_file *items;
    size_t count, capacity;
};

/* The contents live in `arena`. What their artifacts point to lives in the scanner's arena. */
void read_queue_run(struct reader *reader, struct arena *arena, const struct queued_files *files);

#endif
