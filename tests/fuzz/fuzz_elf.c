/* ELF host files and cubins. */
#include "artifact.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_artifact(data, size, FILE_FORMAT_ELF, FILE_FORMAT_CUBIN);
}
