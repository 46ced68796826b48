#include "verify/driver_errors.h"

#include "model/hardware/drivers.h"

/* The numbers are those of cuda.h. */
const char *driver_error_of_machine(int code) {
    if (code == DRIVER_OUT_OF_MEMORY)
        return "is out of memory";
    if (code == DRIVER_DEVICE_UNAVAILABLE || code == DRIVER_CONTEXT_IN_USE)
        return "is busy, or another process has it exclusively";
    if (driver_error_is_lack_of_jit(code))
        return "cannot compile PTX, as the driver's compiler is missing or turned off";
    if (code == DRIVER_ECC_UNCORRECTABLE || code == DRIVER_CONTAINED)
        return "has a hardware fault";
    if (code == DRIVER_OPERATING_SYSTEM ||
        (code >= DRIVER_SYSTEM_NOT_READY && code <= DRIVER_MPS_LAST_ERROR))
        return "cannot be used";
    return NULL;
}

bool driver_error_is_lack_of_jit(int code) {
    return code == DRIVER_JIT_COMPILER_NOT_FOUND || code == DRIVER_JIT_DISABLED;
}

bool driver_error_is_sticky(int code) {
    return code == DRIVER_ILLEGAL_ADDRESS || code == DRIVER_LAUNCH_TIMEOUT ||
           code == DRIVER_ASSERT ||
           (code >= DRIVER_HARDWARE_STACK_ERROR && code <= DRIVER_LAUNCH_FAILED);
}

static const char *newer_driver(struct arena *arena, int oldest) {
    return oldest ? text_format(arena, "driver %d or later", oldest) : "a newer driver";
}

const char *driver_error_explained(struct arena *arena, const struct driver *driver,
                                   const struct shape *shape, int code) {
    int isa = shape->ptx_isa, toolkit = toolkit_for_ptx_isa(isa / 100, isa % 100);
    struct name supported = version_name(driver->version);
    switch (code) {
    case DRIVER_NO_BINARY_FOR_GPU:
        return ": the driver takes none of its images; build a cubin for this GPU";
    case DRIVER_INVALID_PTX:
        return ": the driver cannot compile its PTX for this GPU; build a cubin for it";
    case DRIVER_UNSUPPORTED_PTX_VERSION:
        return text_format(arena,
                           ": its PTX is too new for this driver, which supports CUDA %s; build a "
                           "cubin for this GPU, or use %s",
                           supported.text,
                           newer_driver(arena, toolkit ? driver_for_jit(toolkit) : 0));
    case DRIVER_INVALID_IMAGE:
        if (shape->toolkit / 100 > driver->version / 100)
            return text_format(
                arena, ": it was built by CUDA %d, and this driver supports CUDA %s; use %s",
                shape->toolkit / 100, supported.text,
                newer_driver(arena, driver_for_cubins(shape->toolkit)));
        if (shape->zstd.count && driver_for_jit(driver->version) < ZSTD_FIRST_DRIVER)
            return text_format(arena,
                               ": its images are compressed with zstd; use %s, or build with "
                               "--compress-mode=speed",
                               newer_driver(arena, ZSTD_FIRST_DRIVER));
        return ": the driver cannot read the image, which is damaged, or is in a format or a "
               "compression that is newer than the driver";
    default:
        return "";
    }
}
