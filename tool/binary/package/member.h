/* Reads one file, on disk or in a package, into a struct file_contents. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_MEMBER_H
#define ARCHPOLICY_BINARY_PACKAGE_MEMBER_H

#include "binary/package/code_store.h"
#include "binary/package/listing.h"

/* One thread's state for one task. None of it outlasts the task, so that a result does not depend
 * on what the thread read before. */
struct member_reading {
    struct scanner scanner; /* its arena keeps the artifacts */
    struct arena *arena;    /* for listings and their contents */
    const struct strings *excluded;
    struct code_store *store; /* or NULL */
    const char *path;         /* of the file on disk that is being read, or NULL */
    uint64_t allowance;       /* bytes that may still be unpacked; stops a zip bomb */
    bool is_open_ended; /* the input's size is unknown, and the allowance grows as it is read */
    uint64_t kept;      /* about how much memory the listings take */
    /* For progress: called for each block of a package's member, with the bytes to count. */
    void (*advance)(struct member_reading *reading, const char *name, uint64_t bytes);
    void *context;
};

/* Where a file is. */
struct member_place {
    const char *name; /* within its folder or archive; compression around it is part of it */
    int nesting;      /* the layers of archives and compression around it */
    bool is_named;    /* on the command line, and so reported even without device code */
    bool is_excluded; /* read only in case a link leads to it */
    bool is_digested; /* its digest is being computed as it is read */
};

/* Reads the file into `contents`, which also records any failure. A stream is read to its end,
 * since a package's checksum comes last. Standard input is not read further once it has failed. */
void member_read(struct member_reading *reading, struct member_place place, struct region bytes,
                 struct file_contents *contents);
/* The same for a file of the archive at `archive`. */
void member_read_listed(struct member_reading *reading, struct member_place archive,
                        struct listed_file *file, struct region bytes);

/* Appends a copy of `file`; NULL past a limit. */
struct listed_file *member_list(struct member_reading *reading, struct listing *listing,
                                const struct listed_file *file, struct error *error);

/* How many bytes may be unpacked from a package of `size` bytes. */
uint64_t member_allowance(uint64_t size);
/* Fails if `size` more bytes would exceed the allowance. */
bool member_has_room(const struct member_reading *reading, uint64_t size, struct error *error);

#endif
