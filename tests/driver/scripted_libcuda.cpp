// A stand-in for libcuda, scripted by environment variables. It reads fatbins and decides what runs
// by its own code, and executes the real test kernel's source on the CPU.
//
//   SCRIPTED_GPUS        name:major.minor, with ',' between
//   SCRIPTED_INIT        what cuInit returns
//   SCRIPTED_VERSION     its version of CUDA, if not 12080
//   SCRIPTED_LOAD        what a load returns on the last GPU
//   SCRIPTED_LAUNCH      what a launch ends with on the last GPU
//   SCRIPTED_CONTEXT     what taking the last GPU's context returns
//   SCRIPTED_WRONG       the last GPU gets one bit of the result wrong
//   SCRIPTED_RUNS_ALL    any image runs anywhere
//   SCRIPTED_PTX         the newest PTX ISA that the JIT takes, such as 88
//   SCRIPTED_NO_JIT      what a load of any PTX returns
//   SCRIPTED_SICK        on the last GPU, the built-in kernel gets a wrong result (1), or this
//   error SCRIPTED_LOSES       a part of the names of kernels that it does not find
//   SCRIPTED_THREADS     every kernel's block limit, if not 1024
//   SCRIPTED_KEEP        a file for the built-in kernel's PTX
//
// LOAD, LAUNCH and WRONG spare the built-in kernel.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#ifdef _WIN32
extern "C" __declspec(dllimport) unsigned long GetEnvironmentVariableA(const char *, char *,
                                                                       unsigned long);
#endif

namespace {

struct Gpu {
    std::string name;
    unsigned major, minor;
};

struct Module {
    unsigned arch;
    std::string bytes;
    bool is_compressed, is_builtin;
};

std::vector<Gpu> gpus;
Gpu *current;
bool eager, past_barrier;
unsigned running_arch;
bool running_builtin, forces_ptx, disables_ptx;
struct {
    unsigned x;
} threadIdx;

int setting(const char *name) {
    const char *value = std::getenv(name);
    return value ? std::atoi(value) : 0;
}

int setting_for_last(const char *name, const Gpu *gpu) {
    return gpu == &gpus.back() ? setting(name) : 0;
}

// On Windows this library's C runtime has a copy of the environment of its own.
std::string variable(const char *name) {
#ifdef _WIN32
    char value[16] = "";
    GetEnvironmentVariableA(name, value, sizeof value);
#else
    const char *value = std::getenv(name) ? std::getenv(name) : "";
#endif
    return value;
}

template <class Field> Field field(const char *bytes, std::size_t offset) {
    Field value;
    std::memcpy(&value, bytes + offset, sizeof value);
    return value;
}

bool fits(bool ptx, unsigned arch, std::uint64_t flags) {
    unsigned own = current->major * 10 + current->minor;
    if (flags & 0x100000)
        return arch == own;
    return arch <= own && (arch / 10 == current->major || (ptx && !(flags & 0x200000)));
}

int load_ptx_text(void **module, const char *text) {
    unsigned arch = std::atoi(std::strstr(text, ".target sm_") + 11);
    bool is_builtin = std::strstr(text, "archpolicy_builtin_kernel") != nullptr;
    const char *path = std::getenv("SCRIPTED_KEEP");
    if (std::FILE *file = is_builtin && path ? std::fopen(path, "wb") : nullptr) {
        std::fputs(text, file);
        std::fclose(file);
    }
    int code = disables_ptx ? 223 : !fits(true, arch, 0) ? 218 : setting("SCRIPTED_NO_JIT");
    code = code || is_builtin ? code : setting_for_last("SCRIPTED_LOAD", current);
    if (!code)
        *module = new Module{arch, text, false, is_builtin};
    return code;
}

} // namespace

// Every thread runs up to the barrier, and then every thread runs to the end.
#define __global__
#define __shared__ static
#define __CUDA_ARCH__ (running_arch * 10)
#define __syncthreads() \
    if (!past_barrier)  \
    return
#include "../../cmake/test_kernel.cu"

extern "C" {

int cuInit(unsigned) {
    const char *rest = std::getenv("SCRIPTED_GPUS");
    eager = variable("CUDA_MODULE_LOADING") == "EAGER";
    forces_ptx = variable("CUDA_FORCE_PTX_JIT") == "1";
    disables_ptx = variable("CUDA_DISABLE_PTX_JIT") == "1";
    char name[100];
    Gpu gpu;
    int used = 0;
    gpus.clear();
    while (rest && std::sscanf(rest, "%99[^:]:%u.%u%n", name, &gpu.major, &gpu.minor, &used) == 3) {
        gpu.name = name;
        gpus.push_back(gpu);
        rest += used + (rest[used] == ',');
    }
    return setting("SCRIPTED_INIT") ? setting("SCRIPTED_INIT") : gpus.empty() ? 100 : 0;
}

int cuDriverGetVersion(int *version) {
    *version = setting("SCRIPTED_VERSION") ? setting("SCRIPTED_VERSION") : 12080;
    return 0;
}

int cuGetErrorName(int code, const char **name) {
    if (code != 209)
        return 1;
    *name = "CUDA_ERROR_NO_BINARY_FOR_GPU";
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = static_cast<int>(gpus.size());
    return 0;
}

// Handles differ from ordinals, so that mixing them up shows.
int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal + 1000;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device) {
    std::snprintf(name, size, "%s", gpus.at(device - 1000).name.c_str());
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    const Gpu &gpu = gpus.at(device - 1000);
    *value = attribute == 75 ? gpu.major : gpu.minor;
    return attribute == 75 || attribute == 76 ? 0 : 1;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &gpus.at(device - 1000);
    return setting_for_last("SCRIPTED_CONTEXT", &gpus.at(device - 1000));
}

