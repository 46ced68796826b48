/* The parts of system.h that are the same on every system. */
#include "base/system.h"

#include "base/file.h"

#include <string.h>

static const char *runnable_spelling(struct arena *arena, const char *path) {
    if (file_is_executable(path))
        return path;
    path = text_format(arena, "%s%s", path, EXECUTABLE_SUFFIX);
    return file_is_executable(path) ? path : NULL;
}

const char *program_find(struct arena *arena, const char *name) {
    if (strpbrk(name, "/\\"))
        return runnable_spelling(arena, name);
    const char *path = environment_get(arena, "PATH");
    struct span rest = span_of(path ? path : ""), folder;
    while (span_take_word(&rest, PATH_LIST_SEPARATOR, &folder)) {
        const char *candidate = text_format(arena, "%s/%s", span_copy(arena, folder), name);
        const char *found = runnable_spelling(arena, candidate);
        if (found)
            return found;
    }
    return NULL;
}
