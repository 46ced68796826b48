/* What a file's name suggests. The content decides how a file is read. The name only decides
 * whether unrecognised content is reported. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FILE_NAMES_H
#define ARCHPOLICY_BINARY_PACKAGE_FILE_NAMES_H

#include "base/text.h"

enum { SHA256_DIGITS = 64, SHA512_DIGITS = 128 };

enum file_name_kind {
    NAME_PLAIN,
    NAME_OBJECT,      /* .o, .a, .lib, .exe: other things have these endings too */
    NAME_LIBRARY,     /* .so, .so.1, .dll; and ptxas */
    NAME_DEVICE_CODE, /* .cubin, .ptx, .fatbin */
    NAME_ARCHIVE,     /* .zip, .tar.gz, .7z */
    NAME_INSTALLABLE, /* .whl, .conda, .deb, .rpm */
};

/* A compression suffix such as .gz is ignored. */
enum file_name_kind file_name_kind_of(const char *path);

/* The digest that a part of a container image is named for, in hexadecimal; or an empty span. */
struct span name_digest(const char *path);
/* Whether it is ID/layer.tar, which `docker save` does not name for its digest. */
bool name_is_saved_layer(const char *path);
/* Whether a folder on the path, which may lead through packages, is one for tests. */
bool name_is_in_tests(const char *path);

#endif
