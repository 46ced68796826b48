#include "binary/package/exclusions.h"

#include "base/wildcard.h"

/* With a '/' on both sides of every part, and `around` outside those. */
static struct span between_slashes(struct arena *arena, const char *path, const char *around) {
    char *text = text_format(arena, "%s/%s/%s", around, path, around);
    for (char *c = text; *c; c++)
        if (*c == '!')
            *c = '/';
    return span_of(text);
}

bool patterns_match(const struct strings *patterns, const char *path) {
    struct arena scratch = {0};
    bool matches = false;
    struct span text = patterns->count ? between_slashes(&scratch, path, "") : (struct span){0};
    for (size_t i = 0; i < patterns->count && *path && !matches; i++)
        matches = wildcard_matches(WILDCARDS_STAR,
                                   between_slashes(&scratch, patterns->items[i], "*"), text);
    arena_free(&scratch);
    return matches;
}
