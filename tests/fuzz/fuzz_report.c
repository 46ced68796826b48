/* Saved reports, each compared with itself, which must never lose a GPU. */
#include "binary/judge/comparison.h"
#include "cli/options/full/saved_report.h"
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct side side = {0};
    struct error error;
    if (saved_report_read(&arena, (struct span){(const char *)data, size}, &side, &error)) {
        struct packages packages = {0};
        struct comparison comparison;
        packages_add(&arena, "report", &side.files, &packages);
        struct findings findings = {0};
        packages_compare(&arena, (struct packages[]){packages, packages}, &(struct criteria){0},
                         true, &comparison, &findings);
        if (findings.count)
            abort();
    }
    arena_free(&arena);
    return 0;
}
