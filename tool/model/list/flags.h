/* The flags of nvcc and clang that bear on which images are built. */
#ifndef ARCHPOLICY_MODEL_LIST_FLAGS_H
#define ARCHPOLICY_MODEL_LIST_FLAGS_H

#include "base/text.h"

enum flag_kind {
    FLAG_GENCODE, /* takes arch=compute_N,code=... */
    FLAG_ARCH,    /* takes sm_N, compute_N, all, all-major or native */
    FLAG_CODE,    /* takes sm_N and compute_N, with commas between */
    FLAG_CLANG_ARCH,
    FLAG_CLANG_NO_ARCH,
    FLAG_CLANG_PTX,
    FLAG_CLANG_NO_PTX,
    FLAG_CLANG_NEW_DRIVER, /* which leaves PTX out unless it is asked for */
    FLAG_CLANG_OLD_DRIVER,
    FLAG_RDC,
    FLAG_LTO,
    FLAG_COMPRESS_MODE,
    FLAG_NO_COMPRESS,
    FLAG_DEVICE_DEBUG,
    FLAG_COMPILE,
    FLAG_DEVICE_COMPILE,
    FLAG_DEVICE_LINK,
    FLAG_ONLY_CUBIN,
    FLAG_ONLY_PTX,
    FLAG_NO_CODE, /* the run makes no device code */
    FLAG_OPTIONS_FILE,
    FLAG_OUTPUT,
    FLAG_LANGUAGE,
    FLAG_FATBIN_OPTIONS,
    FLAG_OTHER, /* listed so that its value is not taken for a flag or a source */
};

struct flag {
    const char *name, *other_name; /* the second may be NULL */
    enum flag_kind kind;
    bool takes_value; /* after '=', or as the next word */
};

/* Ends with a NULL name. */
extern const struct flag flag_table[];

/* The flag that `word` is, with or without "=value"; or NULL. */
const struct flag *flag_find(struct span word, bool any_case);
/* Whether it is nvcc's -gencode, -arch or -code. `flag` may be NULL. */
bool flag_names_targets(const struct flag *flag);

#endif
