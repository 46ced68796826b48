/* Windows can keep every other program out of an open file. So the file is changed where it is,
 * which keeps its owner, access list, streams and hard links, and needs no temporary file. */
#include "base/rewrite.h"

#include "base/windows/wide.h"

#include <stdint.h>
#include <string.h>

static bool rewrite_put(HANDLE handle, size_t offset, struct span content) {
    LARGE_INTEGER start = {.QuadPart = (LONGLONG)offset};
    DWORD written = 0;
    return SetFilePointerEx(handle, start, NULL, FILE_BEGIN) &&
           WriteFile(handle, content.data, (DWORD)content.length, &written, NULL) &&
           written == content.length;
}

static bool rewrite_whole(HANDLE handle, struct span content) {
    return rewrite_put(handle, 0, content) && SetEndOfFile(handle) && FlushFileBuffers(handle);
}

static bool rewrite_has_content(struct arena *arena, HANDLE handle, struct span content) {
    char *bytes = arena_allocate(arena, content.length + 1, 1);
    DWORD length = 0;
    return ReadFile(handle, bytes, (DWORD)content.length + 1, &length, NULL) &&
           length == content.length && !memcmp(bytes, content.data, length);
}

bool file_rewrite(struct arena *arena, const char *path, struct span before, struct span after,
                  struct error *error) {
    HANDLE handle = CreateFileW(wide_path(arena, path), GENERIC_READ | GENERIC_WRITE, 0, NULL,
                                OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        return fail_with_last_error(error, path);
    bool ok = rewrite_has_content(arena, handle, before) ||
              FAIL(error, "%s: it has changed since it was read", path);
    SetConsoleCtrlHandler(NULL, TRUE);
    /* The file grows first, so that a full disk shows before any old byte is gone. */
    if (ok && !(rewrite_put(handle, before.length, span_slice(after, before.length, SIZE_MAX)) &&
                rewrite_whole(handle, after))) {
        ok = fail_with_last_error(error, path);
        rewrite_whole(handle, before);
    }
    SetConsoleCtrlHandler(NULL, FALSE);
    CloseHandle(handle);
    return ok;
}
