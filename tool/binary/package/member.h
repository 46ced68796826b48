/* From the bytes of one file, on disk or in a package, to what it holds. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_MEMBER_H
#define ARCHPOLICY_BINARY_PACKAGE_MEMBER_H

#include "binary/package/code_store.h"
#include "binary/package/listing.h"

/* One thread's state for one piece of work. None of it outlasts the piece, so that a result does
 * not depend on which thread read what before. */
struct member_reading {
    struct scanner scanner; /* its arena keeps the artifacts */
    struct arena *arena;    /* for listings and holdings */
    const struct strings *excluded;
    struct code_store *store; /* or NULL */
    const char *path;         /* of the file on disk that is being read, or NULL */
    uint64_t allowance;       /* the bytes that may yet come out of packages */
    bool is_open_ended; /* the input's size is unknown, and the allowance grows as it is read */
    uint64_t kept;      /* about how much memory the listings take */
    /* Told of each block of a package's member, with the bytes of work that it stands for. */
    void (*advance)(struct member_reading *reading, const char *name, uint64_t bytes);
    void *context;
};

/* Where a file is. */
struct member_place {
    const char *name; /* within its folder or archive; compression around it is part of it */
    int nesting;      /* the layers of archives and compression around it */
    bool is_named;    /* on the command line, and so reported even without device code */
    bool is_excluded; /* read only in case a link leads to it */
    bool is_digested;
};

/* Reads a stream to its end, where a package checks its sum; but not standard input, once that has
 * failed. A failure is part of the result. */
void member_read(struct member_reading *reading, struct member_place place, struct region bytes,
                 struct file_holding *holding);
/* The same for a file of the archive at `archive`. */
void member_read_listed(struct member_reading *reading, struct member_place archive,
                        struct listed_file *file, struct region bytes);

/* Appends a copy of `file`; NULL past a limit. */
struct listed_file *member_list(struct member_reading *reading, struct listing *listing,
                                const struct listed_file *file, struct error *error);

/* What may come out of a package of `size` bytes. */
uint64_t member_allowance(uint64_t size);
/* Whether `size` more bytes may come out. */
bool member_has_room(const struct member_reading *reading, uint64_t size, struct error *error);

#endif
