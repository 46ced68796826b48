/* Lists in every dialect, through the rules and their fixes, and GPU names. The first two bytes
 * choose the options. */
#include "fuzz.h"
#include "model/rules/rules.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    struct arena arena = {0};
    struct span text = {(const char *)data + 2, size - 2};
    struct toolkit toolkit;
    struct criteria criteria = {.closed = data[0] & 64};
    if (data[1] < toolkit_count() && toolkit_from_table(toolkit_version_at(data[1]), &toolkit))
        criteria.toolkit = &toolkit;
    if (data[0] & 128)
        fleet_add_named(&arena, &criteria.named, text, PLATFORM_AARCH64, &(struct error){""});
    enum dialect dialect = data[0] % 8 < DIALECT_COUNT ? data[0] % 8 : dialect_detect(text);

    struct list list;
    struct findings findings = {0};
    list_parse(&arena, text, dialect, &list);
    rules_check_list(&arena, &list, &criteria, &findings);
    for (size_t i = 0; i < findings.count && list.keyword == KEYWORD_NONE; i++) {
        struct list fixed;
        struct findings after = {0};
        if (!findings.items[i].fix)
            continue;
        list_parse(&arena, span_of(findings.items[i].fix), dialect, &fixed);
        rules_check_list(&arena, &fixed, &criteria, &after);
        if (findings_count(&after, SEVERITY_ERROR))
            abort();
    }
    arena_free(&arena);
    return 0;
}
