// The generic kernel, which every GPU of the list gets, and the choice among the three.
#include "tile_archpolicy.h"
#include "tile_kernels.h"

static __device__ float from_e4m3(std::uint8_t bits) {
    int exponent = bits >> 3 & 15, fraction = bits & 7;
    float size = exponent ? ldexpf(8 + fraction, exponent - 10) : ldexpf(fraction, -9);
    return bits & 128 ? -size : size;
}

static __global__ void generic_kernel(Tile *tile) {
    for (int i = threadIdx.x; i < tile_m * tile_n; i += blockDim.x) {
        float sum = 0;
        for (int k = 0; k < tile_k; k++)
            sum += from_e4m3(tile->a[i / tile_n][k]) * from_e4m3(tile->b[i % tile_n][k]);
        tile->c[i / tile_n][i % tile_n] = sum;
    }
}

static const char *launch_best(Tile *tile, int major, int minor) {
#if TILE_HAS_WGMMA
    if (tile_wgmma_runs_on(major, minor)) {
        launch_wgmma(tile);
        return "wgmma";
    }
#endif
#if TILE_HAS_BLOCK_SCALED_MMA
    if (tile_block_scaled_mma_runs_on(major, minor)) {
        launch_block_scaled(tile);
        return "block-scaled-mma";
    }
#endif
    generic_kernel<<<1, tile_threads>>>(tile);
    return "generic";
}

bool tile_capability(int *major, int *minor) {
    int device = 0;
    return cudaGetDevice(&device) == cudaSuccess &&
           cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device) ==
               cudaSuccess &&
           cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device) == cudaSuccess;
}

const char *tile_multiply(Tile *tile) {
    int major = 0, minor = 0;
    Tile *copy = nullptr;
    if (!tile_capability(&major, &minor) || cudaMalloc(&copy, sizeof *copy) != cudaSuccess)
        return nullptr;
    cudaMemcpy(copy, tile, sizeof *copy, cudaMemcpyHostToDevice);
    const char *kernel = launch_best(copy, major, minor);
    cudaMemcpy(tile, copy, sizeof *copy, cudaMemcpyDeviceToHost);
    cudaFree(copy);
    return cudaGetLastError() == cudaSuccess ? kernel : nullptr;
}
