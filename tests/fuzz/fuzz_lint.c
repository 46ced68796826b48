/* One file through lint and --fix. The first byte chooses the format; the rest is the file. */
#include "fuzz.h"
#include "lint/fix.h"
#include "lint/sieve.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    struct arena arena = {0};
    struct span bytes = {(const char *)data + 1, size - 1};
    struct exam exam = {.format =
                            FILE_FORMAT_PLAIN + data[0] % (FILE_FORMAT_COUNT - FILE_FORMAT_PLAIN)};
    struct source source;
    if (source_decode(&arena, bytes, &source)) {
        if (!span_same(source_encode(&arena, &source, source.text), bytes))
            abort(); /* --fix would change a byte that it was not asked to */
        text_may_hold_list(source.text, exam.format == FILE_FORMAT_PYTHON);
        struct examination result;
        examine(&arena, &exam, &source, &result);
        size_t findings = result.rulings.count;
        if (fix_source(&arena, &exam, &source, &result).count && result.rulings.count >= findings)
            abort();
    }
    arena_free(&arena);
    return 0;
}
