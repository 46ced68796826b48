/* Fatbins with their compressed images, and PTX. */
#include "artifact.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_artifact(data, size, FILE_FORMAT_FATBIN, FILE_FORMAT_PTX);
}
