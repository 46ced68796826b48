/* The standalone CMake file that holds a declaration's lists. Projects commit it, so every later
 * release must recognise it: tests/cases/export-1.txt is a sample. */
#ifndef ARCHPOLICY_MODEL_LIST_EXPORT_H
#define ARCHPOLICY_MODEL_LIST_EXPORT_H

#include "model/list/declaration.h"
#include "model/list/list_format.h"

/* What its first line begins with. Only comments, such as a licence, may stand above that line. */
#define EXPORT_MARK "# ArchPolicy export, version "

enum export_state {
    EXPORT_NONE,         /* the text is no exported file */
    EXPORT_CURRENT,      /* it is what would be written now, but for white space */
    EXPORT_OLDER_TOOL,   /* it fits the declaration, and this tool knows more */
    EXPORT_NEWER_TOOL,   /* a later release wrote it, so this one cannot judge it */
    EXPORT_FROM_OPTIONS, /* it follows no declaration, and nobody has edited it */
    EXPORT_CHANGED,      /* the declaration, or its sources, now ask for something else */
    EXPORT_EDITED,       /* by hand */
    EXPORT_ORPHANED,     /* it is from a declaration, and there is none */
};

struct export_comparison {
    enum export_state state;
    /* What to write in its place, with the comments above it. NULL for a file that is current, is
     * from options or from a later release, or has no declaration. */
    const char *fresh;
};

/* What a file's first line says. */
struct export_stamp {
    struct span above; /* the text before that line */
    struct span body;  /* and after it */
    int version;       /* of the file's layout; the rest is read only if this release knows it */
    bool is_declared;
    struct list_format format;
    int newest;                    /* the last toolkit that its writer knew */
    struct span request, contents; /* checksums */
};

/* Whether `file` is an exported one. */
bool export_recognise(struct span file, struct export_stamp *stamp);

/* Fails if the policy is native, or no toolkit can serve the GPUs. The sources must be gathered.
 * The format is cmake, torch, nvcc or numbers. */
bool export_text(struct arena *arena, const struct declaration *declaration,
                 struct list_format format, const char **text, struct error *error);

/* `declaration` may be NULL. Fails only where export_text does. */
bool export_compare(struct arena *arena, const struct declaration *declaration, struct span file,
                    struct export_comparison *comparison, struct error *error);

#endif
