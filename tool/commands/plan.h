/* A plan is the objects that a build's commands would make. The commands are never run. */
#ifndef ARCHPOLICY_COMMANDS_PLAN_H
#define ARCHPOLICY_COMMANDS_PLAN_H

#include "commands/command_line.h"
#include "model/list/compilation.h"
#include "model/verdict/artifact.h"

/* The target flags that many commands share, and the findings about the flags themselves. */
struct flag_set {
    struct shape shape;
    enum keyword keyword;
    bool names_targets, may_have_ptx;
    const char *problem, *ignored_flags; /* or "" */
    struct findings findings;
};

/* A compile of relocatable code, or a link that may take it in. */
struct link_step {
    const char *output;
    struct strings inputs;
    const struct image_set *images;
};

struct link_steps {
    struct link_step *items;
    size_t count, capacity;
};

struct plan {
    struct arena *arena;
    const char *path;              /* of the log or database */
    const struct toolkit *toolkit; /* of every command; or NULL, to go by the compiler's path */
    /* Each may be NULL. `usual_toolkit` is called when a command's images depend on the toolkit,
     * and the compiler's path does not show it. */
    const struct toolkit *(*usual_toolkit)(void *context);
    bool (*is_excluded)(void *context, const char *source);
    void *context;

    /* The results start empty. */
    struct artifacts objects; /* one for each source */
    struct findings findings;
    struct link_steps relocatables, links;

    /* The rest is private. */
    struct {
        const struct flag_set **items;
        size_t count, capacity;
    } flag_sets;
    bool has_noted_incomplete, has_warned, has_noted_mention;
    const char *last_program;
    const struct toolkit *last_toolkit;
};

/* Judges the command, or says why not. False if it runs no known compiler. `line` is 0 in a
 * database. */
bool plan_add_command(struct plan *plan, struct arena *scratch, const struct spans *words,
                      const char *directory, size_t line);

#endif
