/* Puts findings and verdicts into words, the same for a list as for a built file. */
#ifndef ARCHPOLICY_MODEL_RULES_WORDING_H
#define ARCHPOLICY_MODEL_RULES_WORDING_H

#include "model/rules/diagnosis.h"

enum { WORDING_NAMES_SHOWN = 3 };
/* Less PTX than this is compiled within a second. */
enum { NOTABLE_PTX = 300 * 1000 };

/* The message of a finding that follows from `found`. */
const char *wording_of(struct arena *arena, const struct subject *subject,
                       const struct criteria *criteria, const struct diagnosis *found,
                       const struct finding *finding);
/* What follows a GPU's name and verb under a rule. GPUs with the same words share a finding. */
const char *wording_for_gpu(struct arena *arena, const struct subject *subject,
                            const struct criteria *criteria, enum rule rule, struct gpu gpu);
/* "; a cubin for 12.0 needs CUDA 12.8 or later", and the like; or "". */
const char *wording_hints(struct arena *arena, const struct subject *subject,
                          const struct criteria *criteria, const struct fleet *gpus);
/* The message of link-mismatch. */
const char *wording_link(struct arena *arena, const struct link_targets *link);
/* "CUDA 12.8 or later", in place of the toolkit `version`. */
const char *wording_toolkits(struct arena *arena, struct lifetime lifetime, int version);
/* "needs CUDA 12.8 or later", for a target that the toolkit `version` lacks. */
const char *wording_toolkit_needed(struct arena *arena, struct lifetime lifetime, int version);
/* The same, or "needs a newer clang" where that is what lacks it. */
const char *wording_compiler_needed(struct arena *arena, struct lifetime lifetime,
                                    const struct toolkit *toolkit);

/* What a user of the package `name` can do about an error, or NULL. */
const char *wording_advice(struct arena *arena, const struct artifact *artifact,
                           const struct finding *finding, const struct fleet *named,
                           const char *name);

/* "1.5 MB" */
const char *wording_bytes(struct arena *arena, uint64_t bytes);
/* "544.0 MB of PTX, up to 31 minutes" */
const char *wording_jit_cost(struct arena *arena, uint64_t ptx_bytes);
/* A verdict in a few words to go beside its status, or NULL. */
const char *wording_remark(struct arena *arena, struct verdict verdict, int capability);
/* "3 fatbins (a.cu, b.cu, ...)", with at most `most` names; SIZE_MAX gives all, and uncut. */
const char *group_describe(struct arena *arena, const struct group *group, size_t most);

/* What is wrong for a GPU, where cause_is_broken_build is true of its verdict. */
const char *wording_broken_build(struct arena *arena, const struct artifact *artifact,
                                 struct verdict verdict, int capability);
/* What to do about a fault that no list can fix, such as a missing device link; else NULL. */
const char *wording_build_advice(const struct finding *finding);

#endif
