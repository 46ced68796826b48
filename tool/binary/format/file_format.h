/* Tells what a file is from its first bytes. Names mean nothing here. */
#ifndef ARCHPOLICY_BINARY_FORMAT_FILE_FORMAT_H
#define ARCHPOLICY_BINARY_FORMAT_FILE_FORMAT_H

#include "binary/format/byte_source.h"

enum file_format {
    FILE_FORMAT_OTHER,
    FILE_FORMAT_ELF,
    FILE_FORMAT_PE, /* or a COFF object */
    FILE_FORMAT_AR,
    FILE_FORMAT_THIN_AR,
    /* bare device code */
    FILE_FORMAT_FATBIN,
    FILE_FORMAT_CUBIN,
    FILE_FORMAT_PTX,
    /* packages */
    FILE_FORMAT_ZIP,
    FILE_FORMAT_TAR,
    FILE_FORMAT_DEB,
    FILE_FORMAT_GZIP,
    FILE_FORMAT_COMPRESSED, /* zstd, xz, bzip2 or LZ4 */
};

enum file_format file_format_of(struct region file);

static inline bool file_format_is_package(enum file_format format) {
    return format >= FILE_FORMAT_ZIP;
}
static inline bool file_format_is_bare(enum file_format format) {
    return format >= FILE_FORMAT_FATBIN && format <= FILE_FORMAT_PTX;
}

#endif
