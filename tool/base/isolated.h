/* Calls a library's function in a child process, where a call that takes too long is stopped. */
#ifndef ARCHPOLICY_BASE_ISOLATED_H
#define ARCHPOLICY_BASE_ISOLATED_H

#include "base/text.h"

enum {
    ISOLATED_CALL_MILLISECONDS = 50, /* of CPU time */
    ISOLATED_TEXT_LIMIT = 1024 * 1024,
    ISOLATED_STOP_LIMIT = 10, /* after so many calls were stopped, no more are made */
};

/* Returns a text from malloc, or NULL. */
typedef char *(*isolated_function)(void *context, const char *text);

struct isolated {
    int socket;
};

/* The process ends with this one. No other thread may be running. False on Windows. */
bool isolated_start(isolated_function function, void *context, struct isolated *isolated);
/* NULL if the function has no answer, crashes or passes a limit. */
const char *isolated_call(struct arena *arena, struct isolated isolated, const char *text);

#endif
