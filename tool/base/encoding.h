/* Text as Windows' shells and editors save it. */
#ifndef ARCHPOLICY_BASE_ENCODING_H
#define ARCHPOLICY_BASE_ENCODING_H

#include "base/text.h"

/* Converts UTF-16 in either byte order, and drops a byte order mark. UTF-16 without a mark is
 * recognised if it begins with ASCII. What is malformed in it becomes U+FFFD. */
struct span encoding_to_utf8(struct arena *arena, struct span text);
/* Turns each CR that no LF follows into an LF. Copies the text only if it has one. */
struct span encoding_mend_line_ends(struct arena *arena, struct span text);

#endif
