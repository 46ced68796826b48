#include "binary/package/symlinks.h"

#include "binary/package/listing.h"

#include <string.h>

enum { LINKS_FOLLOWED_LIMIT = 40 /* as on Linux */, PATH_STEP_LIMIT = 4 * PATH_DEPTH_LIMIT };

const char *symlink_resolve(struct arena *arena, const struct symlink_resolver *resolver,
                            const char *path, enum file_kind *kind) {
    char reached[PATH_LENGTH_LIMIT + 1];
    size_t length = 0, links = 0, steps = 0;
    enum file_kind found = FILE_DIRECTORY;
    *kind = FILE_MISSING;
    for (struct span rest = span_of(path), part; span_take_word(&rest, "/", &part);) {
        bool goes_up = span_equals(part, "..");
        if (++steps > PATH_STEP_LIMIT || length + 1 + part.length > PATH_LENGTH_LIMIT ||
            (goes_up && !length && !resolver->is_root))
            return NULL;
        if (span_equals(part, "."))
            continue;
        size_t parent = length;
        if (goes_up) {
            while (length && reached[--length] != '/')
                continue;
        } else {
            if (length)
                reached[length++] = '/';
            memcpy(reached + length, part.data, part.length);
            length += part.length;
        }
        reached[length] = '\0';
        const char *target = NULL;
        found =
            length ? resolver->look(resolver->context, arena, reached, &target) : FILE_DIRECTORY;
        if (found != FILE_LINK)
            continue;
        if (!target || !*target || ++links > LINKS_FOLLOWED_LIMIT)
            return NULL;
        length = *target == '/' ? 0 : parent;
        found = FILE_DIRECTORY;
        rest = span_of(text_format(arena, "%s/%s", target, span_copy(arena, rest)));
    }
    *kind = found;
    return span_copy(arena, (struct span){reached, length});
}

bool tree_is_system_root(struct arena *arena, const struct symlink_resolver *resolver) {
    static const char *const marks[] = {"etc/os-release", "usr/lib/os-release", "etc/passwd",
                                        "var/lib/dpkg/status"};
    const char *target;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (resolver->look(resolver->context, arena, marks[i], &target) != FILE_MISSING)
            return true;
    return false;
}
