/* Prints a list for another tool: --format cmake, torch, nvcc, images or numbers. */
#ifndef ARCHPOLICY_MODEL_LIST_LIST_FORMAT_H
#define ARCHPOLICY_MODEL_LIST_LIST_FORMAT_H

#include "model/hardware/toolkit.h"
#include "model/list/list.h"

#define LIST_FORMAT_NAMES "cmake, torch, nvcc, images or numbers"

struct list_format {
    enum dialect dialect;
    bool numbers; /* the targets alone, for a project's own variable */
};

bool list_format_parse(struct span name, struct list_format *format);

/* Changes what torch or clang cannot build, so that every GPU keeps its coverage, and says how in
 * `notes`. `toolkit` may be NULL, here and below. */
void list_format_adapt(struct arena *arena, struct list_format format,
                       const struct toolkit *toolkit, struct image_set *images,
                       struct strings *notes);
bool list_format_print(struct arena *arena, struct list_format format,
                       const struct toolkit *toolkit, const struct image_set *images,
                       const char **text, struct error *error);

#endif
