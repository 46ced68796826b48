#include "probe/driver.h"

#include "base/system.h"
#include "model/hardware/toolkit.h"

#ifdef _WIN32
#define DRIVER_LIBRARY "nvcuda.dll"
#else
#define DRIVER_LIBRARY "libcuda.so.1"
#endif

/* Returns a symbol that the library lacks, or NULL. */
static const char *bind_calls(void *library, struct driver_calls *call) {
    const char *missing = NULL;
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DRIVER_BIND(field, symbol, parameters)                       \
    call->field = (int(*) parameters)library_find(library, #symbol); \
    missing = call->field ? missing : #symbol;
    /* NOLINTEND(bugprone-macro-parentheses) */
    DRIVER_FUNCTIONS(DRIVER_BIND)
    return missing;
}

static int list_devices(struct arena *arena, struct driver *driver) {
    const struct driver_calls *call = &driver->call;
    int count = 0, code = call->count_devices(&count);
    for (int ordinal = 0; !code && ordinal < count; ordinal++) {
        char name[256] = "";
        int handle = 0, major = 0, minor = 0;
        code = call->get_device(&handle, ordinal);
        code = code ? code : call->get_name(name, sizeof name - 1, handle);
        code = code ? code : call->get_attribute(&major, DRIVER_ATTRIBUTE_MAJOR, handle);
        code = code ? code : call->get_attribute(&minor, DRIVER_ATTRIBUTE_MINOR, handle);
        *PUSH(arena, &driver->devices) = (struct device){
            handle, {capability_of_number(major * 10 + minor), span_copy(arena, span_of(name))}};
    }
    if (code)
        driver->devices.count = 0;
    return code;
}

struct driver driver_open(struct arena *arena) {
    struct driver driver = {.state = DRIVER_ABSENT};
    struct error error;
    void *library = library_open(DRIVER_LIBRARY, &error);
    if (!library) {
        driver.message = text_format(arena, "no NVIDIA driver is installed (%s)", error.message);
        return driver;
    }
    driver.state = DRIVER_FAILING;
    const char *missing = bind_calls(library, &driver.call);
    if (missing) {
        driver.message = text_format(
            arena, "the NVIDIA driver is too old or broken: " DRIVER_LIBRARY " lacks %s", missing);
        return driver;
    }
    int version = 0, code = driver.call.initialize(0);
    if (driver.call.get_version(&version) == 0)
        driver.version = version / 1000 * 100 + version % 1000 / 10;
    code = code ? code : list_devices(arena, &driver);

    if (code == DRIVER_STUB_LIBRARY) {
        driver.state = DRIVER_STUB;
        driver.message = DRIVER_LIBRARY " is the toolkit's stub for linking, not a driver; take "
                                        "the stubs folder off the library path";
    } else if (code && code != DRIVER_NO_DEVICE) {
        driver.message = text_format(
            arena, "the NVIDIA driver is installed but fails (%s)%s",
            driver_error_text(arena, &driver, code),
            code == DRIVER_SYSTEM_DRIVER_MISMATCH || code == DRIVER_COMPAT_NOT_SUPPORTED_ON_DEVICE
                ? "; " DRIVER_LIBRARY
                  " does not suit the kernel's driver or the GPU, so take any compat folder off "
                  "the library path, or restart after an update"
                : "");
    } else if (driver.devices.count == 0) {
        driver.state = DRIVER_EMPTY;
        driver.message = "the NVIDIA driver sees no device; if there is one, check "
                         "CUDA_VISIBLE_DEVICES and a container's access to it";
    } else {
        driver.state = DRIVER_READY;
        driver.message = text_format(arena, "the NVIDIA driver supports CUDA %s",
                                     version_name(driver.version).text);
    }
    return driver;
}

int driver_branch(const struct driver *driver) {
    return driver->version ? driver_for_jit(driver->version) : 0;
}

const char *driver_state_name(enum driver_state state) {
    static const char *const names[] = {"absent", "stub", "failing", "no-device", "ready"};
    return names[state];
}

const char *driver_error_text(struct arena *arena, const struct driver *driver, int code) {
    const char *name = NULL;
    if (driver->call.get_error_name(code, &name) != 0 || !name)
        return text_format(arena, "error %d", code);
    return text_format(arena, "error %d, %s", code, name);
}
