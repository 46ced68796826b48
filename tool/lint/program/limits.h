/* What keeps lint within 1 GiB and seconds, on any input. Each ends in an unread-file warning, and
 * what was found before it stands. docs/lint.md states them. */
#ifndef ARCHPOLICY_LINT_PROGRAM_LIMITS_H
#define ARCHPOLICY_LINT_PROGRAM_LIMITS_H

#include "base/arena.h"

#include <stdbool.h>

enum {
    NESTING_LIMIT = 200,
    STATEMENT_LIMIT = 500 * 1000, /* in one file */
    SIGHTING_LIMIT = 20000,       /* from one file */
    ALL_SIGHTINGS_LIMIT = 60000,
    CALL_DEPTH_LIMIT = 32,

    /* Bytes. Past the first, a file is only scanned as text; past the second, not at all. */
    PARSING_MEMORY_LIMIT = 256 << 20,
    READING_MEMORY_LIMIT = 416 << 20,
    RUN_MEMORY_LIMIT = 192 << 20,

    /* Steps of the resolver. One run gets the first, and the second for each byte it reads. */
    WORK_FOR_ANY_RUN = 100 * 1000 * 1000,
    WORK_PER_BYTE_RUN = 100,
    WORK_FOR_COSTLY_FILE = 2 * 1000 * 1000, /* so that its many callers leave work for the rest */
    ALL_WORK_LIMIT = 800 * 1000 * 1000,
};

/* For a reader's loop that one long line can keep busy. */
static inline bool has_room_to_parse(const struct arena *arena) {
    return arena->size <= PARSING_MEMORY_LIMIT;
}

#endif
