/* The entry point of a fuzz target. libFuzzer or replay.c calls it. */
#ifndef ARCHPOLICY_TESTS_FUZZ_H
#define ARCHPOLICY_TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
