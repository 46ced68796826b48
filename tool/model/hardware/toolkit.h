/* CUDA toolkits. A version is major * 100 + minor: 1208 for 12.8. A driver is its branch: 570. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_TOOLKIT_H
#define ARCHPOLICY_MODEL_HARDWARE_TOOLKIT_H

#include "model/hardware/gpu.h"

struct toolkit {
    int version;
    struct image_set targets;   /* as cubins */
    bool is_clang;              /* clang is the compiler, and `targets` are those that both know */
    bool clang_adds_ptx;        /* without a flag that asks for it */
    struct image clang_default; /* its target when no flag names one */
};

/* The toolkits that have a target. `last` is 0 while the newest one still has it. */
struct lifetime {
    int first, last;
};

struct name version_name(int version); /* "12.8" */
/* Reads 12.8 and 12.8.1, whether or not the table has that toolkit. */
bool version_parse(struct span text, int *version);
/* Reads 570 and 570.86.10. */
bool driver_parse(struct span text, int *driver);

/* The table's versions, ascending. */
size_t toolkit_count(void);
int toolkit_version_at(size_t index);
int toolkit_newest_version(void);
/* False if the table lacks that version. */
bool toolkit_from_table(int version, struct toolkit *toolkit);

/* Whether the toolkit builds the target of `image`. */
bool toolkit_offers(const struct toolkit *toolkit, struct image image);
/* The toolkit's number for a GPU (101 for Thor before CUDA 13), or 0 if it has none. */
int toolkit_number_for(const struct toolkit *toolkit, int capability);
/* False if no toolkit of the table has the target. */
bool target_lifetime(struct image image, struct lifetime *lifetime);
bool lifetime_has(struct lifetime lifetime, int version);
/* Intersects `all` with `own`. {0} stands for every toolkit. False if none is left. */
bool lifetime_narrow(struct lifetime *all, struct lifetime own);

/* The toolkits that have a GPU under any number; false if none has. */
bool gpu_lifetime(int capability, struct lifetime *lifetime);
/* What gets built when no flag names a target. */
struct image toolkit_default_target(const struct toolkit *toolkit);
/* Whether it is the default target of some nvcc. */
bool target_is_a_default(struct image target);

/* For a toolkit past the table, these give the last that is known, which is a lower bound. */
int driver_for_cubins(int version); /* loads the toolkit's cubins */
int driver_for_jit(int version);    /* compiles the toolkit's PTX */
/* The oldest toolkit that writes a PTX ISA version, or 0 if the ISA is past the table. An ISA
 * older than the table gives the table's oldest toolkit. */
int toolkit_for_ptx_isa(int major, int minor);

#endif
