/* Making a new file. */
#ifndef ARCHPOLICY_BASE_CREATE_H
#define ARCHPOLICY_BASE_CREATE_H

#include "base/error.h"

/* Fails if anything has that name already. A file that cannot be filled is removed. */
bool file_create(struct arena *arena, const char *path, struct span content, struct error *error);

#endif
