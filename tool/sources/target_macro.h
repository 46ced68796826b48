/* The macros by which device code learns its target: nvcc's own, and those of CCCL. */
#ifndef ARCHPOLICY_SOURCES_TARGET_MACRO_H
#define ARCHPOLICY_SOURCES_TARGET_MACRO_H

#include "model/hardware/image.h"

enum target_macro_kind {
    TARGET_MACRO_ARCH,     /* __CUDA_ARCH__ */
    TARGET_MACRO_SPECIFIC, /* the same number, for an a target only */
    TARGET_MACRO_FAMILY,   /* for an a or f target only */
    TARGET_MACRO_FEATURE,  /* defined for the a target of `number` */
    TARGET_MACRO_AT_LEAST, /* NV_PROVIDES_SM_89 */
    TARGET_MACRO_EXACTLY,
    TARGET_MACRO_OTHER, /* begins like one of these, but its meaning is not known */
};

struct target_macro {
    enum target_macro_kind kind;
    int number;
};

/* Every such name contains one of these. */
#define TARGET_MACRO_PARTS "_ARCH", "NV_"

bool target_macro_parse(struct span name, struct target_macro *macro);
/* 0 where it is not defined. `toolkit` is a version, or 0 for the newest. */
int target_macro_value(struct target_macro macro, struct image target, int toolkit);

#endif
