/* What the code asks of a list: --sources, --requires and --also, for suggest and check. */
#ifndef ARCHPOLICY_CLI_OPTIONS_LIST_NEEDS_H
#define ARCHPOLICY_CLI_OPTIONS_LIST_NEEDS_H

#include "cli/output/report.h"
#include "model/rules/requirement.h"
#include "sources/gather.h"

extern const struct option option_sources, option_sources_from, option_include_dir, option_define,
    option_requires, option_also;

#define LIST_NEEDS_OPTIONS                                                                        \
    &option_sources, &option_sources_from, &option_include_dir, &option_define, &option_requires, \
        &option_also

struct list_needs {
    struct requirement requirement;
    struct list also;
    bool has_sources;
    struct gathered_sources sources;
    struct code_guards guards;
};

/* Reads the options and the sources. A requirement that no plain PTX meets closes `criteria`. */
bool list_needs_read(struct invocation *invocation, struct criteria *criteria,
                     struct list_needs *needs);
/* Adds the entries of --also. */
void list_needs_add_also(const struct list_needs *needs, struct list *list);
/* Fills needs->guards for the list. */
void list_needs_read_guards(struct arena *arena, struct list_needs *needs, const struct list *list,
                            const struct criteria *criteria);
/* Adds unread-file, and unless `list` is NULL the findings of the guards. */
void list_needs_check_sources(struct arena *arena, const struct list_needs *needs,
                              const struct list *list, const struct criteria *criteria,
                              struct findings *findings);
/* Writes "closed", and "sources" if there are any. `list` may be NULL. */
void list_needs_json(struct arena *arena, struct emitter *json, const struct list_needs *needs,
                     const struct list *list, const struct criteria *criteria);

#endif
