/* Reads a gzip, zstd, xz, bzip2 or LZ4 file as the file that it decompresses to. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_COMPRESSION_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_COMPRESSION_H

#include "binary/package/member.h"

void compression_read(struct member_reading *reading, struct member_place place,
                      enum file_format format, struct region bytes, struct file_contents *contents);

#endif
