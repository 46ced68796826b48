static __global__ void scale_kernel(float *values, int count, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] *= factor;
}

// `values` is device memory.
cudaError_t scale(float *values, int count, float factor) {
    scale_kernel<<<(count + 255) / 256, 256>>>(values, count, factor);
    return cudaGetLastError();
}
