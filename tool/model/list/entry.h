/* One entry of a list, as any dialect writes it: sm_90a, 9.0a+PTX, 90a-real. */
#ifndef ARCHPOLICY_MODEL_LIST_ENTRY_H
#define ARCHPOLICY_MODEL_LIST_ENTRY_H

#include "model/hardware/image.h"

struct entry {
    enum { PREFIX_NONE, PREFIX_SM, PREFIX_COMPUTE, PREFIX_LTO } prefix;
    enum { ENTRY_ENDING_NONE, ENTRY_ENDING_REAL, ENTRY_ENDING_VIRTUAL, ENTRY_ENDING_PTX } ending;
    bool dotted;
    struct image target; /* as a cubin */
};

/* Takes whatever it can make sense of, such as SM90 or 90_real. */
bool entry_parse(struct span word, struct entry *entry);
/* How the entry is rightly spelled. */
struct name entry_spelling(struct entry entry);
/* Takes only that spelling. */
bool entry_parse_exact(struct span word, struct entry *entry);

#endif
