/* Works out which targets take which side of each guard, such as #if __CUDA_ARCH__ >= 800. */
#ifndef ARCHPOLICY_SOURCES_GUARDS_H
#define ARCHPOLICY_SOURCES_GUARDS_H

#include "model/list/code_path.h"
#include "sources/directives.h"
#include "sources/inline_ptx.h"
#include "sources/macros.h"

struct scanned_file {
    const char *path;
    struct directives directives;
    struct inline_instructions instructions;
    bool is_walked; /* found in a folder, so that its neighbours are read as well */
};

struct scanned_files {
    struct scanned_file *items;
    size_t count, capacity;
};

/* Adds what the files define to `macros`, and finds the aliases. */
void guards_learn_macros(struct arena *arena, const struct scanned_files *files,
                         struct macro_table *macros);

/* `targets` are from code_path_targets. `toolkit` is a version, or 0 for the newest. */
struct code_guards guards_read(struct arena *arena, const struct scanned_files *files,
                               const struct macro_table *macros, const struct image_set *targets,
                               int toolkit);

#endif
