#include "commands/input_kind.h"

#include "base/path.h"

static const char *const input_endings[] = {
    [INPUT_UNKNOWN] = "",
    [INPUT_CUDA_SOURCE] = "cu",
    [INPUT_PTX] = "ptx",
    [INPUT_HOST_SOURCE] = "c cc cpp cxx c++ cuh h hpp hip",
    [INPUT_BUILT] = "o obj lo a lib so res cubin fatbin",
};

enum input_kind input_kind_of(struct span path) {
    struct span ending = path_ending(path);
    for (size_t kind = 0; kind < COUNT_OF(input_endings); kind++)
        if (span_is_among(ending, input_endings[kind]))
            return (enum input_kind)kind;
    /* A build compiles this to see whether the compiler takes a flag. */
    return span_equals(path, "/dev/null") ? INPUT_BUILT : INPUT_UNKNOWN;
}

struct span inputs_find(const struct spans *inputs, enum input_kind kind) {
    for (size_t i = 0; i < inputs->count; i++)
        if (input_kind_of(inputs->items[i]) == kind)
            return inputs->items[i];
    return span_of("");
}
