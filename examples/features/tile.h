// The product of two 8-bit floating-point (e4m3) matrices, by the best kernel that the GPU has.
#pragma once

#include <cstdint>

constexpr int tile_m = 64, tile_n = 8, tile_k = 32;

struct Tile {
    std::uint8_t a[tile_m][tile_k];
    std::uint8_t b[tile_n][tile_k]; // transposed
    float c[tile_m][tile_n];        // receives a * b
};

// False if there is no usable GPU.
bool tile_capability(int *major, int *minor);

// Returns the name of the kernel that it used, or nullptr if CUDA failed.
const char *tile_multiply(Tile *tile);
