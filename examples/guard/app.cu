// On a GPU that it was not built for, this program says so, and says how to rebuild it.
#include "app_archpolicy.h"

#include <cstdio>

static __global__ void greet() {
    printf("Hello from the GPU.\n");
}

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main() {
    cudaDeviceProp gpu;
    cudaError_t error = cudaGetDeviceProperties(&gpu, 0);
    if (error != cudaSuccess)
        return fail(cudaGetErrorString(error));

    char message[1024];
    if (app_why_not(gpu.name, gpu.major, gpu.minor, message, sizeof message))
        return fail(message);

    greet<<<1, 1>>>();
    error = cudaGetLastError();
    if (error == cudaSuccess)
        error = cudaDeviceSynchronize();
    return error == cudaSuccess ? 0 : fail(cudaGetErrorString(error));
}
