/* Which drivers can load an image, and run it on a GPU. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_DRIVERS_H
#define ARCHPOLICY_MODEL_HARDWARE_DRIVERS_H

#include "model/rules/finding.h"
#include "model/verdict/artifact.h"
#include "model/verdict/coverage.h"

/* By the nvcc manual, on --compress-mode. */
enum { ZSTD_FIRST_DRIVER = 550 };
/* From JetPack 7.2, Orin runs sm_80 and sm_86 too. */
enum { CAPABILITY_ORIN = 87, ORIN_8X_TOOLKIT = 1302, ORIN_8X_DRIVER = 595 };

struct driver_need {
    int oldest;       /* 0 if nothing bounds it */
    enum cause unmet; /* why the driver that was asked about will not do, or CAUSE_NONE */
};

/* The oldest and the newest driver that support a GPU. 0 for no limit that the table knows. */
int driver_first_for_gpu(int capability);
int driver_last_for_gpu(int capability);

/* A rough upper bound on the time that the driver takes to compile this much PTX. */
uint64_t driver_jit_seconds(uint64_t ptx_bytes);

/* The driver that a fatbin needs on any GPU. `driver` is the one to ask about, or 0. */
struct driver_need driver_need_to_load(const struct shape *shape, int driver);
/* The same for one of its images on one GPU. */
struct driver_need driver_need_to_run(const struct shape *shape, struct image image, int capability,
                                      int driver);

#endif
