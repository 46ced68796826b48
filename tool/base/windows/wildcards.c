/* A Windows shell leaves wildcards to the program. Windows' own matching is not used: it also tries
 * short names, so *.tar would take a.tarball. */
#include "base/file.h"

#include "base/wildcard.h"

#include <string.h>

/* The first `plain` characters of `path` have no wildcard. */
static void wildcards_expand(struct arena *arena, const char *path, size_t plain,
                             struct strings *paths) {
    size_t start = plain + strcspn(path + plain, "*?");
    if (!path[start]) {
        if (!file_is_absent(path))
            *PUSH(arena, paths) = path;
        return;
    }
    size_t end = start + strcspn(path + start, "/\\");
    while (start > plain && !is_one_of(path[start - 1], "/\\:"))
        start--;
    bool has_slash = start && path[start - 1] != ':';
    const char *folder =
        text_format(arena, "%.*s%s", (int)start - has_slash, path, has_slash ? "" : ".");
    struct directory entries;
    struct error error;
    if (!directory_list(arena, folder, &entries, &error)) {
        if (!file_is_absent(folder))
            *PUSH(arena, paths) = path; /* so that the command says that it could not be read */
        return;
    }
    for (size_t i = 0; i < entries.count; i++) {
        struct directory_entry entry = entries.items[i];
        if ((path[end] && entry.kind == FILE_REGULAR) ||
            !wildcard_matches(WILDCARDS_WINDOWS, span_slice(span_of(path), start, end),
                              span_of(entry.name)))
            continue;
        wildcards_expand(arena,
                         text_format(arena, "%.*s%s%s", (int)start, path, entry.name, path + end),
                         start + strlen(entry.name), paths);
    }
}

struct strings file_expand(struct arena *arena, const struct strings *patterns) {
    struct strings paths = {0};
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        size_t before = paths.count;
        bool is_verbatim = !strncmp(pattern, "\\\\?\\", 4) || !strncmp(pattern, "//?/", 4);
        wildcards_expand(arena, pattern, is_verbatim ? 4 : 0, &paths);
        if (paths.count == before)
            *PUSH(arena, &paths) = pattern;
    }
    return paths;
}
