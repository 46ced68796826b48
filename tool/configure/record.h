/* What the CMake module has written down about a configure. A record is a kind, a name and fields,
 * such as the target `kernels` with TYPE=SHARED_LIBRARY. cmake/detail/check/ writes most. */
#ifndef ARCHPOLICY_CONFIGURE_RECORD_H
#define ARCHPOLICY_CONFIGURE_RECORD_H

#include "base/table.h"

enum record_kind {
    RECORD_BUILD,     /* there is one */
    RECORD_DIRECTORY, /* named by its source folder, like the next two */
    RECORD_REQUEST,   /* a call of archpolicy_select */
    RECORD_TORCH,     /* the list that find_package(Torch) was given */
    RECORD_VALIDATED, /* a call of archpolicy_validate, named by its list */
    RECORD_OPTION,    /* a project's own option, which whoever builds has set */
    RECORD_TARGET,    /* built here; it comes after its directory's record, like the next two */
    RECORD_SOURCE,    /* a CUDA source, with its properties */
    RECORD_FINDCUDA,  /* an object that FindCUDA compiles */
    RECORD_LIBRARY,   /* imported, or an alias */
};

struct record {
    enum record_kind kind;
    const char *name;
    struct strings fields;          /* KEY=value */
    const struct record *directory; /* the one that it is in; for a directory, its parent */
    size_t index;                   /* in records.items */
};

struct records {
    struct record **items;
    size_t count, capacity;
    struct table by_name;
    const struct record *build;
};

/* False if the text has no build record. A record that comes again adds its fields to the first. */
bool records_parse(struct arena *arena, struct span text, struct records *records);
/* NULL if there is none, here and below. */
const struct record *records_find(const struct records *records, enum record_kind kind,
                                  const char *name);
/* A target or a library; for an alias, what it stands for. */
const struct record *records_find_library(const struct records *records, struct span name);
const struct record *records_find_source(struct arena *arena, const struct records *records,
                                         const struct record *directory, const char *path);
/* The record of that kind for `directory`, or for the nearest one above it. */
const struct record *records_nearest(const struct records *records, enum record_kind kind,
                                     const struct record *directory);

/* "" if the field is absent or NOTFOUND, or `record` is NULL. */
const char *record_get(const struct record *record, const char *key);
/* Whether the field has exactly this value. */
bool record_is(const struct record *record, const char *key, const char *value);
/* Whether CMake's if() takes the field for true. */
bool record_is_true(const struct record *record, const char *key);
/* Whether the record's CHOOSER is whoever builds: by -D, a toolchain file, the environment or the
 * project's option. Such a list may be meant for their own GPU alone. */
bool record_is_builders(const struct record *record);
/* The items of a field that is a CMake list. */
struct strings record_items(struct arena *arena, const struct record *record, const char *key);

bool cmake_is_true(struct span value);
struct strings cmake_items(struct arena *arena, const char *list);

#endif
