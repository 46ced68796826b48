#include "model/hardware/drivers.h"

#include "model/hardware/toolkit.h"

/* By NVIDIA's deprecation schedule: Kepler; then Maxwell, Pascal and Volta. */
static const struct { int below, driver; } last_drivers[] = {{50, 470}, {75, 580}};

int driver_first_for_gpu(int capability) {
    struct lifetime lifetime;
    if (!gpu_lifetime(capability, &lifetime) || lifetime.first < toolkit_version_at(0))
        return 0;
    return driver_for_jit(lifetime.first);
}

int driver_last_for_gpu(int capability) {
    for (size_t i = 0; i < COUNT_OF(last_drivers); i++)
        if (capability < last_drivers[i].below)
            return last_drivers[i].driver;
    return 0;
}

/* PTX newer than the table needs at least the table's newest driver. A list has no PTX version. */
static int driver_for_ptx(const struct shape *shape) {
    if (!shape->ptx_isa)
        return shape->toolkit ? driver_for_jit(shape->toolkit) : 0;
    int toolkit = toolkit_for_ptx_isa(shape->ptx_isa / 100, shape->ptx_isa % 100);
    return driver_for_jit(toolkit ? toolkit : toolkit_newest_version());
}

/* The highest of the bounds. The cause is that of the first one that `driver` does not meet. */
static struct driver_need greatest_need(const struct driver_need *bounds, size_t count,
                                        int driver) {
    struct driver_need need = {0};
    for (size_t i = 0; i < count; i++) {
        if (bounds[i].oldest > need.oldest)
            need.oldest = bounds[i].oldest;
        if (!need.unmet && driver && driver < bounds[i].oldest)
            need.unmet = bounds[i].unmet;
    }
    return need;
}

struct driver_need driver_need_to_load(const struct shape *shape, int driver) {
    const struct driver_need bounds[] = {
        {shape->toolkit ? driver_for_cubins(shape->toolkit) : 0, CAUSE_TOOLKIT_DRIVER},
        {shape->zstd.count && shape->zstd.count == shape->images.count ? ZSTD_FIRST_DRIVER : 0,
         CAUSE_ZSTD_DRIVER},
    };
    return greatest_need(bounds, COUNT_OF(bounds), driver);
}

struct driver_need driver_need_to_run(const struct shape *shape, struct image image, int capability,
                                      int driver) {
    bool is_other_8x_on_orin = image.kind == IMAGE_CUBIN && !image_runs_on(image, capability);
    const struct driver_need bounds[] = {
        driver_need_to_load(shape, driver),
        /* NVIDIA's CUDA 12 libraries use zstd only for Blackwell; older drivers load the rest. */
        {image_set_has(&shape->zstd, image) ? ZSTD_FIRST_DRIVER : 0, CAUSE_ZSTD_DRIVER},
        {image.kind == IMAGE_PTX ? driver_for_ptx(shape) : 0, CAUSE_PTX_DRIVER},
        {is_other_8x_on_orin ? ORIN_8X_DRIVER : 0, CAUSE_JETPACK},
        {driver_first_for_gpu(capability), CAUSE_GPU_DRIVER},
    };
    struct driver_need need = greatest_need(bounds, COUNT_OF(bounds), driver);
    int last = driver_last_for_gpu(capability);
    if (last && need.oldest > last)
        need.unmet = CAUSE_NO_DRIVER;
    else if (last && driver > last)
        need.unmet = CAUSE_RETIRED;
    return need;
}

/* ptxas 13.0 takes about 3.4 CPU seconds for a megabyte. */
uint64_t driver_jit_seconds(uint64_t ptx_bytes) {
    enum { BYTES_IN_A_SECOND = 294000 };
    return ptx_bytes / BYTES_IN_A_SECOND + 1;
}
