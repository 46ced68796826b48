/* What CMake's list() and Python's methods do to the entries of a known list. */
#ifndef ARCHPOLICY_LINT_RESOLVE_ENTRIES_H
#define ARCHPOLICY_LINT_RESOLVE_ENTRIES_H

#include "lint/program/program.h"

struct entries {
    struct traced *items;
    size_t count, capacity;
};

/* Without the empty ones. */
struct entries entries_split(struct arena *arena, struct traced list, const char *separators);
/* `separator` is ";" or BREAK. A result that cannot be known is MARK_UNKNOWN. */
struct traced entries_edit(struct arena *arena, const struct expression *edit, struct traced list,
                           struct traced operand, const char *separator);

#endif
