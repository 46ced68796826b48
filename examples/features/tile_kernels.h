// The special kernels' launchers. Each exists only if tile_archpolicy.h says that it was built.
#pragma once

#include "tile.h"

constexpr int tile_threads = 128;

void launch_wgmma(Tile *tile);
void launch_block_scaled(Tile *tile);

// Both instructions leave each warp with 16 rows of the result, four values to a thread.
inline __device__ void store_fragment(Tile *tile, const float (&c)[4]) {
    int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    tile->c[row][column] = c[0];
    tile->c[row][column + 1] = c[1];
    tile->c[row + 8][column] = c[2];
    tile->c[row + 8][column + 1] = c[3];
}

// Four neighbouring values of a row, as the instructions take them in one register.
inline __device__ unsigned load_four(const std::uint8_t *row, int column) {
    return *reinterpret_cast<const unsigned *>(row + column);
}

// Both instructions take this thread's part of A in the same four registers.
inline __device__ void load_fragment(const Tile *tile, unsigned (&a)[4]) {
    int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 4;
    a[0] = load_four(tile->a[row], column);
    a[1] = load_four(tile->a[row + 8], column);
    a[2] = load_four(tile->a[row], column + 16);
    a[3] = load_four(tile->a[row + 8], column + 16);
}
