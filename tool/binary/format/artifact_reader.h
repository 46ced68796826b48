/* From the bytes of one file that is no package to its device code. */
#ifndef ARCHPOLICY_BINARY_FORMAT_ARTIFACT_READER_H
#define ARCHPOLICY_BINARY_FORMAT_ARTIFACT_READER_H

#include "binary/format/fatbin_search.h"
#include "binary/format/identify.h"

/* Fills in all but the artifact's place and its kind of compiler. Its groups live in the scanner's
 * arena, and its fatbins in `scratch`. A file of no known format has none. Damage is an error. */
bool artifact_read(struct scanner *scanner, struct arena *scratch, enum file_format format,
                   struct region file, struct artifact *artifact, struct error *error);

/* The same for a path. The fatbins are kept, with their offsets in that file. */
bool artifact_read_file(struct arena *arena, const char *path, struct artifact *artifact,
                        struct error *error);

#endif
