/* Finds the lists in a value, by name and by shape. */
#ifndef ARCHPOLICY_LINT_RESOLVE_EXTRACT_H
#define ARCHPOLICY_LINT_RESOLVE_EXTRACT_H

#include "lint/program/doubt.h"
#include "lint/program/names.h"
#include "lint/program/program.h"

#define ENTRY_SEPARATORS ";, \t\n" BREAK BARE_SEMICOLON

struct candidate {
    struct traced text; /* may hold marks */
    struct span name;   /* may be empty */
    enum dialect dialect;
    doubt_set doubts;
    bool is_request;   /* to our own module, and no list */
    bool is_option;    /* it follows -DNAME= or --name, so a build gets it */
    bool is_respelled; /* the file writes it in another way, so no fix fits */
    bool has_ptx_list; /* OpenCV: `text` has the cubins alone, and `ptx` the PTX */
    struct traced ptx;
};

struct candidates {
    struct candidate *items;
    size_t count, capacity;
};

/* The lists in `value`, which goes by `name`: itself, or `NAME=list` and nvcc flags inside it. */
struct candidates extract_lists(struct arena *arena, const struct program *program,
                                struct span name, struct list_name meaning, struct traced value);
/* Whether a word is spelled like an entry of a list: 86, 8.6+PTX, 90a-real, sm_90. */
bool is_entry(struct span word);
/* The same, and some toolkit has that target. */
bool is_known_entry(struct span word);
/* A hash that is equal for two values that differ only in options unrelated to lists. */
uint64_t extract_signature(struct traced value);

#endif
