#include "verify/test_kernel.h"

enum { KERNEL_THREADS = 64, KERNEL_HEADER = 2, KERNEL_WORDS = KERNEL_HEADER + KERNEL_THREADS };

#define BUILTIN_KERNEL_NAME "archpolicy_builtin_kernel"

/* PTX of CUDA 9 for its oldest GPU, so that neither a driver nor a GPU is too old for it. The tab
 * keeps inspect from taking the tool itself for a library with GPU code. */
static const char builtin_kernel_ptx[] =
    ".version\t6.0\n"
    ".target sm_30\n"
    ".address_size 64\n"
    ".visible .entry " BUILTIN_KERNEL_NAME "(.param .u64 words, .param .u32 seed) {\n"
    ".reg .u32 %thread, %next, %value, %other;\n"
    ".reg .u64 %words, %own, %place;\n"
    "ld.param.u64 %words, [words];\n"
    "cvta.to.global.u64 %words, %words;\n"
    "mov.u32 %thread, %tid.x;\n"
    "mad.wide.u32 %own, %thread, 4, %words;\n"
    "ld.global.u32 %value, [%own+8];\n"
    "add.u32 %next, %thread, 1;\n"
    "and.b32 %next, %next, 63;\n"
    "mad.wide.u32 %place, %next, 4, %words;\n"
    "ld.global.u32 %other, [%place+8];\n"
    "bar.sync 0;\n"
    "mad.lo.u32 %value, %value, 2654435761, %other;\n"
    "ld.param.u32 %other, [seed];\n"
    "add.u32 %value, %value, %other;\n"
    "st.global.u32 [%own+8], %value;\n"
    "st.global.u32 [%words], 30;\n"
    "ret;\n"
    "}\n";

static int launch_test_kernel(const struct driver_calls *call, void *function, uint32_t *words,
                              uint32_t seed) {
    size_t size = KERNEL_WORDS * sizeof *words;
    unsigned long long address = 0;
    void *parameters[] = {&address, &seed};
    int code = call->allocate(&address, size);
    if (code)
        return code;
    code = call->upload(address, words, size);
    if (!code)
        code = call->launch(function, 1, 1, 1, KERNEL_THREADS, 1, 1, 0, NULL, parameters, NULL);
    code = code ? code : call->synchronize();
    code = code ? code : call->download(words, address, size);
    call->release(address);
    return code;
}

struct kernel_run test_kernel_run(const struct driver_calls *call, void *function) {
    const uint32_t seed = 0x5EED1234;
    uint32_t input[KERNEL_THREADS], words[KERNEL_WORDS] = {0};
    for (uint32_t i = 0; i < KERNEL_THREADS; i++)
        words[KERNEL_HEADER + i] = input[i] = i * i * 7919 + 17;

    struct kernel_run run = {.code = launch_test_kernel(call, function, words, seed)};
    run.correct = words[0] > 0 && words[0] <= TARGET_NUMBER_LIMIT && words[1] <= VARIANT_FAMILY;
    if (run.correct)
        run.target = image_of(IMAGE_CUBIN, (int)words[0], (enum variant)words[1]);
    for (size_t i = 0; i < KERNEL_THREADS; i++)
        run.correct &= words[KERNEL_HEADER + i] ==
                       input[i] * 2654435761u + input[(i + 1) % KERNEL_THREADS] + seed;
    return run;
}

struct kernel_run builtin_kernel_run(const struct driver_calls *call) {
    void *module = NULL, *function = NULL;
    struct kernel_run run = {.code = call->load_module(&module, builtin_kernel_ptx)};
    if (run.code)
        return run;
    run.code = call->get_function(&function, module, BUILTIN_KERNEL_NAME);
    if (!run.code)
        run = test_kernel_run(call, function);
    call->unload_module(module);
    return run;
}
