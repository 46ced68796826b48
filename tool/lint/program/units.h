/* Reads each file that is needed, once. A unit is a file with its statements. */
#ifndef ARCHPOLICY_LINT_PROGRAM_UNITS_H
#define ARCHPOLICY_LINT_PROGRAM_UNITS_H

#include "lint/files/project.h"

struct unit {
    struct project_file *file;
    struct source_text source; /* with its base and its lines */
    struct traced text;
    bool is_read;
    struct block top;
    size_t first, end; /* its statements, by index */
    struct notes notes;
    struct table read_names; /* the variables that it reads, other than to append to them */
    struct table arguments;  /* the names of its ARGs */
    struct table parts;      /* by the name of a part: a block of its jobs */
    const struct node *tree; /* once another file has asked for it */
    size_t sightings;        /* how many came from runs that began with it */
    bool is_cut_short;       /* it has too many of them */
    bool is_costly;          /* one call to it took all the work of a run */
    bool is_called;          /* another file runs it */
    bool gets_list;          /* from a caller, in place of its own */
    bool is_included;        /* it is a part of another CMake file or Makefile */
};

/* Starts as {.arena = arena, .project = project}. */
struct units {
    struct arena *arena;
    const struct project *project;
    struct program program;
    struct unit **items; /* by ascending base */
    size_t count, capacity;
    struct table by_file;
};

/* NULL if the file cannot be read. */
struct unit *units_read(struct units *units, struct project_file *file);
/* Reads it again, as plain text, for when resolving its statements takes too much work. */
void units_read_as_text(struct units *units, struct unit *unit);
/* The unit that an offset lies in. */
struct unit *units_at(const struct units *units, uint32_t offset);
/* "path:line" */
const char *units_place(struct arena *arena, const struct units *units, uint32_t offset);

#endif
