#include "verify/test_kernel.h"

enum { KERNEL_THREADS = 64, KERNEL_HEADER = 2, KERNEL_WORDS = KERNEL_HEADER + KERNEL_THREADS };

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
