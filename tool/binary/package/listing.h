/* What was found in each file of a folder or an archive. Reading fills this in, in any order and on
 * any thread. collect.c interprets it afterwards, because a link, a later layer or a list of
 * installed files can change the meaning of a file that was read long before. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_LISTING_H
#define ARCHPOLICY_BINARY_PACKAGE_LISTING_H

#include "base/file.h"
#include "model/verdict/artifact.h"

enum { PATH_DEPTH_LIMIT = 128, PATH_LENGTH_LIMIT = 4096 };

/* What kind of thing kept a file, or a part of it, from being read. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_FILE,      /* a damaged binary, a refusal by the system, or a limit */
    OBSTACLE_PACKAGING, /* the archive or the compression around the bytes */
    OBSTACLE_NO_END,    /* a tar stops after a whole member, without its end marker */
    OBSTACLE_NO_BYTES,  /* nothing is there, and so nothing is hidden */
};

/* The content of one file. Any number of these may be set. */
struct file_contents {
    const struct artifact *artifact; /* its path is not set yet */
    struct listing *listing;         /* of an archive, compressed or not, or of a folder */
    const struct metadata *metadata;
    const char *thin_members; /* the paths in a thin archive, one to a line */
    const char *digest;       /* in hexadecimal, of a file that may belong to a container image */
    bool is_blank;            /* it has only zeros, as a tar of no files has */
    enum obstacle obstacle;
    const char *problem; /* the obstacle in words */
};

struct listed_file {
    const char *name;                     /* its path within the listing */
    const char *target;                   /* of a link */
    const struct file_contents *contents; /* NULL if there is nothing of interest */
    uint64_t size;                        /* 0 if no header tells */
    enum file_kind kind;                  /* FILE_MISSING: a dangling link in a folder on disk */
    bool is_hard_link;
};

enum listing_kind { LISTING_FOLDER, LISTING_ZIP, LISTING_TAR, LISTING_DEB };

/* In the order of the archive, or for a folder by name. */
struct listing {
    struct listed_file *items;
    size_t count, capacity;
    enum listing_kind kind;
};

struct listing *listing_new(struct arena *arena, enum listing_kind kind);

/* Records a problem, unless a more serious one is already recorded. */
void contents_fail(struct arena *arena, struct file_contents *contents, enum obstacle obstacle,
                   const char *problem);
/* A copy in `arena`, or NULL if there is nothing of interest. */
const struct file_contents *contents_keep(struct arena *arena,
                                          const struct file_contents *contents);
/* Contents that are only a problem. */
const struct file_contents *contents_of_problem(struct arena *arena, enum obstacle obstacle,
                                                const char *problem);
/* The message of an error from base/file.h, without the path that it begins with. */
const char *problem_of_error(const struct error *error, const char *path);

#endif
