/* A CUDA source, through its directives, macros and guards, to the findings about a list. */
#include "fuzz.h"
#include "sources/guards.h"
#include "sources/target_macro.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct span text = span_of(span_copy(&arena, (struct span){(const char *)data, size}));
    const char *parts[] = {TARGET_MACRO_PARTS, "OWN"};
    struct scanned_file file = {.path = "k.cu"};
    file.directives = directives_scan(&arena, text, &(struct strings){parts, COUNT_OF(parts), 0});
    file.instructions = inline_ptx_scan(&arena, text);
    struct scanned_files files = {&file, 1, 1};
    struct macro_table macros = {0};
    macros_define(&arena, &macros, span_of("GIVEN 860"), true);
    guards_learn_macros(&arena, &files, &macros);

    struct toolkit toolkit;
    struct criteria criteria = {.toolkit = &toolkit};
    struct list list;
    struct findings findings = {0};
    toolkit_from_table(1300, &toolkit);
    list_parse(&arena, span_of("80-real;90;100f-real"), DIALECT_CMAKE, &list);
    struct image_set targets = code_path_targets(&list, &criteria);
    struct code_guards guards = guards_read(&arena, &files, &macros, &targets, toolkit.version);
    code_path_check(&arena, &guards, &list, &criteria, &findings);

    /* Once it is served, a list lacks no cubin. */
    struct strings notes = {0};
    code_path_serve(&arena, &guards, &criteria, &list, &(struct strings){0});
    code_path_serve(&arena, &guards, &criteria, &list, &notes);
    if (notes.count)
        abort();
    arena_free(&arena);
    return 0;
}
