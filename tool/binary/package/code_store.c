#include "binary/package/code_store.h"

#include <errno.h>
#include <string.h>

enum { CODE_STORE_BLOCK = 128 * 1024 };

struct code_place {
    const char *path; /* NULL for the file of copies */
    uint64_t start;
};

struct code_copy {
    FILE *file;
    struct region bytes;
    uint64_t size; /* so far */
};

/* In steps, since a long has 32 bits on Windows. */
static bool code_store_seek(FILE *file, uint64_t offset) {
    bool ok = file && fseek(file, 0, SEEK_SET) == 0;
    for (uint64_t step; ok && (step = offset_min(offset, INT32_MAX)) > 0; offset -= step)
        ok = fseek(file, (long)step, SEEK_CUR) == 0;
    return ok;
}

static bool code_store_fail(struct error *error) {
    return FAIL(error, "cannot keep a copy in a temporary file (%s); unpack the package first",
                strerror(errno));
}

static bool code_copy_next(void *context, struct view *block, struct error *error) {
    struct code_copy *copy = context;
    region_release(copy->bytes, copy->size);
    *block = region_view(copy->bytes, copy->size, CODE_STORE_BLOCK);
    copy->size += block->size;
    bool ok = block->size ? fwrite(block->data, 1, block->size, copy->file) == block->size
                          : fflush(copy->file) == 0;
    return ok || code_store_fail(error);
}

/* Writes over the last copy, if that had no device code. */
static bool code_store_copy(struct code_store *store, struct scanner *scanner,
                            enum file_format format, struct region bytes, struct artifact *artifact,
                            struct error *error) {
    store->copies = store->copies ? store->copies : tmpfile();
    if (!code_store_seek(store->copies, store->size))
        return code_store_fail(error);
    struct code_copy copy = {store->copies, bytes, 0};
    struct source source;
    struct region stream = source_of_stream(&source, code_copy_next, &copy);
    bool ok = artifact_read(scanner, store->arena, format, stream, artifact, error);
    if (ok && artifact->fatbins.count) {
        region_finish(stream);
        store->size += copy.size;
    }
    if (source.failed)
        *error = source.error;
    source_close(&source);
    return ok && !source.failed;
}

bool code_store_read(struct code_store *store, struct scanner *scanner, const char *path,
                     enum file_format format, struct region bytes, struct artifact *artifact,
                     struct error *error) {
    uint64_t start = path ? 0 : store->size;
    if (!(path ? artifact_read(scanner, store->arena, format, bytes, artifact, error)
               : code_store_copy(store, scanner, format, bytes, artifact, error)))
        return false;
    struct code_place *place = table_item(
        store->arena, &store->places, (uintptr_t)artifact->fatbins.items, NO_NAME, sizeof *place);
    *place = (struct code_place){path ? span_copy(store->arena, span_of(path)) : NULL, start};
    return true;
}

bool code_store_fetch(const struct code_store *store, const struct artifact *artifact,
                      const struct fatbin *fatbin, void *bytes, struct error *error) {
    const struct code_place *place =
        table_find(&store->places, (uintptr_t)artifact->fatbins.items, NO_NAME);
    size_t size = (size_t)fatbin->size;
    if (!place->path)
        return (code_store_seek(store->copies, place->start + fatbin->offset) &&
                fread(bytes, 1, size, store->copies) == size) ||
               FAIL(error, "%s: cannot read its temporary copy back", artifact->path);
    struct file file;
    if (!file_open(place->path, &file, error))
        return false;
    bool ok = file_read_at(&file, fatbin->offset, bytes, size, error);
    file_close(&file);
    return ok;
}

void code_store_close(struct code_store *store) {
    if (store->copies)
        fclose(store->copies);
    store->copies = NULL;
}
