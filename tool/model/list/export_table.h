/* The table of an exported file: a declaration's list for each toolkit and CPU. */
#ifndef ARCHPOLICY_MODEL_LIST_EXPORT_TABLE_H
#define ARCHPOLICY_MODEL_LIST_EXPORT_TABLE_H

#include "model/list/declaration.h"
#include "model/list/list_format.h"

/* Applies from its toolkit on. A row for x86_64 applies to aarch64 too, until that has its own. */
struct export_row {
    enum platform platform;
    int version;
    const char *list; /* in CMake's dialect; NULL if the toolkit cannot serve the declaration */
    const char *gpus; /* that the list serves, or else why there is none */
};

struct export_table {
    struct export_row *items;
    size_t count, capacity;
};

/* Fails if no toolkit can serve the declaration. */
bool export_table_make(struct arena *arena, const struct declaration *declaration,
                       struct list_format format, struct export_table *table, struct error *error);

#endif
