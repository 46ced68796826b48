// Hopper: one warpgroup multiplies the whole tile, with A in registers and B in shared memory.
#include "tile_archpolicy.h"
#include "tile_kernels.h"

static __global__ void wgmma_kernel(Tile *tile) {
#if TILE_DEVICE_HAS_WGMMA
    // Unswizzled, B is two "core matrices" of 8 rows by 16 bytes, one for each half of K.
    __shared__ __align__(128) std::uint8_t b[2][tile_n][16];
    for (int i = threadIdx.x; i < tile_n * tile_k; i += blockDim.x)
        b[i % tile_k / 16][i / tile_k][i % 16] = tile->b[i / tile_k][i % tile_k];
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();

    // The address, the distance to the next core matrix along K, and along N; each in 16 bytes.
    std::uint64_t address = __cvta_generic_to_shared(b) & 0x3FFFF;
    std::uint64_t descriptor = address >> 4 | (sizeof b[0] >> 4) << 16 | (sizeof b >> 4) << 32;
    unsigned a[4];
    float c[4] = {};
    load_fragment(tile, a);
    asm volatile("wgmma.fence.sync.aligned;\n"
                 "wgmma.mma_async.sync.aligned.m64n8k32.f32.e4m3.e4m3"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1;\n"
                 "wgmma.commit_group.sync.aligned;\n"
                 "wgmma.wait_group.sync.aligned 0;"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(descriptor)
                 : "memory");
    store_fragment(tile, c);
#elif defined(__CUDA_ARCH__)
#error "this file is for targets with wgmma"
#endif
}

void launch_wgmma(Tile *tile) {
    wgmma_kernel<<<1, tile_threads>>>(tile);
}
