/* What the arguments of one run of nvcc or clang ask for. */
#ifndef ARCHPOLICY_MODEL_LIST_COMPILATION_H
#define ARCHPOLICY_MODEL_LIST_COMPILATION_H

#include "model/hardware/toolkit.h"
#include "model/list/list.h"
#include "model/rules/finding.h"

/* Where the compiler stops. If flags ask for several, the last in this enum wins. */
enum phase { PHASE_LINK, PHASE_COMPILE, PHASE_DEVICE_LINK, PHASE_NO_CODE };

struct compilation {
    struct list list;   /* in the nvcc dialect; with no flag for it, the toolkit's default */
    bool names_targets; /* some flag names a target */
    bool is_clang, is_hip;
    bool may_have_ptx; /* older clangs add PTX by default, and this one's version is unknown */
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
