/* The macros that a set of sources defines. Which definition a file sees depends on its build, so
 * every one is kept, and a guard is read once for each way to choose among them. */
#ifndef ARCHPOLICY_SOURCES_MACROS_H
#define ARCHPOLICY_SOURCES_MACROS_H

#include "base/table.h"
#include "sources/directives.h"
#include "sources/lexeme.h"

/* One #define. */
struct macro_site {
    struct span definition;
    const struct branch *branch;
    const struct macro_site *next;
};

struct macro {
    struct span name;
    struct spans definitions; /* what follows the name, parameters included; no two alike */
    const struct macro_site *sites;
    bool is_given; /* on the command line, so that it is certain */
    bool is_alias; /* it depends on the target, as `#define MY_SM __CUDA_ARCH__` does */
};

/* Starts as {0}. */
struct macro_table {
    struct table by_name;
    struct {
        struct macro **items;
        size_t count, capacity;
    } all;
};

enum { MACRO_CHOICE_LIMIT = 64 };

/* `text` is what follows #define, and is borrowed. Given macros must come first. */
void macros_define(struct arena *arena, struct macro_table *table, struct span text, bool is_given);
/* The same for a #define of the sources. */
void macros_learn(struct arena *arena, struct macro_table *table,
                  const struct directive *definition);
/* Marks the aliases, once every macro is defined. */
void macros_find_aliases(struct arena *arena, struct macro_table *table);

/* Whether the name is a target's macro or an alias. */
bool macros_name_target(const struct macro_table *table, struct span name);
/* Whether such a name occurs in the text. */
bool macros_mention_target(const struct macro_table *table, struct span text);
/* Whether this #define is evaluated where its macro is used, as an alias is. If not, the guards in
 * its body are read where it stands. */
bool macros_defines_alias(const struct macro_table *table, struct span text);
/* Leaves only the body in `definition`. False if the macro takes no arguments. */
bool macros_take_parameters(struct span *definition, struct span *parameters);

#endif
