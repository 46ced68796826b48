/* The body of the fuzz targets for artifacts. */
#ifndef ARCHPOLICY_TESTS_FUZZ_ARTIFACT_H
#define ARCHPOLICY_TESTS_FUZZ_ARTIFACT_H

#include "binary/judge/comparison.h"
#include "binary/judge/package_rules.h"
#include "binary/package/reader.h"
#include "fuzz.h"
#include "model/rules/expect.h"
#include "model/rules/rules.h"

#include <stdlib.h>

/* Blocks of an odd size put a boundary inside every kind of header. */
static bool next_small_block(void *context, struct view *block, struct error *error) {
    struct view *rest = context;
    (void)error;
    *block = view_slice(*rest, 0, 61);
    *rest = view_slice(*rest, block->size, UINT64_MAX);
    return true;
}

static bool read_all(struct arena *arena, struct region bytes, struct artifacts *artifacts) {
    struct reader reader = {
        .scanner = {.arena = arena, .options = {.kernels = true, .compilers = true}}};
    struct error error;
    bool ok = reader_read_region(&reader, "ptxas", bytes, artifacts, &error);
    reader_close(&reader);
    source_close(bytes.source);
    return ok;
}

static void judge(struct arena *arena, const struct artifacts *files) {
    struct criteria criteria = {.driver = 570, .named = {2, {{80, NULL}, {120, NULL}}}};
    /* Fixes come from the model, which has its own target, and searching for them is slow. */
    for (int rule = RULE_SYNTAX; rule <= RULE_UNRESOLVED; rule++)
        criteria.allowed.has[rule] = true;
    struct image_set expected = {1, {image_of(IMAGE_PTX, 90, VARIANT_PLAIN)}};
    struct artifacts list = artifacts_of_images(arena, &expected, 0);
    struct packages sides[SIDE_COUNT] = {{0}};
    struct findings findings = {0};
    struct comparison comparison;
    packages_add(arena, "list", &list, &sides[SIDE_OLD]);
    packages_add(arena, "input", files, &sides[SIDE_NEW]);
    packages_check(arena, &sides[SIDE_NEW], &criteria, &findings);
    for (size_t i = 0; i < files->count; i++)
        artifact_expect(arena, &files->items[i], &expected, &findings);
    packages_compare(arena, sides, &criteria, true, &comparison, &findings);
}

static uint64_t count_fatbins(const struct artifacts *artifacts) {
    uint64_t count = 0;
    for (size_t i = 0; i < artifacts->count; i++)
        for (size_t j = 0; j < artifacts->items[i].groups.count; j++)
            count += artifacts->items[i].groups.items[j].count;
    return count;
}

/* Reads input of either format as a file and as a stream. Where both succeed, they must agree. */
static int fuzz_artifact(const uint8_t *data, size_t size, enum file_format one,
                         enum file_format other) {
    struct view bytes = {data, size}, rest = bytes;
    struct source source;
    enum file_format format = file_format_of(source_of_memory(&source, bytes));
    if (format != one && format != other)
        return 0;
    struct arena arena = {0};
    struct artifacts whole = {0}, streamed = {0};
    bool whole_ok = read_all(&arena, source_of_memory(&source, bytes), &whole);
    bool stream_ok =
        read_all(&arena, source_of_stream(&source, next_small_block, &rest), &streamed);
    if (whole_ok && stream_ok && count_fatbins(&whole) != count_fatbins(&streamed))
        abort();
    if (whole_ok)
        judge(&arena, &whole);
    arena_free(&arena);
    return 0;
}

#endif
