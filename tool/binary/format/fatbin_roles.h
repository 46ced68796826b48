/* Finds the fatbins of a program, a library or an object. Its sections and symbols tell the role of
 * each: ordinary, device link, relocatable or embedded. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FATBIN_ROLES_H
#define ARCHPOLICY_BINARY_FORMAT_FATBIN_ROLES_H

#include "binary/format/fatbin_search.h"

/* Each appends to the scan's fatbins, and notes in `artifact` what could not be told. */
bool roles_read_elf(struct scan *scan, struct region file, struct artifact *artifact,
                    struct error *error);
bool roles_read_pe(struct scan *scan, struct region file, struct artifact *artifact,
                   struct error *error);

#endif
