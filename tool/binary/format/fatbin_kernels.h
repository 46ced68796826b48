/* Lists the kernels of a fatbin in memory, so that verify can ask the driver for each by name. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FATBIN_KERNELS_H
#define ARCHPOLICY_BINARY_FORMAT_FATBIN_KERNELS_H

#include "base/error.h"
#include "base/view.h"
#include "model/verdict/artifact.h"

/* `bytes` are a fatbin, a cubin or PTX. Fills fatbin->kernels with the kernels of all its images,
 * each with its name. If some images could not be read, has_unread_images is set. */
bool fatbin_read_kernels(struct arena *arena, struct view bytes, struct fatbin *fatbin,
                         struct error *error);

struct launchable {
    const char *name; /* mangled */
    int max_threads;  /* in a block; 0 for PTX, where the driver's compiler decides */
};

struct launchables {
    struct launchable *items;
    size_t count, capacity;
};

/* The kernels that one image of such a fatbin is known to have, stubs included. */
struct launchables fatbin_launchables(struct arena *arena, const struct fatbin *fatbin,
                                      struct image image);

#endif
