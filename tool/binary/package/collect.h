/* Turns what was read into artifacts and findings, in the order of the listings: applies the
 * exclusions, follows links, merges the layers of images and names distributions. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_COLLECT_H
#define ARCHPOLICY_BINARY_PACKAGE_COLLECT_H

#include "binary/package/listing.h"
#include "binary/package/reader.h"

/* Appends the artifacts of one path of the command line. What could not be read goes to the
 * reader's `unread`. */
void collect_input(struct reader *reader, const struct listed_file *input,
                   struct artifacts *artifacts);

#endif
