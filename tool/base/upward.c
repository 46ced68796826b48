#include "base/upward.h"

#include "base/file.h"
#include "base/path.h"

const char *file_find_upward(struct arena *arena, const char **folder, const char *const *names) {
    for (const char *at = *folder; *at; at = span_copy(arena, path_folder(span_of(at)))) {
        for (const char *const *name = names; *name; name++) {
            const char *path = text_format(arena, "%s/%s", at, *name);
            if (file_own_kind(path) != FILE_MISSING)
                return path;
        }
        if (file_own_kind(text_format(arena, "%s/.git", at)) != FILE_MISSING) {
            *folder = at;
            break;
        }
    }
    return NULL;
}
