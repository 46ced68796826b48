/* .archpolicy.yaml, its patterns against a path, and the file that is exported from it. */
#include "fuzz.h"
#include "model/list/export.h"
#include "settings/config.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct config config = {0};
    struct rule_set allowed = {0};
    struct error error;
    if (config_parse(&arena, CONFIG_NAME, (struct span){(const char *)data, size}, &config,
                     &error)) {
        config_excludes(&config, span_of("third_party/lib/ci/build.sh"));
        config_add_allowed(&config, span_of("legacy/flags.json"), &allowed);
        const char *text;
        struct export_comparison comparison;
        if (config.declaration &&
            export_text(&arena, config.declaration, (struct list_format){0}, &text, &error) &&
            (!export_compare(&arena, config.declaration, span_of(text), &comparison, &error) ||
             comparison.state != EXPORT_CURRENT))
            abort();
    }
    export_recognise((struct span){(const char *)data, size}, &(struct export_stamp){0});
    arena_free(&arena);
    return 0;
}
