// ArchPolicy's test kernel. `archpolicy verify` finds it by name, launches one block, and checks
// each word on the host; tool/verify/test_kernel.c has the other half of this layout.
//
//   words[0]       the number of the target that this image was compiled for, such as 90
//   words[1]       its variant: 0 plain, 1 for a, 2 for f
//   words[2 + i]   in: any value; out: that value * 2654435761 + the next thread's value + seed

extern "C" __global__ void archpolicy_test_kernel_v1(unsigned *words, unsigned seed) {
#ifdef __CUDA_ARCH__
    __shared__ unsigned values[64];
    unsigned thread = threadIdx.x;
    values[thread] = words[2 + thread];
    __syncthreads();
    words[2 + thread] = values[thread] * 2654435761u + values[(thread + 1) % 64] + seed;
    if (thread != 0)
        return;
    words[0] = __CUDA_ARCH__ / 10;
    // Up to CUDA 12.8 an a target has only the macro with its own number in it.
#if defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FEAT_SM90_ALL) ||      \
    defined(__CUDA_ARCH_FEAT_SM100_ALL) || defined(__CUDA_ARCH_FEAT_SM101_ALL) || \
    defined(__CUDA_ARCH_FEAT_SM120_ALL)
    words[1] = 1;
#elif defined(__CUDA_ARCH_FAMILY_SPECIFIC__)
    words[1] = 2;
#else
    words[1] = 0;
#endif
#else
    (void)words;
    (void)seed;
#endif
}
