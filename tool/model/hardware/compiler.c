#include "model/hardware/compiler.h"

#include "base/path.h"
#include "base/wildcard.h"
#include "model/verdict/coverage.h"

struct shipped_compiler compiler_of_name(const char *path) {
    /* auditwheel and delvewheel put a hash after the name of a library that they bundle. */
    static const struct {
        const char *pattern;
        enum shipped_kind kind;
    } rows[] = {
        {"ptxas", SHIPPED_PTXAS},
        {"ptxas.exe", SHIPPED_PTXAS},
        {"ptxas-*", SHIPPED_PTXAS},
        {"*nvrtc-builtins*", SHIPPED_NONE},
        {"libnvrtc.*so*", SHIPPED_NVRTC},
        {"libnvrtc-*.so*", SHIPPED_NVRTC},
        {"nvrtc64_*.dll", SHIPPED_NVRTC},
        {"libnvJitLink.so*", SHIPPED_NVJITLINK},
        {"libnvJitLink-*.so*", SHIPPED_NVJITLINK},
        {"nvJitLink_*.dll", SHIPPED_NVJITLINK},
    };
    struct span name = path_base_name(span_of(path));
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (wildcard_matches(WILDCARDS_WINDOWS, span_of(rows[i].pattern), name))
            return (struct shipped_compiler){rows[i].kind, 0};
    int driver;
    if (span_take_prefix(&name, "libcuda.so.") && driver_parse(name, &driver))
        return (struct shipped_compiler){SHIPPED_DRIVER, driver};
    return (struct shipped_compiler){0};
}

const char *compiler_kind_name(enum shipped_kind kind) {
    static const char *const names[] = {"", "ptxas", "nvrtc", "nvjitlink", "driver"};
    return names[kind];
}

struct lifetime compiler_versions_for(struct image target) {
    struct lifetime lifetime = {0};
    target_lifetime(target, &lifetime);
    return lifetime;
}

bool compiler_knows(struct shipped_compiler compiler, struct image target) {
    struct lifetime lifetime = compiler_versions_for(target);
    return lifetime.first && lifetime_has(lifetime, compiler.version);
}

bool compiler_has_fallback(struct shipped_compiler compiler, int capability) {
    for (int number = capability - capability % 10; number <= capability; number++) {
        int spellings[] = {number, number == CAPABILITY_THOR ? OLD_THOR_NUMBER : number};
        for (size_t i = 0; i < COUNT_OF(spellings); i++) {
            struct image target = image_of(IMAGE_CUBIN, spellings[i], VARIANT_PLAIN);
            if (compiler_knows(compiler, target) && image_runs_on(target, capability))
                return true;
        }
    }
    return false;
}
