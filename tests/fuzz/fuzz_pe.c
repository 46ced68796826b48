/* PE images and COFF objects. */
#include "artifact.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_artifact(data, size, FILE_FORMAT_PE, FILE_FORMAT_PE);
}
