/* .archpolicy.yaml. docs/lint.md describes its keys; a file that opens today must always open. */
#ifndef ARCHPOLICY_LINT_CONFIG_H
#define ARCHPOLICY_LINT_CONFIG_H

#include "model/criteria.h"

#define CONFIG_NAME ".archpolicy.yaml"

/* Rules that are allowed in some files only. */
struct exemption {
    struct strings paths;
    struct rule_set rules;
};

/* {0} is no file. */
struct config {
    const char *root; /* the real path of the folder that its patterns are relative to */
    struct criteria criteria;
    struct strings excluded;
    struct {
        struct exemption *items;
        size_t count, capacity;
    } exemptions;
};

/* Reads the nearest file from `folder` up to the top of its repository. Without one, the root is
 * that top, or else `folder`. */
bool config_find(struct arena *arena, const char *folder, struct config *config,
                 struct error *error);
bool config_read(struct arena *arena, const char *path, struct config *config, struct error *error);
/* `path` is only for messages. */
bool config_parse(struct arena *arena, const char *path, struct span bytes, struct config *config,
                  struct error *error);

/* These take a path relative to the root. */
bool config_excludes(const struct config *config, struct span path);
void config_add_allowed(const struct config *config, struct span path, struct rule_set *allowed);

#endif
