#include "probe/demangle.h"

#include "base/system.h"

typedef char *(*demangle_function)(const char *symbol, char *buffer, size_t *size, int *status);

static char *demangle_with(void *context, const char *symbol) {
    int status = 0;
    return (*(demangle_function *)context)(symbol, NULL, NULL, &status);
}

/* A symbol can refer back to its own parts, so 300 characters can stand for gigabytes. The runtime
 * sets no limit on that, and cannot be interrupted. */
struct demangler demangler_open(void) {
    static const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1"};
    demangle_function demangle = NULL;
    for (size_t i = 0; i < COUNT_OF(runtimes) && !demangle; i++) {
        void *library = library_open(runtimes[i], &(struct error){""});
        if (library)
            demangle = (demangle_function)library_find(library, "__cxa_demangle");
    }
    struct demangler demangler = {0};
    demangler.is_open = demangle && isolated_start(demangle_with, &demangle, &demangler.process);
    return demangler;
}

const char *demangler_name(struct arena *arena, struct demangler demangler, const char *symbol) {
    bool is_mangled = symbol[0] == '_' && symbol[1] == 'Z';
    return demangler.is_open && is_mangled ? isolated_call(arena, demangler.process, symbol) : NULL;
}
