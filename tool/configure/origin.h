/* CMake keeps no record of where a value was set. This looks for the command in a directory's
 * CMakeLists.txt, in those above it, and in the files that they include. */
#ifndef ARCHPOLICY_CONFIGURE_ORIGIN_H
#define ARCHPOLICY_CONFIGURE_ORIGIN_H

#include "configure/record.h"

struct list_origin {
    const char *words; /* "set at lib/CMakeLists.txt:12", "probably set at ...", or NULL */
    bool is_literal;   /* a command has the value itself, and none computes one */
};

/* `name` is the variable or property. If it is NULL, any command that has the value will do. */
struct list_origin origin_find(struct arena *arena, const struct records *records,
                               const struct record *directory, const char *name, const char *value);

#endif
