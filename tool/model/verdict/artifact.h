/* The device code of one file: as a reader finds it, or as a list or flags promise it. */
#ifndef ARCHPOLICY_MODEL_VERDICT_ARTIFACT_H
#define ARCHPOLICY_MODEL_VERDICT_ARTIFACT_H

#include "model/hardware/compiler.h"
#include "model/hardware/instruction.h"
#include "model/verdict/kernel.h"

/* How a fatbin reaches the GPU. */
enum role {
    ROLE_ORDINARY,    /* the runtime loads it as it is */
    ROLE_DEVICE_LINK, /* the same, and it is the output of a device link */
    ROLE_RELOCATABLE, /* -rdc or -dlto code that still needs a device link */
    ROLE_LINK_INPUT,  /* a device link's input, kept so that the driver can link its PTX again */
    ROLE_EMBEDDED,    /* data that the library's own code may load */
    ROLE_COUNT
};

/* Ordered, so that a fatbin has the greatest content of any of its images. */
enum content {
    CONTENT_EMPTY,
    CONTENT_DATA,   /* variables or device functions, but no kernel */
    CONTENT_UNREAD, /* not looked into, and so taken to have kernels */
    CONTENT_KERNELS
};

/* PTX that does not compile. Only --kernels reads enough to tell. */
struct ptx_faults {
    struct image_set refused;              /* does not compile for any GPU */
    const struct instruction *instruction; /* that its target lacks; NULL in a saved report */
    struct image_set synchronizing; /* calls cudaDeviceSynchronize, which 9.0 and up refuse */
};

/* What decides the GPUs that a fatbin serves. */
struct shape {
    struct image_set images;
    int ptx_isa; /* major * 100 + minor of its newest PTX, or 0 */
    int toolkit; /* it was built by this toolkit or a later one; 0 if nothing shows which */
    struct image_set zstd; /* the images in zstd, which old drivers cannot read */
    struct ptx_faults faults;
    bool trusts_headers;      /* this build cannot decompress its PTX, so the headers decide */
    bool is_unresolved;       /* flags that do not tell their images, such as -arch=native */
    bool has_unknown;         /* it has an entry that this version cannot interpret */
    bool is_tile;             /* tile kernels, whose Tile IR stands in `images` as PTX */
    struct image false_label; /* highest plain header over `a` or `f` PTX; or number 0 */
};

/* How often one image occurs, and what it takes up. */
struct tally {
    struct image image;
    uint64_t count, bytes;   /* bytes as stored, with headers */
    uint64_t packed_bytes;   /* in a wheel; 0 unless sizes were asked for */
    uint64_t unpacked_bytes; /* as the driver gets them */
};

/* Ascending by image. */
struct tallies {
    struct tally *items;
    size_t count, capacity;
};

/* A bare cubin or PTX text counts as a fatbin with one image. */
struct fatbin {
    uint64_t offset, size; /* in the file */
    uint64_t padding;      /* the zero bytes that follow it */
    const struct shape *shape;
    enum role role;
    enum content content;
    const char *name; /* its source file or one of its kernels, not yet printable; or NULL */
    struct tallies tallies;
    struct kernels kernels; /* if they were asked for */
    bool has_unread_images; /* some image could not be read for its kernels */
};

/* What one fatbin takes up, under the name of its source; the name may be NULL. */
struct source_size {
    const char *name;
    uint64_t bytes, packed_bytes;
};

struct source_sizes {
    struct source_size *items;
    size_t count, capacity;
};

struct fatbins {
    struct fatbin *items;
    size_t count, capacity;
};

/* Fatbins that must get the same verdict. */
struct group {
    const struct shape *shape;
    enum role role;
    enum content content; /* CONTENT_KERNELS if one has kernels; the others may be unread */
    bool is_planned;      /* a compiler command, not a built fatbin */
    bool restricted;      /* set by artifact_restrict */
    uint64_t count;
    struct strings names; /* of those that have one */
    struct tallies tallies;
    struct kernels kernels;
    uint64_t with_unread_images; /* fatbins whose kernels were asked for, and not all seen */
    struct source_sizes sizes;   /* if they were asked for */
};

/* A distribution that a file belongs to: a wheel, or a conda or Debian package. */
struct distribution {
    const char *name, *version; /* the version may be NULL */
};

struct artifact {
    const char *path;   /* "dist/a.whl!a/lib.so" for a member of a package */
    const char *member; /* the end of `path`, within the package or directory; else NULL */
    const struct distribution *distribution; /* or NULL */
    struct shipped_compiler compiler;        /* if it is one, and those were asked for */
    bool is_loose;              /* a bare cubin, PTX or fatbin in a package or directory */
    bool is_aarch64, is_x86_64; /* neither, if it has no host code */
    bool is_object;             /* or a static library: it is yet to be linked */
    bool lacks_sections;        /* ordinary and embedded fatbins could not be told apart */
    bool lost_symbols;          /* it came from a stream, and sources have no names */
    bool guesses_toolkit;       /* a report of 0.1, which did not read it from cubins */
    bool knows_kernels;         /* every image was looked into */
    bool lacks_link;  /* it is linked, and some relocatable code in it had no device link */
    bool hides_links; /* links cannot be told from ordinary fatbins without PTX */
    struct {
        struct group *items;
        size_t count, capacity;
    } groups;
    struct fatbins fatbins; /* in file order; a reader keeps them only if it has a code store */
};

struct artifacts {
    struct artifact *items;
    size_t count, capacity;
};

/* Room for a list as an artifact. */
struct listed_artifact {
    struct artifact artifact;
    struct group group;
};

/* `toolkit` may be NULL. */
struct shape shape_of_list(const struct image_set *images, const struct toolkit *toolkit);
bool shape_equals(const struct shape *a, const struct shape *b);
/* An artifact of one fatbin, with no path. It borrows both arguments. */
const struct artifact *artifact_of_shape(struct listed_artifact *room, const struct shape *shape);

const char *role_name(enum role role);
const char *content_name(enum content content);

void tallies_add(struct arena *arena, struct tallies *tallies, struct tally tally);
void tallies_merge(struct arena *arena, struct tallies *tallies, const struct tallies *more);
uint64_t tallies_bytes(const struct tallies *tallies);
/* All zeros if there is none of that image. */
struct tally tallies_find(const struct tallies *tallies, struct image image);

/* Merges `group` into the artifact's groups. It copies the names, and borrows the other strings. */
void artifact_add_group(struct arena *arena, struct artifact *artifact, const struct group *group);
/* The group of one of the artifact's fatbins. */
const struct group *artifact_group_of(const struct artifact *artifact, const struct fatbin *fatbin);
bool artifact_trusts_headers(const struct artifact *artifact);
/* The newest that any of its code shows, or 0. */
int artifact_toolkit(const struct artifact *artifact);
bool artifact_has_role(const struct artifact *artifact, enum role role);
void artifacts_append(struct arena *arena, struct artifacts *all, const struct artifacts *more);
/* Whether both have one group, and the same verdicts and findings. */
bool artifacts_are_twins(const struct artifact *a, const struct artifact *b);
/* False if it has no fatbin, or only empty ones. */
bool artifact_has_code(const struct artifact *artifact);

/* The images that a group has once it is linked: LTO IR becomes the cubin of its target. */
struct image_set group_built_images(const struct group *group);
/* Marks the fatbins whose images are exactly `images` as restricted on purpose, and says whether
 * there are any. They then count neither for nor against a GPU that the others decide. */
bool artifact_restrict(struct artifact *artifact, const struct image_set *images);

#endif
