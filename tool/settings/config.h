/* Reads .archpolicy.yaml. A file that an earlier release accepts must stay valid.
 * archpolicy.schema.json has the same keys. */
#ifndef ARCHPOLICY_SETTINGS_CONFIG_H
#define ARCHPOLICY_SETTINGS_CONFIG_H

#include "model/list/declaration.h"

/* Rules that are allowed in some files only. */
struct exemption {
    struct strings paths;
    struct rule_set rules;
};

/* An item of `lists`: what the user says about some lists, such as their toolkit. */
struct list_setting {
    struct strings paths, variables; /* an empty one matches everything */
    struct {
        int *items;
        size_t count, capacity;
    } toolkits;
    enum dialect dialect;  /* or DIALECT_COUNT */
    struct criteria fleet; /* each part counts only if its flag below is set */
    bool has_platform, has_gpus, has_closed, has_minimum, has_driver;
};

/* {0} is no file. */
struct config {
    const char *root; /* the real path of the folder that its patterns are relative to */
    const char *name; /* of the file in that folder, or NULL */
    bool is_ignored;  /* --no-config: there may be a file, but it was not read */
    struct criteria criteria;
    struct declaration *declaration; /* NULL without the key `policy` */
    struct strings excluded;         /* patterns */
    struct {
        struct exemption *items;
        size_t count, capacity;
    } exemptions;
    struct {
        struct list_setting *items;
        size_t count, capacity;
    } lists;
};

/* Reads the nearest file from `folder` up to the top of its repository. Without one, the root is
 * that top, or else `folder`. */
bool config_find(struct arena *arena, const char *folder, struct config *config,
                 struct error *error);
/* For --no-config: the same root as if there were no file. */
bool config_ignore(struct arena *arena, const char *folder, struct config *config,
                   struct error *error);
bool config_read(struct arena *arena, const char *path, struct config *config, struct error *error);
/* `path` is for messages, and its folder is where `sources` start. */
bool config_parse(struct arena *arena, const char *path, struct span bytes, struct config *config,
                  struct error *error);

/* These take a path relative to the root. */
bool config_is_settings_file(const struct config *config, struct span path);
bool config_excludes(const struct config *config, struct span path);
void config_add_allowed(const struct config *config, struct span path, struct rule_set *allowed);
/* Whether an item of `lists` names the path, and so declares that it is a real build. */
bool config_lists_path(const struct config *config, struct span path);
/* Whether the settings describe a list that the text may hold. */
bool config_names_list_in(const struct config *config, struct span path, struct span text);

bool setting_covers_path(const struct list_setting *setting, struct span path);
/* `archs` names `matrix.config.archs` too. False if the setting names no variables. */
bool setting_names_variable(const struct list_setting *setting, struct span name);
/* Replaces the parts of `criteria` that the setting gives. */
void setting_apply_fleet(const struct list_setting *setting, struct criteria *criteria);

#endif
