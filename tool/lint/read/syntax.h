/* For all readers: each language's references to variables, and its conditions. */
#ifndef ARCHPOLICY_LINT_READ_SYNTAX_H
#define ARCHPOLICY_LINT_READ_SYNTAX_H

#include "lint/program/program.h"

enum language {
    LANGUAGE_SHELL, /* also the variables of Docker, compose and GitLab */
    LANGUAGE_BATCH,
    LANGUAGE_POWERSHELL,
    LANGUAGE_CMAKE,
    LANGUAGE_MAKE,
    LANGUAGE_PYTHON,
    LANGUAGE_GITHUB,
    LANGUAGE_AZURE,
};

#define BLANKS " \t"

/* If a reference starts at `*at`, adds it to `draft` and moves past it. */
bool reference_read(struct builder *builder, enum language language, struct traced text, size_t *at,
                    struct draft *draft);
/* `text` with MARK_REFERENCE for each reference. Quotes mean nothing here. */
struct traced references_expand(struct builder *builder, enum language language,
                                struct traced text);
/* An unknown value that is computed from whatever `text` refers to. */
const struct expression *references_computed(struct builder *builder, enum language language,
                                             struct traced text);
/* Copies the character at `at`, which no quote protects from the shell. A reference there is one
 * that the CI service or Make replaces before the shell reads the line. */
void copy_unquoted(struct builder *builder, struct draft *draft, struct traced text, size_t at);
/* Whether the `;` at `at`, after `word`, was meant to join two entries of a list. */
bool semicolon_joins_entries(struct traced word, struct traced text, size_t at);

/* A condition, or for GitHub and Azure any expression. What is not understood is unknown. */
const struct expression *condition_read(struct builder *builder, enum language language,
                                        struct traced text);
/* A test that `subject` matches a glob. */
const struct expression *condition_matches(struct builder *builder,
                                           const struct expression *subject, struct traced glob,
                                           enum comparing comparing, struct span source);

#endif
