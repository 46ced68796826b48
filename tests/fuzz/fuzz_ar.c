/* Static libraries, and deb packages, which have the same format. */
#include "artifact.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_artifact(data, size, FILE_FORMAT_AR, FILE_FORMAT_DEB);
}
