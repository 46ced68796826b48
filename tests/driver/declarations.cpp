// Compiles only if the tool's own declarations of the driver match the toolkit's cuda.h in the
// number, size and pointer-ness of the parameters, and in each constant.
#include <cuda.h>
#include <type_traits>

#include "driver_functions.h" // cut from tool/probe/driver.h by the test

template <class Ours, class Theirs> constexpr bool alike() {
    return sizeof(Ours) == sizeof(Theirs) && std::is_pointer_v<Ours> == std::is_pointer_v<Theirs>;
}

template <class... Ours, class... Theirs>
constexpr bool matches(int (*)(Ours...), CUresult (*)(Theirs...)) {
    return (alike<Ours, Theirs>() && ...);
}

#define TEXT(name) #name
#define EXPANDED_TEXT(name) TEXT(name)
// A name that cuda.h redirects to a later version would be the old function in the library.
#define CHECK(field, symbol, parameters)                                               \
    static_assert(matches(static_cast<int(*) parameters>(nullptr), &symbol), #symbol); \
    static_assert(sizeof #symbol == sizeof EXPANDED_TEXT(symbol), #symbol);
DRIVER_FUNCTIONS(CHECK)

static_assert(+DRIVER_STUB_LIBRARY == CUDA_ERROR_STUB_LIBRARY);
static_assert(+DRIVER_NO_DEVICE == CUDA_ERROR_NO_DEVICE);
static_assert(+DRIVER_NO_BINARY_FOR_GPU == CUDA_ERROR_NO_BINARY_FOR_GPU);
static_assert(+DRIVER_UNSUPPORTED_PTX_VERSION == CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
static_assert(+DRIVER_OUT_OF_MEMORY == CUDA_ERROR_OUT_OF_MEMORY);
static_assert(+DRIVER_DEVICE_UNAVAILABLE == CUDA_ERROR_DEVICE_UNAVAILABLE);
static_assert(+DRIVER_INVALID_IMAGE == CUDA_ERROR_INVALID_IMAGE);
static_assert(+DRIVER_ECC_UNCORRECTABLE == CUDA_ERROR_ECC_UNCORRECTABLE);
static_assert(+DRIVER_CONTEXT_IN_USE == CUDA_ERROR_CONTEXT_ALREADY_IN_USE);
static_assert(+DRIVER_INVALID_PTX == CUDA_ERROR_INVALID_PTX);
static_assert(+DRIVER_ILLEGAL_ADDRESS == CUDA_ERROR_ILLEGAL_ADDRESS);
static_assert(+DRIVER_LAUNCH_TIMEOUT == CUDA_ERROR_LAUNCH_TIMEOUT);
static_assert(+DRIVER_ASSERT == CUDA_ERROR_ASSERT);
static_assert(+DRIVER_HARDWARE_STACK_ERROR == CUDA_ERROR_HARDWARE_STACK_ERROR);
static_assert(+DRIVER_LAUNCH_FAILED == CUDA_ERROR_LAUNCH_FAILED);
static_assert(+DRIVER_SYSTEM_NOT_READY == CUDA_ERROR_SYSTEM_NOT_READY);
static_assert(+DRIVER_MPS_LAST_ERROR == CUDA_ERROR_MPS_CLIENT_TERMINATED);
static_assert(+DRIVER_JIT_COMPILER_NOT_FOUND == CUDA_ERROR_JIT_COMPILER_NOT_FOUND);
static_assert(+DRIVER_JIT_DISABLED == CUDA_ERROR_JIT_COMPILATION_DISABLED);
#if CUDA_VERSION >= 12080
static_assert(+DRIVER_CONTAINED == CUDA_ERROR_CONTAINED);
#endif
static_assert(+DRIVER_OPERATING_SYSTEM == CUDA_ERROR_OPERATING_SYSTEM);
static_assert(+DRIVER_FUNCTION_MAX_THREADS == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
static_assert(+DRIVER_NOT_FOUND == CUDA_ERROR_NOT_FOUND);
static_assert(+DRIVER_ATTRIBUTE_MAJOR == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
static_assert(+DRIVER_ATTRIBUTE_MINOR == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
