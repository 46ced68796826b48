#include "base/system.h"

#include "base/file.h"
#include "base/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdlib.h>

#ifdef _MSC_VER
#pragma comment(lib, "shell32.lib")
#endif

/* main's own arguments are in the local code page, which loses characters. */
struct strings system_start(struct arena *arena, int count, char **arguments) {
    (void)arguments;
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    struct strings words = {0};
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    for (int i = 0; wide && i < count; i++)
        *PUSH(arena, &words) = utf8_from_wide(arena, wide[i]);
    LocalFree(wide);
    return words;
}

const char *system_executable(struct arena *arena) {
    enum { LONGEST_PATH = 32768 };
    wchar_t *path = arena_allocate(arena, LONGEST_PATH, sizeof *path);
    if (!GetModuleFileNameW(NULL, path, LONGEST_PATH))
        return NULL;
    return file_real_path(arena, utf8_from_wide(arena, path));
}

bool system_is_terminal(FILE *stream) {
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

uint64_t system_milliseconds(void) {
    return GetTickCount64();
}

const char *environment_get(struct arena *arena, const char *name) {
    const wchar_t *value = _wgetenv(wide_from_utf8(arena, name));
    return value && *value ? utf8_from_wide(arena, value) : NULL;
}

void environment_set(const char *name, const char *value) {
    struct arena scratch = {0};
    _wputenv_s(wide_from_utf8(&scratch, name), wide_from_utf8(&scratch, value ? value : ""));
    arena_free(&scratch);
}

void *library_open(const char *name, struct error *error) {
    struct arena scratch = {0};
    SetDllDirectoryW(L""); /* so that a file in the current directory is never loaded */
    HMODULE library = LoadLibraryW(wide_from_utf8(&scratch, name));
    if (!library)
        fail_with_last_error(error, name);
    arena_free(&scratch);
    return library;
}

library_function library_find(void *library, const char *name) {
    return (library_function)GetProcAddress(library, name);
}
