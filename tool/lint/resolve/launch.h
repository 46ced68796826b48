/* Which other files a command line runs, and what it gives them. This knows the options of the
 * programs that start a build, and nothing about the project. */
#ifndef ARCHPOLICY_LINT_RESOLVE_LAUNCH_H
#define ARCHPOLICY_LINT_RESOLVE_LAUNCH_H

#include "lint/resolve/entries.h"

struct definition {
    struct traced name, value;
    bool has_value; /* otherwise it passes on the variable of that name */
};

struct definitions {
    struct definition *items;
    size_t count, capacity;
};

struct launch {
    enum call_kind kind;
    struct entries moves;     /* the folders that it changes into first */
    struct traced file;       /* empty for the program's usual one */
    struct traced folder;     /* the sources, or Docker's context */
    struct entries parts;     /* the stage, the goals or the preset */
    struct entries arguments; /* of a script */
    struct definitions definitions;
    bool is_partial; /* some of its options are not known */

    bool in_container;
    struct traced image;
    struct entries mounts;
    struct definitions environment;
};

struct launches {
    struct launch *items;
    size_t count, capacity;
};

/* Whether the command may run another file. It need not be resolved yet. */
bool launch_may_start(struct traced command);
/* `command` has MARK_BREAK between its words. */
struct launches launches_of(struct arena *arena, struct traced command);
/* Adds the -DNAME=value among further options for CMake. */
void launch_add_cmake_options(struct arena *arena, struct launch *launch, struct traced options);

#endif
