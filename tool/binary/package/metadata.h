/* The files that describe a package or a container image, such as a wheel's METADATA. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_METADATA_H
#define ARCHPOLICY_BINARY_PACKAGE_METADATA_H

#include "base/text.h"
#include "model/verdict/artifact.h"

enum metadata_kind {
    METADATA_NONE,
    METADATA_WHEEL,       /* NAME.dist-info/METADATA */
    METADATA_WHEEL_FILES, /* NAME.dist-info/RECORD */
    METADATA_CONDA,       /* info/index.json */
    METADATA_CONDA_FILES, /* conda-meta/NAME.json */
    METADATA_DEB,         /* control */
    METADATA_DPKG,        /* var/lib/dpkg/status */
    METADATA_DPKG_FILES,  /* var/lib/dpkg/info/NAME.list */
    METADATA_NUGET,       /* NAME.nuspec */
    METADATA_IMAGE,       /* an index, a manifest or a configuration */
};

struct metadata {
    enum metadata_kind kind;
    struct {
        struct distribution *items;
        size_t count, capacity;
    } names;
    struct span files; /* paths, each ended by a NUL */
    struct span json;  /* of METADATA_IMAGE */
};

/* What a file of this name may be. */
enum metadata_kind metadata_kind_of(const char *path);
/* Whether other files cannot be understood without it, so that it is read even if excluded. */
bool metadata_is_needed(const char *path);
/* How many bytes to read from the start of such a file. */
size_t metadata_size_limit(enum metadata_kind kind);
/* NULL if the text has nothing of the kind. */
const struct metadata *metadata_parse(struct arena *arena, enum metadata_kind kind,
                                      struct span text);

#endif
