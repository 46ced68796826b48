/* Host files: finds their fatbins, and learns from their sections and symbols how each is used. */
#ifndef ARCHPOLICY_BINARY_HOST_H
#define ARCHPOLICY_BINARY_HOST_H

#include "binary/scan.h"

/* Each appends to the scan's fatbins, and notes in `artifact` what could not be told. */
bool host_read_elf(struct scan *scan, struct region file, struct artifact *artifact,
                   struct error *error);
bool host_read_pe(struct scan *scan, struct region file, struct artifact *artifact,
                  struct error *error);

#endif
