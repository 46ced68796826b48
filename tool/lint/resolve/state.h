/* The resolver's state. A variable holds every value that it may have, each with the constraint
 * under which it has it. Both arms of an `if` run, and then their values are merged. */
#ifndef ARCHPOLICY_LINT_RESOLVE_STATE_H
#define ARCHPOLICY_LINT_RESOLVE_STATE_H

#include "lint/resolve/constraint.h"
#include "lint/resolve/resolve.h"

enum { VALUE_COUNT_LIMIT = 64, VALUE_LENGTH_LIMIT = 16 * 1024 };

struct value {
    struct constraint when; /* beyond what holds at the statement being run */
    struct traced text;
    bool unset;                        /* it comes from outside the files; `text` is MARK_UNKNOWN */
    bool from_toolkit;                 /* what is unknown in it was computed from the toolkit */
    const struct statement *statement; /* that assigned it */
    struct span signed_text;           /* the text that `signature` was computed for */
    uint64_t signature;
};

struct values {
    struct value *items;
    size_t count, capacity;
};

/* What one assignment or merge gave a variable. */
struct binding {
    struct values values;
    size_t depth;      /* of the arm or scope that made it */
    uint32_t serial;   /* when it was made; a later binding has a larger number */
    unsigned traits;   /* of BINDING_TRAITS */
    bool shadowed;     /* an inner scope had a value of its own */
    bool is_judged;    /* a job has judged it already, so the outer scope need not */
    uint64_t digest;   /* a hash of the values, or 0 if not computed */
    uint64_t observed; /* the context_hash of the last job that inherited it */
};

#define BINDING_TRAITS \
    (TRAIT_LASTING | TRAIT_PERSISTS | TRAIT_EXPORTED | TRAIT_GIVEN | TRAIT_OVERRIDE)

struct variable {
    struct span name;
    struct list_name as_list;
    struct toolkit_name as_toolkit;
    struct variable *namesake; /* an earlier one whose name differs only in case */
    struct binding *binding;   /* read it through variable_binding */
    uint32_t stamp;            /* keeps one pass over many changes from taking it twice */
    uint32_t frame;            /* the `start` of the last frame that read it as an input */
    struct binding *arm;       /* during a merge, what the first arm left */
};

struct change {
    struct variable *variable;
    struct binding *binding;
};

struct changes {
    struct change *items;
    size_t count, capacity;
};

/* "Under `when`, the toolkit is one of `versions`." */
struct fact {
    struct constraint when;
    version_set versions;
    size_t scope;                      /* how deeply nested the statement was */
    const struct statement *statement; /* that wrote the version */
    uint32_t offset;
    bool is_weak; /* an unknown version in a path; any other fact beats it */
};

struct facts {
    struct fact *items;
    size_t count, capacity;
};

enum route_anchor {
    ANCHOR_TOP,    /* the top of the project */
    ANCHOR_LOOSE,  /* the running file's folder, or else the top */
    ANCHOR_MACHINE /* the top of the file system */
};

/* A file or a folder, as far as the files tell where it is. */
struct route {
    enum route_anchor anchor;
    struct span path;
    doubt_set doubts;             /* DOUBT_CALL if it may be another */
    const struct route *previous; /* for `cd -` */
};

/* What a COPY put into an image. */
struct copied {
    struct route source, destination;
    const struct copied *earlier;
};

/* Where the statements run. */
struct machine {
    bool is_hosted;    /* by the CI service */
    bool is_mac;       /* which has no CUDA, so its commands are not followed */
    bool in_image;     /* that is being built */
    bool sets_no_list; /* its image is known to set no list */
    doubt_set doubts;  /* from the name of its image */
    int torch;
    struct route folder, context;
    const struct copied *copies;
};

/* A file that is being run. "Older" means a binding with a smaller serial. */
struct frame {
    struct frame *caller;
    struct unit *unit;
    const struct statement *call;
    size_t depth;
    uint32_t visible_from;  /* it sees no older variable */
    uint32_t process_start; /* it sees an older variable only if that is exported */
    uint32_t start;         /* an older variable is an input */
    size_t first_fact;      /* the earlier ones are about another machine */
    size_t own_facts;       /* the earlier ones are its callers' */
    bool is_partial;        /* the call may have arguments that are not known */
    doubt_set doubts;       /* DOUBT_CALL if the call may run another file */
    struct table *wanted;   /* the jobs that the call asks for, by statement index; NULL for all */
    uint64_t parts;         /* a hash of their names, or 0 */
    struct spans goals;     /* the names of those jobs, and of any that they need */
    struct changes inputs;
};

