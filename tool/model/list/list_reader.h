/* What list_entries.c and list_flags.c have in common. Each reads on after a mistake, and records
 * the worst one. So one pass gives both the syntax error and the list that was meant. */
#ifndef ARCHPOLICY_MODEL_LIST_LIST_READER_H
#define ARCHPOLICY_MODEL_LIST_LIST_READER_H

#include "model/list/entry.h"
#include "model/list/list.h"

struct list_reader {
    struct arena *arena;
    struct list *list;
    bool has_undotted, has_bare_hopper; /* among the entries so far */
};

/* Records "'quoted' remark" if it is the worst problem so far. An empty `quoted` is left out. */
void reader_report(struct list_reader *reader, enum syntax syntax, struct span quoted,
                   const char *remark);
/* Adds an image to the list. */
void reader_add(struct list_reader *reader, struct image image);
/* The same for an image that is built from the PTX of `source`. */
void reader_add_from(struct list_reader *reader, struct image image, struct image source);
/* Reads all, all-major or native; false for any other word. */
bool reader_take_keyword(struct list_reader *reader, struct span word);

/* The two readers: of every dialect but nvcc, and of nvcc. */
void read_entries(struct list_reader *reader, struct span text);
void read_nvcc_flags(struct list_reader *reader, struct span text);
/* Whether `word` is one of torch's generation names, with or without +PTX. */
bool is_torch_generation(struct span word);

#endif
