// Says at start-up if this GPU cannot work, and otherwise checks the chosen kernel on the host.
#include "tile.h"
#include "tile_archpolicy.h"

#include <cstdio>

static int value_of(int row, int k, int salt) {
    return (row * 7 + k * k * 3 + row * k + salt) % 5;
}

int main() {
    int major = 0, minor = 0;
    if (!tile_capability(&major, &minor)) {
        std::puts("There is no usable GPU.");
        return 77;
    }
    if (!tile_runs_on(major, minor)) {
        std::printf("This build has no code for your GPU (%d.%d). It has: %s\n", major, minor,
                    TILE_IMAGES);
        return 1;
    }

    const std::uint8_t e4m3[] = {0x00, 0x38, 0x40, 0x44, 0x48}; // 0 to 4
    Tile tile = {};
    for (int k = 0; k < tile_k; k++) {
        for (int m = 0; m < tile_m; m++)
            tile.a[m][k] = e4m3[value_of(m, k, 0)];
        for (int n = 0; n < tile_n; n++)
            tile.b[n][k] = e4m3[value_of(n, k, k / 3)];
    }
    const char *kernel = tile_multiply(&tile);
    int wrong = 0;
    for (int i = 0; i < tile_m * tile_n; i++) {
        int sum = 0;
        for (int k = 0; k < tile_k; k++)
            sum += value_of(i / tile_n, k, 0) * value_of(i % tile_n, k, k / 3);
        wrong += tile.c[i / tile_n][i % tile_n] != static_cast<float>(sum);
    }
    std::printf("GPU %d.%d, kernel %s: %d wrong values\n", major, minor, kernel ? kernel : "failed",
                wrong);
    return kernel && wrong == 0 ? 0 : 1;
}
