/* The SHA-256 or SHA-512 of the files that a container image is made of. In a stream, the manifest
 * that names them may come last. So every file that is named like one is hashed while it is
 * read. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FULL_DIGEST_H
#define ARCHPOLICY_BINARY_PACKAGE_FULL_DIGEST_H

#include "binary/package/member.h"

bool digest_is_wanted(const char *name, enum file_format format, struct region bytes);
/* As member_read, and sets the digest in `contents`. It is "" if libarchive was built without
 * hashes. */
void digest_read(struct member_reading *reading, struct member_place place, struct region bytes,
                 struct file_contents *contents);

#endif
