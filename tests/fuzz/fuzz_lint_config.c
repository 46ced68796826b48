/* .archpolicy.yaml, and its patterns against a path. */
#include "fuzz.h"
#include "lint/files/config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct config config = {0};
    struct rule_set allowed = {0};
    struct error error;
    if (config_parse(&arena, CONFIG_NAME, (struct span){(const char *)data, size}, &config,
                     &error)) {
        config_excludes(&config, span_of("third_party/lib/ci/build.sh"));
        config_add_allowed(&config, span_of("legacy/flags.json"), &allowed);
    }
    arena_free(&arena);
    return 0;
}
