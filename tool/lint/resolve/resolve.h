/* Simulates a file and the files that it runs, to learn which lists get built with which toolkits.
 * No command is executed. */
#ifndef ARCHPOLICY_LINT_RESOLVE_RESOLVE_H
#define ARCHPOLICY_LINT_RESOLVE_RESOLVE_H

#include "lint/program/units.h"
#include "lint/resolve/extract.h"
#include "model/hardware/version_set.h"

/* Whether the build has a GPU. Only under the first it may. */
enum gpu_access { GPU_POSSIBLE, GPU_HOSTED_RUNNER, GPU_IMAGE_BUILD };

/* What became of the command that holds a list. */
enum following {
    FOLLOWED_NOT,
    FOLLOWED_HERE,     /* into a file that runs with the same toolkit */
    FOLLOWED_ELSEWHERE /* into a Dockerfile, which has its own */
};

/* Which of the sightings of one list are reported. judge/select.c decides. */
enum selected {
    SELECTED,
    SELECTED_AS_PIECE,   /* a literal inside lists that are judged as wholes */
    SELECTED_FOR_FAULTS, /* another knows more, so this one is judged but not listed */
    SELECTED_NOT,
};

/* One list, as it is in one run of a file. */
struct sighting {
    struct candidate list;        /* with the doubts of everything on its way */
    const struct statement *site; /* where it is used, or last assigned */
    version_set admitted;         /* the toolkits that the conditions around it allow */
    version_set versions;         /* the toolkit is one of these */
    version_set job_toolkit;      /* under DOUBT_TOOLKIT, the job's toolkit; or 0 */
    version_set peers;            /* under DOUBT_COMPUTED, the toolkits of all runs that get here */
    bool has_toolkit;             /* a file names it; otherwise only conditions narrow `versions` */
    bool has_unknown_toolkit;     /* a file installs one, and does not tell which */
    uint32_t toolkit_offset;      /* of the version */
    const struct statement *toolkit_default; /* the default that gave the toolkit, or NULL */
    int at_least;                            /* as in a constraint */
    const char *cell;                        /* the values of the matrix cell, or NULL */
    size_t further_cells;                    /* with the same list and toolkit */
    enum gpu_access gpu;
    int torch;       /* its version, like a toolkit's; or 0 */
    bool in_command; /* not merely left in the environment */
    enum following following;
    const struct unit *root; /* the file that the run began with */
    size_t depth;            /* how many calls lead here */
    enum selected selected;
};

static inline bool has_doubt(const struct sighting *sighting, doubt_set any) {
    return sighting->list.doubts & any;
}

enum hazard_kind {
    HAZARD_UNQUOTED,
    HAZARD_TOO_LATE,
    HAZARD_HIDDEN_ARGUMENT,     /* a stage reads an ARG that it has not declared */
    HAZARD_UNDECLARED_ARGUMENT, /* --build-arg names no ARG of `related` */
    HAZARD_UNEXPANDED,          /* $NAME in RUN's exec form */
    HAZARD_FLAG_OVERRIDES,      /* torch ignores the list at `related` */
    HAZARD_NO_LIST,             /* for the extension at `related` */
};

/* A mistake in how a list is handed on, and not in its entries. */
struct hazard {
    enum hazard_kind kind;
    const struct statement *statement;
    uint32_t offset, related;
    struct span name;
    const char *guess; /* why it may be no mistake, or NULL */
};

/* Where each toolkit is first named, by its bit in a version_set; 0 if nowhere. */
struct named_toolkits {
    uint32_t offsets[64];
    version_set all;
};

/* Of all runs. Starts as {0}. */
struct resolution {
    struct {
        struct sighting **items;
        size_t count, capacity;
    } sightings;
    struct {
        struct hazard *items;
        size_t count, capacity;
    } hazards;
    struct notes notes;
    size_t work; /* that is spent */
    struct named_toolkits in_pipelines, anywhere;
    struct table in_file;    /* the same, by the base of a unit */
    struct table overridden; /* the defaults that a caller replaces, by statement index */
    struct table resolved;   /* the units that a run has begun with, by base */
};

/* Adds what one run of `root` sees. The work is bounded in proportion to the files' size. */
void resolve(struct units *units, struct unit *root, struct resolution *resolution);
/* Adds every list that the file spells out, whether or not anything uses it. */
void resolve_mentions(struct units *units, struct unit *unit, struct resolution *resolution);

#endif
