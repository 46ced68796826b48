#include "base/create.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool file_create(struct arena *arena, const char *path, struct span content, struct error *error) {
    (void)arena;
    FILE *file = fopen(path, "wx");
    bool is_written = file && fwrite(content.data, 1, content.length, file) == content.length;
    if (file && fclose(file) == 0 && is_written)
        return true;
    error_set(error, "%s: %s", path, strerror(errno));
    if (file)
        remove(path);
    return false;
}
