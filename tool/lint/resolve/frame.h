/* Runs one file for another, unless it has already run with the same inputs. */
#ifndef ARCHPOLICY_LINT_RESOLVE_FRAME_H
#define ARCHPOLICY_LINT_RESOLVE_FRAME_H

#include "lint/resolve/state.h"

/* A call that is being made. */
struct opening {
    struct frame frame;
    enum call_kind kind;
    struct resolver outer; /* what to restore */
};

/* Starts a frame for `unit`. The caller then binds what the call gives. False if the file is
 * already running, or the calls go too deep. */
bool frame_open(struct resolver *resolver, struct opening *opening, const struct statement *call,
                enum call_kind kind, struct unit *unit);
/* Asks for a stage or a goal. Only the jobs that those need will run. */
void frame_want(struct resolver *resolver, struct span part);
/* Runs the file and ends the frame. */
void frame_run(struct resolver *resolver, struct opening *opening);

#endif
