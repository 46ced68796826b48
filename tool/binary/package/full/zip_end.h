/* Checks a zip's end record, to catch damage that libarchive misses. libarchive uses the last
 * directory that it finds, which in a truncated file may belong to a nested zip. In a stream it
 * reads no directory, and skips a member whose header is damaged. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_ZIP_END_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_ZIP_END_H

#include "base/error.h"
#include "base/view.h"

enum { ZIP_TAIL_SIZE = 66 * 1024 }; /* the record, its comment, and what zip64 puts before it */

/* `tail` is the end of the file, from offset `start`. Checks that its record describes a zip with
 * so many `members`, which fills the whole file after the first `preamble` bytes. */
bool zip_end_check(struct view tail, uint64_t start, size_t preamble, uint64_t members,
                   struct error *error);

#endif
