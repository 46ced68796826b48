/* From paths to artifacts: files, directories and, in the full build, packages and images. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_READER_H
#define ARCHPOLICY_BINARY_PACKAGE_READER_H

#include "binary/package/code_store.h"
#include "model/rules/finding.h"

/* Starts as {.scanner.arena = arena}, with any options; end it with reader_close. */
struct reader {
    /* Each task gets its own scanner with these options. Their loader.images are summed here. */
    struct scanner scanner;
    struct strings excluded; /* patterns for the members to leave out */
    size_t jobs;             /* threads, at most THREAD_LIMIT; 0 for one to a processor */
    bool has_platform;       /* to choose among the images of an index */
    enum platform platform;
    struct code_store *store; /* if set, artifacts keep their fatbins, and one thread reads */
    struct view input_head;   /* what the caller has already taken from standard input */
    /* Called now and then while a package is read, on any thread but one at a time; or NULL.
     * `total` is UINT64_MAX if it is unknown. */
    void (*progress)(void *context, const char *path, uint64_t done, uint64_t total);
    void *progress_context;

    struct findings unread; /* an unread-file finding for each thing that it could not read */
};

/* Appends what each path holds, where "-" is standard input. A file that is named itself is
 * appended if it can be read; one within a package or a directory only if it has device code too.
 * `ends` gets, for each path, the number of artifacts up to and including its own. */
void reader_read(struct reader *reader, const struct strings *paths, struct artifacts *artifacts,
                 size_t *ends);
/* The same for a region in place of a path. Fails with the first error that it adds to `unread`. */
bool reader_read_region(struct reader *reader, const char *path, struct region bytes,
                        struct artifacts *artifacts, struct error *error);
void reader_close(struct reader *reader);

#endif
