/* Between UTF-8 and what Windows' own calls take. */
#ifndef ARCHPOLICY_BASE_WINDOWS_WIDE_H
#define ARCHPOLICY_BASE_WINDOWS_WIDE_H

#include "base/error.h"

#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#define NOGDI
#include <windows.h>

wchar_t *wide_from_utf8(struct arena *arena, const char *text);
char *utf8_from_wide(struct arena *arena, const wchar_t *text);
/* The same as wide_from_utf8, in the form that has no limit of 260 characters if that is needed. */
wchar_t *wide_path(struct arena *arena, const char *path);

/* Sets "subject: what GetLastError means", and is false. */
bool fail_with_last_error(struct error *error, const char *subject);

#endif
