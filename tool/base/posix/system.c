#include "base/system.h"

#include "base/file.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct strings system_start(struct arena *arena, int count, char **arguments) {
    struct strings words = {0};
    for (int i = 0; i < count; i++)
        *PUSH(arena, &words) = arguments[i];
    return words;
}

const char *system_executable(struct arena *arena) {
    return file_real_path(arena, "/proc/self/exe");
}

bool system_is_terminal(FILE *stream) {
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && !strcmp(terminal, "dumb"));
}

uint64_t system_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

const char *environment_get(struct arena *arena, const char *name) {
    const char *value = getenv(name);
    return value && *value ? span_copy(arena, span_of(value)) : NULL;
}

void environment_set(const char *name, const char *value) {
    if (value)
        setenv(name, value, 1);
    else
        unsetenv(name);
}

void *library_open(const char *name, struct error *error) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        error_set(error, "%s", dlerror());
    return library;
}

library_function library_find(void *library, const char *name) {
    void *address = dlsym(library, name);
    library_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
