// Blackwell 12.x: each warp multiplies 16 rows with a block-scaled MMA, here with scales of one.
#include "tile_archpolicy.h"
#include "tile_kernels.h"

static __global__ void block_scaled_kernel(Tile *tile) {
#if TILE_DEVICE_HAS_BLOCK_SCALED_MMA
    const unsigned one = 127; // as a ue8m0 exponent
    const std::uint8_t *b = tile->b[threadIdx.x % 32 / 4];
    int column = threadIdx.x % 4 * 4;
    unsigned a[4];
    float c[4] = {};
    load_fragment(tile, a);
    asm volatile("mma.sync.aligned.m16n8k32.row.col.kind::mxf8f6f4.block_scale.scale_vec::1X"
                 ".f32.e4m3.e4m3.f32.ue8m0 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9},"
                 " {%0, %1, %2, %3}, %10, {0, 0}, %10, {0, 0};"
                 : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(load_four(b, column)),
                   "r"(load_four(b, column + 16)), "r"(one));
    store_fragment(tile, c);
#elif defined(__CUDA_ARCH__)
#error "this file is for targets with block-scaled MMA"
#endif
}

void launch_block_scaled(Tile *tile) {
    block_scaled_kernel<<<1, tile_threads>>>(tile);
}
