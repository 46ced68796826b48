/* What the POSIX and the Windows process_run share. */
#ifndef ARCHPOLICY_BASE_PROCESS_H
#define ARCHPOLICY_BASE_PROCESS_H

#include "base/system.h"

enum { CHILD_STREAMS = 2 }; /* output and errors */

struct process_result process_result_of(int exit_code, const struct buffer texts[CHILD_STREAMS]);
/* Sets the error for a child that was stopped: too slow, or too much output. Returns false. */
bool process_overran(const char *program, int seconds, uint64_t deadline, struct error *error);

#endif
