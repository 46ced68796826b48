/* The files of the repository that lint may read, and the way from a name to one of them. */
#ifndef ARCHPOLICY_LINT_FILES_PROJECT_H
#define ARCHPOLICY_LINT_FILES_PROJECT_H

#include "base/table.h"
#include "document/source.h"
#include "lint/files/format.h"
#include "settings/config.h"

struct project_file {
    const char *path;   /* as the user would name it */
    const char *rooted; /* from the top of the project */
    size_t number;      /* among the project's files */
    enum build_format format;
    doubt_set doubts; /* from its path */
    bool is_reported; /* it is under a PATH; the others are read only for their toolkits */
    bool is_named;    /* by itself, on the command line */
    bool holds_list;  /* as far as the prefilter can tell */
    bool may_call;    /* it may run another file with a toolkit */
    bool is_link;
    bool is_passed_over; /* reading it failed, or it is no build file */
    bool has_text;
    struct source_text source;
};

struct project_files {
    struct project_file **items;
    size_t count, capacity;
};

/* Starts with `arena`, `config`, `load` and `context`. */
struct project {
    struct arena *arena;
    const struct config *config;
    /* Gives a file its text, or is false. All that lint's stages read comes through here. */
    bool (*load)(void *context, struct project_file *file);
    void *context;
    struct project_files files;
    struct project_files scripts; /* those that hold a list */
    struct project_files exports; /* that `archpolicy export` wrote, which are not read as CMake */
    bool reports_exports;         /* check all of them, since a PATH names the declaration */
    bool may_matter; /* some file holds a list, or may build an extension without one */
    bool has_caller; /* some file has `may_call` */
    const struct prefilter *prefilter;
    struct table by_path, by_name;
    struct table list_folders; /* those with a CMake file that holds a list, in or below them */
};

struct project_file *project_add(struct project *project, const char *path, const char *rooted,
                                 enum build_format format);
/* Runs the prefilter on the file's text. True if there is reason to read it. */
bool project_inspect(struct project *project, struct project_file *file, struct span text);
bool project_load(const struct project *project, struct project_file *file);

/* These give NULL unless exactly one file fits. */
struct project_file *project_find(const struct project *project, struct span rooted);
/* The file whose path ends with the whole parts of `ending`. */
struct project_file *project_find_ending(const struct project *project, struct span ending);

/* Why the settings that lint has read are not those of this file; NULL if they are. */
const char *project_why_undeclared(const struct project *project, const struct project_file *file);
bool project_has_name(const struct project *project, struct span name);
bool project_has_cmake_list(const struct project *project, struct span folder);

#endif
