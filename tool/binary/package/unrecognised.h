/* Files whose first bytes are of no known format. Most are harmless, but some are damaged binaries
 * or unsupported packages, and must be reported. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_UNRECOGNISED_H
#define ARCHPOLICY_BINARY_PACKAGE_UNRECOGNISED_H

#include "binary/package/member.h"

/* Recognises the archives that have no magic number at their start: an old tar, and a zip after a
 * #! line. Otherwise FILE_FORMAT_OTHER. */
enum file_format unrecognised_format(struct region bytes);

/* Whether its name or its content suggests that it should have had device code. If so, the problem
 * is recorded in `contents`. */
bool unrecognised_judge(struct arena *arena, struct member_place place, struct region bytes,
                        struct file_contents *contents);

#endif
