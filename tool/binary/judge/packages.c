#include "binary/judge/packages.h"

#include "binary/judge/alternatives.h"
#include "model/verdict/verdict.h"

#include <stdlib.h>
#include <string.h>

/* Those of `files` that have code, with the loose ones merged into one that is called `path`. A
 * program picks among loose images, so each need not serve every GPU; beside a binary with kernels
 * of its own, they count as embedded. */
static struct artifacts package_artifacts(struct arena *arena, const char *path,
                                          const struct artifacts *files) {
    struct artifacts judged = {0};
    bool has_binary = false;
    for (size_t i = 0; i < files->count; i++) {
        const struct artifact *file = &files->items[i];
        if (!file->is_loose && artifact_has_code(file)) {
            *PUSH(arena, &judged) = *file;
            has_binary |= artifact_has_general_code(file);
        }
    }
    struct artifact loose = {.path = path, .member = "", .is_loose = true};
    for (size_t i = 0; i < files->count; i++) {
        const struct artifact *file = &files->items[i];
        for (size_t j = 0; file->is_loose && j < file->groups.count; j++) {
            struct group group = file->groups.items[j];
            const char *name = file->member;
            group.names = (struct strings){&name, 1, 1};
            group.role = has_binary ? ROLE_EMBEDDED : group.role;
            artifact_add_group(arena, &loose, &group);
            loose.distribution = file->distribution;
            loose.is_aarch64 = file->is_aarch64;
            loose.knows_kernels = file->knows_kernels;
        }
    }
    if (artifact_has_code(&loose))
        *PUSH(arena, &judged) = loose;
    return judged;
}

/* The innermost archive that a file is in, or nothing. */
static struct span archive_of(const struct artifact *artifact) {
    const char *mark = artifact->member ? strrchr(artifact->path, '!') : NULL;
    return (struct span){mark ? artifact->path : "", mark ? (size_t)(mark - artifact->path) : 0};
}

static int compare_texts(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "");
}

/* Files without a distribution come last, and go together if they are in one archive. */
static int compare_owners(const struct artifact *a, const struct artifact *b) {
    if (a->distribution && b->distribution) {
        int order = compare_texts(a->distribution->name, b->distribution->name);
        return order ? order : compare_texts(a->distribution->version, b->distribution->version);
    }
    if (a->distribution || b->distribution)
        return a->distribution ? -1 : 1;
    return span_compare(archive_of(a), archive_of(b));
}

static int compare_by_owner(const void *a, const void *b) {
    const struct artifact *left = *(const struct artifact *const *)a;
    const struct artifact *right = *(const struct artifact *const *)b;
    int order = compare_owners(left, right);
    return order ? order : left < right ? -1 : 1;
}

static void add_package(struct arena *arena, const char *path, const struct artifacts *files,
                        struct packages *packages) {
    const struct distribution *distribution = files->items->distribution;
    struct span archive = archive_of(files->items);
    path = archive.length && !distribution ? span_copy(arena, archive) : path;
    struct package package = {.name = distribution ? distribution->name : path,
                              .version = distribution ? distribution->version : NULL,
                              .is_distribution = distribution != NULL,
                              .artifacts = package_artifacts(arena, path, files)};
    package.next_alternative = alternatives_link(arena, &package.artifacts);
    if (package.artifacts.count)
        *PUSH(arena, packages) = package;
}

void packages_add(struct arena *arena, const char *path, const struct artifacts *files,
                  struct packages *packages) {
    const struct artifact **sorted = arena_allocate(arena, files->count + 1, sizeof(void *));
    for (size_t i = 0; i < files->count; i++)
        sorted[i] = &files->items[i];
    qsort(sorted, files->count, sizeof(void *), compare_by_owner);
    for (size_t i = 0; i < files->count; i++) {
        const struct artifact *first = sorted[i];
        struct artifacts own = {0};
        /* Two installed copies of one release are two packages. */
        for (size_t j = i;
             first && j < files->count && (!sorted[j] || !compare_owners(first, sorted[j])); j++) {
            if (sorted[j] && sorted[j]->distribution == first->distribution) {
                *PUSH(arena, &own) = *sorted[j];
                sorted[j] = NULL;
            }
        }
        if (own.count)
            add_package(arena, path, &own, packages);
    }
}

bool artifacts_have_aarch64(const struct artifacts *artifacts) {
    for (size_t i = 0; i < artifacts->count; i++)
        if (artifacts->items[i].is_aarch64)
            return true;
    return false;
}

void artifacts_settle_platform(struct artifacts *artifacts) {
    bool has_aarch64 = artifacts_have_aarch64(artifacts);
    for (size_t i = 0; i < artifacts->count; i++)
        artifacts->items[i].is_x86_64 &= !has_aarch64;
}
