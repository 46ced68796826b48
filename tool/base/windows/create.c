#include "base/create.h"

#include "base/windows/wide.h"

bool file_create(struct arena *arena, const char *path, struct span content, struct error *error) {
    const wchar_t *name = wide_path(arena, path);
    HANDLE file =
        CreateFileW(name, GENERIC_WRITE, 0, NULL, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return fail_with_last_error(error, path);
    DWORD written = 0;
    bool ok = (WriteFile(file, content.data, (DWORD)content.length, &written, NULL) &&
               written == content.length) ||
              fail_with_last_error(error, path);
    CloseHandle(file);
    if (!ok)
        DeleteFileW(name);
    return ok;
}
