/* Runs a fuzz target on each file of a corpus folder, without libFuzzer. */
#include "base/file.h"
#include "fuzz.h"

#include <stdio.h>

int main(int count, char **arguments) {
    struct arena arena = {0};
    struct error error = {"usage: fuzz_NAME FOLDER, with at least one file in FOLDER"};
    struct directory corpus = {0};
    bool ok = count == 2 && directory_list(&arena, arguments[1], &corpus, &error) && corpus.count;
    for (size_t i = 0; ok && i < corpus.count; i++) {
        const char *path = text_format(&arena, "%s/%s", arguments[1], corpus.items[i].name);
        struct span input;
        puts(path);
        ok = file_read(&arena, path, 1 << 20, &input, &error);
        if (ok)
            LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.length);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    arena_free(&arena);
    return !ok;
}
