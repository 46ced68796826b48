/* A build log or compile_commands.json, through to the findings about its objects. */
#include "commands/build_log.h"
#include "commands/device_links.h"
#include "commands/full/compile_database.h"
#include "fuzz.h"
#include "model/rules/rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct arena arena = {0};
    struct span text = {(const char *)data, size};
    struct toolkit toolkit;
    struct error error;
    toolkit_from_table(1209, &toolkit);
    struct plan plan = {.arena = &arena, .path = "input", .toolkit = size % 2 ? &toolkit : NULL};
    if (!database_read(&plan, text, &error))
        build_log_read(&plan, text, "");
    plan_check_links(&plan);

    struct criteria criteria = {.named = {1, {{120, NULL}}}};
    /* Fixes come from the model, which has its own target, and searching for them is slow. */
    for (int rule = RULE_SYNTAX; rule <= RULE_UNRESOLVED; rule++)
        criteria.allowed.has[rule] = true;
    for (size_t i = 0; i < plan.objects.count; i++)
        rules_check_artifact(&arena, &plan.objects.items[i], &criteria, &plan.findings);
    arena_free(&arena);
    return 0;
}
