/* The CUDA driver, loaded at run time. Declared by hand, so that no CUDA header is needed; a test
 * holds the declarations against the toolkit's cuda.h. */
#ifndef ARCHPOLICY_PROBE_DRIVER_H
#define ARCHPOLICY_PROBE_DRIVER_H

#include "model/hardware/gpu.h"

/* Each returns a CUresult. X(field, symbol, parameters) */
#define DRIVER_FUNCTIONS(X)                                                                    \
    X(initialize, cuInit, (unsigned flags))                                                    \
    X(get_version, cuDriverGetVersion, (int *version))                                         \
    X(get_error_name, cuGetErrorName, (int code, const char **name))                           \
    X(count_devices, cuDeviceGetCount, (int *count))                                           \
    X(get_device, cuDeviceGet, (int *device, int ordinal))                                     \
    X(get_name, cuDeviceGetName, (char *name, int size, int device))                           \
    X(get_attribute, cuDeviceGetAttribute, (int *value, int attribute, int device))            \
    X(retain_context, cuDevicePrimaryCtxRetain, (void **context, int device))                  \
    X(release_context, cuDevicePrimaryCtxRelease_v2, (int device))                             \
    X(set_context, cuCtxSetCurrent, (void *context))                                           \
    X(synchronize, cuCtxSynchronize, (void))                                                   \
    X(load_module, cuModuleLoadData, (void **module, const void *image))                       \
    X(unload_module, cuModuleUnload, (void *module))                                           \
    X(get_function, cuModuleGetFunction, (void **function, void *module, const char *name))    \
    X(get_function_attribute, cuFuncGetAttribute, (int *value, int attribute, void *function)) \
    X(allocate, cuMemAlloc_v2, (unsigned long long *address, size_t size))                     \
    X(release, cuMemFree_v2, (unsigned long long address))                                     \
    X(upload, cuMemcpyHtoD_v2, (unsigned long long address, const void *bytes, size_t size))   \
    X(download, cuMemcpyDtoH_v2, (void *bytes, unsigned long long address, size_t size))       \
    X(launch, cuLaunchKernel,                                                                  \
      (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,    \
       unsigned block_y, unsigned block_z, unsigned shared, void *stream, void **parameters,   \
       void **extra))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator cannot be parenthesised */
#define DRIVER_FIELD(field, symbol, parameters) int(*field) parameters;
struct driver_calls {
    DRIVER_FUNCTIONS(DRIVER_FIELD)
};

enum {
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_STUB_LIBRARY = 34,
    DRIVER_DEVICE_UNAVAILABLE = 46,
    DRIVER_NO_DEVICE = 100,
    DRIVER_INVALID_IMAGE = 200,
    DRIVER_NO_BINARY_FOR_GPU = 209,
    DRIVER_ECC_UNCORRECTABLE = 214,
    DRIVER_CONTEXT_IN_USE = 216,
    DRIVER_INVALID_PTX = 218,
    DRIVER_JIT_COMPILER_NOT_FOUND = 221,
    DRIVER_UNSUPPORTED_PTX_VERSION = 222,
    DRIVER_JIT_DISABLED = 223,
    DRIVER_CONTAINED = 226,
    DRIVER_OPERATING_SYSTEM = 304,
    DRIVER_NOT_FOUND = 500,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_LAUNCH_TIMEOUT = 702,
    DRIVER_ASSERT = 710,
    DRIVER_HARDWARE_STACK_ERROR = 714,
    DRIVER_LAUNCH_FAILED = 719,
    DRIVER_SYSTEM_NOT_READY = 802,
    DRIVER_SYSTEM_DRIVER_MISMATCH = 803,
    DRIVER_COMPAT_NOT_SUPPORTED_ON_DEVICE = 804,
    DRIVER_MPS_LAST_ERROR = 810,
    DRIVER_ATTRIBUTE_MAJOR = 75,
    DRIVER_ATTRIBUTE_MINOR = 76,
    DRIVER_FUNCTION_MAX_THREADS = 0,
};

/* DRIVER_STUB is the toolkit's library for linking. DRIVER_EMPTY works, but sees no GPU. */
enum driver_state { DRIVER_ABSENT, DRIVER_STUB, DRIVER_FAILING, DRIVER_EMPTY, DRIVER_READY };

struct device {
    int handle;
    struct gpu gpu;
};

struct driver {
    enum driver_state state;
    const char *message; /* the state in plain words */
    int version;         /* the newest toolkit whose PTX it compiles, or 0 */
    struct {
        struct device *items;
        size_t count, capacity;
    } devices; /* empty unless DRIVER_READY */
    struct driver_calls call;
};

/* Having no driver or no device is an answer, so this cannot fail. */
struct driver driver_open(struct arena *arena);
const char *driver_state_name(enum driver_state state);
/* The oldest driver branch that supports this driver's version of CUDA, such as 570; 0 if the
 * version is not known. */
int driver_branch(const struct driver *driver);
/* "error 209, CUDA_ERROR_NO_BINARY_FOR_GPU" */
const char *driver_error_text(struct arena *arena, const struct driver *driver, int code);

#endif
