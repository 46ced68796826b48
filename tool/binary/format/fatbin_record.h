/* Makes the record of one fatbin that the search has found, reading as much of it as is needed. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FATBIN_RECORD_H
#define ARCHPOLICY_BINARY_FORMAT_FATBIN_RECORD_H

#include "binary/format/fatbin_search.h"

/* Each appends to the scan's fatbins, and is NULL on an error. */
struct fatbin *scan_add_fatbin(struct scan *scan, struct region file, uint64_t offset,
                               struct error *error);
/* For a bare cubin or PTX text at `offset`. scan->entries must have its one entry. */
struct fatbin *scan_add_bare_image(struct scan *scan, struct region file, uint64_t offset,
                                   enum role role, struct error *error);

#endif
