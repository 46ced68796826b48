/* What the arguments of one run of nvcc or clang ask for. */
#ifndef ARCHPOLICY_MODEL_LIST_COMPILATION_H
#define ARCHPOLICY_MODEL_LIST_COMPILATION_H

#include "model/hardware/toolkit.h"
#include "model/list/list.h"
#include "model/rules/finding.h"

/* Of several, the later one here wins. */
enum phase { PHASE_LINK, PHASE_COMPILE, PHASE_DEVICE_LINK, PHASE_NO_CODE };

struct compilation {
    struct list list;   /* in the nvcc dialect; with no flag for it, the toolkit's default */
    bool names_targets; /* a flag does */
    bool is_clang, is_hip;
    bool may_have_ptx; /* clang adds PTX unasked up to some version, and which this is is unknown */
    bool is_relocatable, is_lto, uses_zstd;
    bool is_bare; /* the output is a lone cubin or PTX */
    enum phase phase;
    struct span output, language;
    struct spans inputs;
};

/* `words` are the arguments without the compiler's name. `toolkit` may be NULL. */
void compilation_read(struct arena *arena, const struct spans *words, const struct toolkit *toolkit,
                      bool is_clang, struct compilation *result);

/* Adds default-arch unless a flag names a target. */
void compilation_note_default(struct arena *arena, const struct compilation *compilation,
                              const struct toolkit *toolkit, struct findings *findings);

#endif
