/* What the code asks of a list, beyond the GPUs that it is for. */
#ifndef ARCHPOLICY_MODEL_RULES_NEEDS_H
#define ARCHPOLICY_MODEL_RULES_NEEDS_H

#include "model/list/code_path.h"
#include "model/rules/requirement.h"

/* Starts as {0}, which asks nothing. */
struct needs {
    struct requirement requirement;
    struct list also; /* entries that every list gets */
    /* The sources, or NULL. The model may not call tool/sources, so it gets a function pointer. */
    const struct gathered_sources *sources;
    struct code_guards (*read_guards)(struct arena *arena, const struct gathered_sources *sources,
                                      const struct image_set *targets, int toolkit);
    struct findings unread;    /* about sources that could not be read */
    struct code_guards guards; /* as needs_read_guards last left them */
};

/* Adds the entries of --also to the list. */
void needs_add_also(const struct needs *needs, struct list *list);
/* Fills needs->guards for the list. */
void needs_read_guards(struct arena *arena, struct needs *needs, const struct list *list,
                       const struct criteria *criteria);
/* Adds unread-file, and unless `list` is NULL the findings of the guards. */
void needs_check_sources(struct arena *arena, const struct needs *needs, const struct list *list,
                         const struct criteria *criteria, struct findings *findings);

#endif
