/* Keeps each artifact's bytes available after it was read, for verify to load. A file on disk stays
 * where it is. What comes out of a package or a pipe is copied to a temporary file. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_CODE_STORE_H
#define ARCHPOLICY_BINARY_PACKAGE_CODE_STORE_H

#include "base/table.h"
#include "binary/format/artifact_reader.h"

/* Starts as {.arena = arena}; end it with code_store_close. It serves one thread. */
struct code_store {
    struct arena *arena;

    /* The rest is private. */
    struct table places; /* keyed by the address of an artifact's array of fatbins */
    FILE *copies;
    uint64_t size; /* of what is kept in `copies` */
};

/* As artifact_read, but the artifact keeps its fatbins. `path` is the file on disk that `bytes`
 * are, or NULL if there is none. */
bool code_store_read(struct code_store *store, struct scanner *scanner, const char *path,
                     enum file_format format, struct region bytes, struct artifact *artifact,
                     struct error *error);
/* Fills `bytes` with one of the fatbins of such an artifact. */
bool code_store_fetch(const struct code_store *store, const struct artifact *artifact,
                      const struct fatbin *fatbin, void *bytes, struct error *error);
void code_store_close(struct code_store *store);

#endif
