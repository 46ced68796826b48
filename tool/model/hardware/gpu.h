/* GPUs. A capability is major * 10 + minor: 89 for 8.9, 120 for 12.0. Thor is always 110. */
#ifndef ARCHPOLICY_MODEL_HARDWARE_GPU_H
#define ARCHPOLICY_MODEL_HARDWARE_GPU_H

#include "base/error.h"
#include "model/hardware/image.h"

/* A major that does not exist yet; above every target. */
enum { CAPABILITY_FUTURE = 10000 };
/* Thor's target has the second number before CUDA 13. */
enum { CAPABILITY_THOR = 110, OLD_THOR_NUMBER = 101 };

enum platform { PLATFORM_X86_64, PLATFORM_AARCH64 };

struct gpu {
    int capability;
    const char *name; /* the product that the user or the driver named, or NULL */
};

enum { FLEET_LIMIT = 64 };

/* A set of GPUs: one for each capability, ascending. Starts as {0}; copied by value. */
struct fleet {
    size_t count;
    struct gpu items[FLEET_LIMIT];
};

/* The capability that a target's number stands for: itself, except 110 for 101. */
int capability_of_number(int number);
struct name capability_name(int capability); /* "8.9", "future" */
/* Reads 8.9, 89, sm_89 and compute_89, whether or not such a GPU is known. */
bool capability_parse(struct span text, int *capability);
/* "RTX 4090, L4"; "later GPUs" for the future; "" where no product is known. */
const char *capability_products(int capability);
/* True for the Jetsons and 8.8: they run only their own cubin, and no other GPU runs that. */
bool capability_is_isolated(int capability);
/* The Jetsons and GB10 have their own Arm CPU. */
bool capability_needs_arm(int capability);

const char *platform_name(enum platform platform);
bool platform_parse(struct span text, enum platform *platform);

/* Keeps the first name of a capability. False only when the fleet is full. */
bool fleet_add(struct fleet *fleet, struct gpu gpu);
bool fleet_has(const struct fleet *fleet, int capability);
/* The GPUs that count on a platform without being named, from `minimum` up. */
struct fleet fleet_of_platform(enum platform platform, int minimum);
/* Every GPU of the table, on any platform. */
struct fleet fleet_of_all(void);
/* Adds a product, a capability or a generation. Refuses a name that could mean several. */
bool fleet_add_named(struct arena *arena, struct fleet *fleet, struct span name,
                     enum platform platform, struct error *error);

/* "RTX 5090 (12.0)" */
const char *gpu_describe(struct arena *arena, struct gpu gpu);
/* "B200 (10.0), RTX 5090 (12.0) and every later GPU" */
const char *fleet_describe(struct arena *arena, const struct fleet *fleet);

#endif
