/* What export_compare says of a file that an earlier release wrote, and of changes to it. */
#include "model/list/export.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

#ifdef ARCHPOLICY_FULL
#include "settings/config.h"
#endif

#define DECLARED "policy: portable\ngpus: [t4, a100, h100]\noptional_gpus: [v100, rtx5090]\n"

static const char *replaced(struct arena *arena, const char *text, const char *old,
                            const char *new_text) {
    const char *at = strstr(text, old);
    return text_format(arena, "%.*s%s%s", (int)(at - text), text, new_text, at + strlen(old));
}

static struct export_comparison compared(struct arena *arena, const char *settings,
                                         const char *file) {
    const struct declaration *declaration = NULL;
    struct export_comparison comparison = {EXPORT_NONE, NULL};
    struct error error;
#ifdef ARCHPOLICY_FULL
    struct config config = {0};
    if (config_parse(arena, CONFIG_NAME, span_of(settings), &config, &error))
        declaration = config.declaration;
#endif
    (void)settings;
    if (!export_compare(arena, declaration, span_of(file), &comparison, &error))
        puts(error.message);
    return comparison;
}

int main(void) {
    struct arena memory = {0}, *arena = &memory;
    struct span sample = span_of("cases/export-1.txt");
    struct error error;
    const char *options = "";
    if (!file_read(arena, span_copy(arena, sample), CONFIG_SIZE_LIMIT, &sample, &error) ||
        !export_text(arena, &(struct declaration){0}, (struct list_format){0}, &options, &error))
        return puts(error.message) != 0;
    const char *old = sample.data;
#ifdef ARCHPOLICY_FULL
    const char *edited = replaced(arena, old, "75-real", "86-real");
    const char *fresh = compared(arena, DECLARED, edited).fresh;
    const char *licensed = text_format(arena, "\xEF\xBB\xBF# Licence\r\n\r\n%s", fresh);
#endif
    const struct {
        const char *settings, *file;
        enum export_state state;
    } cases[] = {
#ifdef ARCHPOLICY_FULL
        {DECLARED, old, EXPORT_OLDER_TOOL},
        {DECLARED "exclude: [old/]\n", old, EXPORT_OLDER_TOOL},
        {DECLARED "closed: true\n", old, EXPORT_CHANGED},
        {DECLARED, edited, EXPORT_EDITED},
        {DECLARED, replaced(arena, old, "checksums", ""), EXPORT_EDITED},
        {DECLARED, text_format(arena, "%sset(x 1)\n", fresh), EXPORT_EDITED},
        {DECLARED, fresh, EXPORT_CURRENT},
        {DECLARED, replaced(arena, licensed, "\nendif()", "\r\n  endif(\n)"), EXPORT_CURRENT},
        {DECLARED "also: 89-real\n", licensed, EXPORT_CHANGED},
        {DECLARED, replaced(arena, old, "up to CUDA ", "up to CUDA 99."), EXPORT_NEWER_TOOL},
#endif
        {DECLARED, replaced(arena, old, "version 1", "version 99"), EXPORT_NEWER_TOOL},
        {"gpus: t4", old, EXPORT_ORPHANED},
        {DECLARED, options, EXPORT_FROM_OPTIONS},
        {DECLARED, "project(app)\n", EXPORT_NONE},
    };
    int failures = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct export_comparison found = compared(arena, cases[i].settings, cases[i].file);
        if (found.state == cases[i].state &&
            (!found.fresh ||
             (found.fresh[0] == cases[i].file[0] &&
              compared(arena, cases[i].settings, found.fresh).state == EXPORT_CURRENT)))
            continue;
        printf("case %zu: state %d, not %d\n", i, found.state, cases[i].state);
        failures++;
    }
    arena_free(arena);
    return failures;
}
