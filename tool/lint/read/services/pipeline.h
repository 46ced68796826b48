/* What the readers of YAML and JSON have in common. A file here includes only earlier ones of:
 * pipeline, inherit, calls, variables, matrices, scripts, presets, conda, scopes, document. */
#ifndef ARCHPOLICY_LINT_READ_SERVICES_PIPELINE_H
#define ARCHPOLICY_LINT_READ_SERVICES_PIPELINE_H

#include "document/tree.h"
#include "lint/read/readers.h"

enum service {
    SERVICE_NONE = 1, /* compose, conda and any other YAML or JSON */
    SERVICE_GITHUB = 2,
    SERVICE_AZURE = 4,
    SERVICE_GITLAB = 8,
    SERVICE_PRESETS = 16,
};

struct pipeline {
    struct builder *builder;
    enum service service;
    const struct node *root;
    const struct node *jobs; /* its keys are mere names: a job may be called `matrix` or `image` */
    size_t work;             /* what is left; aliases can make a small file into a huge tree */
    struct span shell;       /* the one that the enclosing job asks for */
    struct span runner;      /* its label, as written */
    const struct node *folder; /* that its scripts start in, or NULL */
    /* pipeline_node, for the files below scopes.c that meet a mapping which they do not know. */
    void (*read_nested)(struct pipeline *pipeline, const struct node *node,
                        enum statement_kind kind);
};

/* One key of a mapping, with its value. */
struct field {
    const struct node *owner, *key, *value;
};

/* False once the work is used up. */
bool pipeline_spend(struct pipeline *pipeline, size_t work);
/* A scalar's text with the service's references, or a sequence's scalars joined as arguments. */
struct traced pipeline_value(struct pipeline *pipeline, const struct node *node);
/* `prefix` and `key` as one name. */
struct traced pipeline_name(struct pipeline *pipeline, const char *prefix, const struct node *key);

enum language pipeline_language(const struct pipeline *pipeline);
/* A text with the service's references. */
struct traced pipeline_expand(struct pipeline *pipeline, struct traced text);
/* The traits that a variable has for the way in which its value is written. */
unsigned pipeline_value_traits(const struct pipeline *pipeline, const struct node *value);

#endif
