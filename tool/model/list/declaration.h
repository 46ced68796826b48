/* What a project promises, in a settings file that has the key `policy`. */
#ifndef ARCHPOLICY_MODEL_LIST_DECLARATION_H
#define ARCHPOLICY_MODEL_LIST_DECLARATION_H

#include "model/rules/needs.h"

#define CONFIG_NAME ".archpolicy.yaml"
#define CONFIG_NAMES ((const char *const[]){CONFIG_NAME, ".archpolicy.yml", NULL})
enum { CONFIG_SIZE_LIMIT = 1024 * 1024 };

/* One value, as the file has it. */
struct declared_word {
    const char *key, *word;
};

struct declaration {
    const char *path; /* of the file; NULL if options stand in for one */
    enum policy policy;
    /* One for each enum platform, since `ampere` includes Orin only on Arm. If the file has the key
     * `platform`, both are for that one. Their toolkit is that of the key `cuda`, or NULL. */
    struct criteria criteria[PLATFORM_AARCH64 + 1];
    struct strings sources; /* paths from the working directory */
    struct needs needs;     /* without the sources, until needs_gather_sources has read them */
    struct {
        struct declared_word *items;
        size_t count, capacity;
    } words;
};

#endif
