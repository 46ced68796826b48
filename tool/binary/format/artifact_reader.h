/* Reads the device code of one file that is not a package. */
#ifndef ARCHPOLICY_BINARY_FORMAT_ARTIFACT_READER_H
#define ARCHPOLICY_BINARY_FORMAT_ARTIFACT_READER_H

#include "binary/format/fatbin_search.h"
#include "binary/format/file_format.h"

/* Fills in the artifact, except for its path, its package and the kind of compiler that it is. Its
 * groups live in the scanner's arena, and its fatbins in `scratch`. A file of no known format has
 * none. Damage is an error. */
bool artifact_read(struct scanner *scanner, struct arena *scratch, enum file_format format,
                   struct region file, struct artifact *artifact, struct error *error);

#endif