struct resolver {
    struct arena *arena; /* for this run alone */
    struct units *units;
    const struct program *program;
    struct unit *root;
    struct resolution *result;
    struct table variables, symbols, sightings, past_runs, entered;
    struct table writers;       /* by statement: the conditions under which it assigned a number */
    struct changes log;         /* each change with the binding that it replaced */
    struct changes environment; /* the lists that a tool may read from there; no bindings */
    struct facts facts;
    struct constraint path; /* what is known to hold at the statement being run */
    struct frame *frame;
    struct machine machine;
    size_t depth, scope, calls, loops; /* nesting: arms and scopes, scopes, evaluate(), loops */
    uint32_t serial;    /* a counter that orders bindings, and gives unique numbers */
    uint32_t iteration; /* the serial at the start of this loop iteration, or 0 */
    bool picks_entries; /* that loop is over targets */
    uint32_t last_use;  /* the serial when a statement last handed a value on */
    const struct block *cell;
    size_t copies;           /* how many cells this run stands for */
    bool cell_is_complete;   /* a key of the matrix that it lacks is empty */
    struct values *returned; /* by the function that is being run, or NULL */
    bool follows_calls;
    bool stopped;      /* by exit or return */
    bool is_finishing; /* the work ran out, and a little more was granted to end the file */
    size_t work;       /* what is left */
    /* Runs a block. Loops and calls recurse through this into resolve.c. */
    void (*run)(struct resolver *resolver, const struct block *block);
};

/* A condition's two outcomes. */
struct outcomes {
    struct constraint if_true, if_false;
};

static inline uint64_t hash_add(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 29;
}

/* variables.c */
/* False once the work is used up. */
bool spend(struct resolver *resolver, size_t work);
struct variable *variable_named(struct resolver *resolver, struct span name, unsigned traits);
/* NULL while the running file sees no value. */
struct binding *variable_binding(struct resolver *resolver, struct variable *variable);
struct binding *binding_named(struct resolver *resolver, struct span name);
void variable_bind(struct resolver *resolver, struct variable *variable, struct values values,
                   unsigned traits);
/* Undoes the changes after the first `mark` of the log. Returns the bindings that it removed. */
struct changes variables_rewind(struct resolver *resolver, size_t mark);
/* Gives each variable that either arm changed the values from both arms. */
void variables_merge(struct resolver *resolver, const struct outcomes *outcomes,
                     const struct changes *if_true, const struct changes *if_false);
/* The same for several arms, each under the constraint of one of `choices`. */
void variables_merge_all(struct resolver *resolver, const struct values *choices,
                         const struct changes *arms);
/* No values, with room for that many. A value is large, and most variables have one. */
struct values values_with_room(struct resolver *resolver, size_t room);
struct values values_unknown(struct resolver *resolver, uint32_t offset);
struct values values_of_text(struct resolver *resolver, struct traced text);
void mark_overridden(struct resolver *resolver, const struct statement *statement);

/* evaluate.c */
struct values evaluate_text(struct resolver *resolver, const struct statement *statement,
                            struct traced text);
struct values evaluate(struct resolver *resolver, const struct statement *statement,
                       const struct expression *expression, uint32_t offset);

/* decide.c */
struct outcomes decide(struct resolver *resolver, const struct statement *statement,
                       const struct expression *condition);

/* pairing.c */
/* The toolkit that is in force under a constraint. */
struct toolkit_in_force {
    version_set versions; /* 0 if none is stated, and VERSIONS_ALL if it is not known which */
    doubt_set doubts;
    const struct statement *by_default; /* the default that states it, or NULL */
    uint32_t offset;
};
struct toolkit_in_force toolkit_under(struct resolver *resolver, const struct constraint *when);
/* A hash of the conditions, the toolkit and the machine: all that bears on a list, but variables.
 */
uint64_t context_hash(struct resolver *resolver);
void observe_toolkits(struct resolver *resolver, const struct statement *statement,
                      const struct variable *variable, const struct values *values);
void observe_image(struct resolver *resolver, struct traced name);
/* Records the versions that a statement names, whatever it does with them. */
void observe_named_toolkits(struct resolver *resolver, const struct statement *statement);

/* observe.c */
void observe_mentions(struct resolver *resolver);
/* Keeps what a later sighting needs to know about the conditions around an assignment. */
void remember_path(struct resolver *resolver, const struct statement *statement);
void observe_use(struct resolver *resolver, const struct statement *statement,
                 const struct values *values, enum following following);
/* Records the flags in a value that is appended to something unknown. */
void observe_fragment(struct resolver *resolver, const struct statement *statement,
                      const struct values *values);
enum ending { ENDING_JOB, ENDING_STEP, ENDING_REPLACED };
/* Records the lists in variables that go out of scope here, or are replaced. */
void observe_ending(struct resolver *resolver, const struct changes *ending, enum ending kind);
/* Adds the lists that a build reads from its environment, unless `ending` has them already. */
void add_inherited(struct resolver *resolver, struct changes *ending);

/* hazards.c */
void add_hazard(struct resolver *resolver, struct hazard hazard);
void find_hazards(struct resolver *resolver, const struct statement *statement,
                  const struct values *values);

/* route.c */
struct route route_follow(struct resolver *resolver, struct route from, struct traced path);
/* The project's file there, or NULL. A script is also found by the end of its path. */
struct project_file *route_file(struct resolver *resolver, struct route route, bool is_script);
void route_move(struct resolver *resolver, const struct values *folder);
void route_copy(struct resolver *resolver, const struct values *paths);

/* loop.c */
void run_loop(struct resolver *resolver, const struct statement *loop);

/* follow.c */
enum following follow_command(struct resolver *resolver, const struct statement *statement,
                              const struct values *values);
void follow_call(struct resolver *resolver, const struct statement *statement);

#endif