int cuDevicePrimaryCtxRelease_v2(int) {
    return 0;
}

int cuCtxSetCurrent(void *context) {
    current = static_cast<Gpu *>(context);
    return 0;
}

static int sticky; // a failed launch fails every later load too

int cuCtxSynchronize() {
    int code = setting_for_last(running_builtin ? "SCRIPTED_SICK" : "SCRIPTED_LAUNCH", current);
    code = code == 1 ? 0 : code;
    sticky = code >= 700 ? code : 0;
    return code;
}

int cuModuleLoadData(void **module, const void *image) {
    const char *bytes = static_cast<const char *>(image);
    if (sticky)
        return sticky;
    if (current && std::strstr(bytes, ".target sm_"))
        return load_ptx_text(module, bytes);
    if (!current || field<std::uint32_t>(bytes, 0) != 0xBA55ED50)
        return current ? 200 : 201;
    std::size_t size = 16 + field<std::uint64_t>(bytes, 8);
    unsigned cubin = 0, ptx = 0, isa = 0;
    const char *cubin_entry = nullptr, *ptx_entry = nullptr;
    for (const char *entry = bytes + 16; entry < bytes + size;
         entry += field<std::uint32_t>(entry, 4) + field<std::uint64_t>(entry, 8)) {
        unsigned kind = field<std::uint16_t>(entry, 0), arch = field<std::uint32_t>(entry, 0x1C);
        if (!fits(kind == 1, arch, field<std::uint64_t>(entry, 0x28)) &&
            !setting("SCRIPTED_RUNS_ALL"))
            continue;
        if (kind == 2 && !forces_ptx && arch >= cubin) {
            cubin = arch;
            cubin_entry = entry;
        }
        if (kind == 1 && !disables_ptx && arch >= ptx) {
            ptx = arch;
            ptx_entry = entry;
            isa = field<std::uint16_t>(entry, 0x1A) * 10 + field<std::uint16_t>(entry, 0x18);
        }
    }
    int code = setting_for_last("SCRIPTED_LOAD", current), newest = setting("SCRIPTED_PTX");
    if (!cubin && !ptx)
        return 209;
    if (!cubin && newest && isa > static_cast<unsigned>(newest))
        code = 222;
    if (!cubin && !code)
        code = setting("SCRIPTED_NO_JIT");
    if (code && eager) // a lazy load reports nothing until a kernel is used
        return code;
    const char *entry = cubin ? cubin_entry : ptx_entry;
    bool is_compressed = field<std::uint64_t>(entry, 0x28) & 0xF000;
    std::string payload(entry + field<std::uint32_t>(entry, 4), field<std::uint64_t>(entry, 8));
    *module = new Module{cubin ? cubin : ptx, is_compressed ? std::string(bytes, size) : payload,
                         is_compressed, false};
    return 0;
}

int cuModuleUnload(void *module) {
    delete static_cast<Module *>(module);
    return 0;
}

// A compressed image is taken to have any kernel but the test kernel.
int cuModuleGetFunction(void **function, void *module, const char *name) {
    const Module &loaded = *static_cast<Module *>(module);
    const char *lost = std::getenv("SCRIPTED_LOSES");
    bool found = (loaded.is_compressed && !std::strstr(name, "archpolicy_")) ||
                 loaded.bytes.find(name) != std::string::npos;
    *function = module;
    return found && !(lost && std::strstr(name, lost)) ? 0 : 500;
}

int cuFuncGetAttribute(int *value, int attribute, void *) {
    *value = setting("SCRIPTED_THREADS") ? setting("SCRIPTED_THREADS") : 1024;
    return attribute == 0 ? 0 : 1;
}

int cuMemAlloc_v2(unsigned long long *address, std::size_t size) {
    *address = reinterpret_cast<std::uintptr_t>(std::malloc(size));
    return 0;
}

int cuMemFree_v2(unsigned long long address) {
    std::free(reinterpret_cast<void *>(address));
    return 0;
}

int cuMemcpyHtoD_v2(unsigned long long address, const void *bytes, std::size_t size) {
    std::memcpy(reinterpret_cast<void *>(address), bytes, size);
    return 0;
}

int cuMemcpyDtoH_v2(void *bytes, unsigned long long address, std::size_t size) {
    std::memcpy(bytes, reinterpret_cast<void *>(address), size);
    return 0;
}

int cuLaunchKernel(void *function, unsigned, unsigned, unsigned, unsigned threads, unsigned,
                   unsigned, unsigned, void *, void **parameters, void **) {
    unsigned *words = *static_cast<unsigned **>(parameters[0]);
    running_arch = static_cast<Module *>(function)->arch;
    running_builtin = static_cast<Module *>(function)->is_builtin;
    if (threads != 64) // not the test kernel's block
        return threads <= 1024 ? 0 : 1;
    for (bool phase : {false, true}) {
        past_barrier = phase;
        for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++)
            archpolicy_test_kernel_v1(words, *static_cast<unsigned *>(parameters[1]));
    }
    words[threads + 1] ^=
        setting_for_last(running_builtin ? "SCRIPTED_SICK" : "SCRIPTED_WRONG", current);
    return 0;
}
}
