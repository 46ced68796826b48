/* Estimates an image's compressed size in a wheel or a .gz, which can be far below its size in the
 * file. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FULL_PACKED_SIZE_H
#define ARCHPOLICY_BINARY_FORMAT_FULL_PACKED_SIZE_H

#include "binary/format/fatbin.h"

struct packer;

/* Sets the entry's packed_size by deflating it, or samples of it. Makes `*state` if it is NULL. */
bool packed_size_estimate(struct packer **state, struct region file, struct fatbin_entry *entry,
                          struct error *error);
void packer_free(struct packer *packer);

#endif
