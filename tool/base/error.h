/* Why a job could not be done. A function that can fail returns false and fills one of these. */
#ifndef ARCHPOLICY_BASE_ERROR_H
#define ARCHPOLICY_BASE_ERROR_H

#include "base/text.h"

struct error {
    char message[1024]; /* one line; the printer makes it safe for a terminal */
};

/* The arguments may include the error's own message, to add context to it. */
void error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);

/* Sets the error and is false: `return FAIL(error, ...)`. */
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)

#endif
