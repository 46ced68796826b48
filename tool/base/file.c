/* The parts of file.h that are the same on every system. */
#include "base/file.h"

#include <stdio.h>
#include <string.h>

bool file_read(struct arena *arena, const char *path, size_t limit, struct span *content,
               struct error *error) {
    struct file file;
    if (!file_open(path, &file, error))
        return false;
    bool ok = file.size <= limit || FAIL(error, "%s: larger than %zu bytes", path, limit);
    if (ok) {
        char *bytes = arena_allocate(arena, (size_t)file.size + 1, 1);
        ok = file_read_at(&file, 0, bytes, (size_t)file.size, error);
        *content = (struct span){bytes, (size_t)file.size};
    }
    file_close(&file);
    return ok;
}

/* In pieces, since a growing buffer would take three times the limit to refuse an input. */
bool file_read_input(struct arena *arena, size_t limit, struct span *content, struct error *error) {
    enum { PIECE_SIZE = 1024 * 1024 };
    struct arena scratch = {0};
    struct spans pieces = {0};
    size_t total = 0;
    bool ok = true;
    for (size_t size = PIECE_SIZE; ok && size == PIECE_SIZE; total += size) {
        char *piece = arena_allocate(&scratch, PIECE_SIZE, 1);
        ok = file_read_some_input(piece, &size, error) &&
             (total + size <= limit ||
              FAIL(error, "standard input is larger than its limit of %zu MiB", limit >> 20));
        *PUSH(&scratch, &pieces) = (struct span){piece, size};
    }
    if (ok) {
        char *bytes = arena_allocate(arena, total + 1, 1);
        for (size_t i = 0; i < pieces.count; i++)
            memcpy(bytes + i * PIECE_SIZE, pieces.items[i].data, pieces.items[i].length);
        *content = (struct span){bytes, total};
    }
    arena_free(&scratch);
    return ok;
}

bool file_read_some_input(void *bytes, size_t *size, struct error *error) {
    *size = feof(stdin) ? 0 : fread(bytes, 1, *size, stdin);
    return !ferror(stdin) || FAIL(error, "cannot read standard input");
}

static int compare_entry_names(const void *a, const void *b) {
    const struct directory_entry *left = a, *right = b;
    return strcmp(left->name, right->name);
}

bool directory_list(struct arena *arena, const char *path, struct directory *entries,
                    struct error *error) {
    if (!directory_read(arena, path, entries, error))
        return false;
    SORT(entries, compare_entry_names);
    return true;
}
