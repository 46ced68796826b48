#include "binary/judge/packages.h"

#include "binary/judge/alternatives.h"
#include "binary/judge/compilers.h"
#include "model/verdict/verdict.h"

#include <stdlib.h>
#include <string.h>

static bool file_is_compiler(const struct artifact *file) {
    return file->compiler.version && file->compiler.kind != SHIPPED_DRIVER;
}

bool file_is_tool(const struct artifact *file) {
    return file_is_compiler(file) ||
           (file->compiler.kind && file->member && path_is_compat_driver(file->path));
}

/* The files that have device code. Loose cubins, PTX and fatbins are merged into one artifact named
 * `path`. If the package also has a library with kernels, they count as embedded, since that
 * library presumably loads them. */
static struct artifacts package_artifacts(struct arena *arena, const char *path,
                                          const struct artifacts *files) {
    struct artifacts judged = {0};
    bool has_binary = false;
    for (size_t i = 0; i < files->count; i++) {
        const struct artifact *file = &files->items[i];
        if (!file->is_loose && !file_is_tool(file) && artifact_has_code(file)) {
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

/* Takes the next part of a version, and returns a number to sort by: dev, a, b and rc come before
 * the release itself, and + and post after it. */
static int64_t version_take_part(struct span *rest) {
    static const char *const words[] = {"dev", "a", "b", "rc", "", "+", "post"};
    enum { THE_RELEASE = 4 };
    int number;
    *rest = span_trim(*rest, ".-_~");
    if (span_take_number(rest, &number))
        return number ? (int64_t)number + (int64_t)COUNT_OF(words) : THE_RELEASE;
    int64_t rank = THE_RELEASE;
    for (size_t i = 0; i < COUNT_OF(words) && rank == THE_RELEASE; i++)
        rank = span_take_prefix(rest, words[i]) ? (int64_t)i : rank;
    if (rank == THE_RELEASE)
        *rest = span_slice(*rest, 1, SIZE_MAX);
    return rank;
}

/* Orders versions: 1.9, 1.10rc1, 1.10, 1.10.post1. Either may be NULL. */
static int versions_compare(const char *a, const char *b) {
    for (struct span left = span_of(a ? a : ""), right = span_of(b ? b : "");
         left.length || right.length;) {
        int64_t one = version_take_part(&left), other = version_take_part(&right);
        if (one != other)
            return one < other ? -1 : 1;
    }
    return compare_texts(a, b);
}

/* Files without a distribution come last, and go together if they are in one archive. */
static int compare_owners(const struct artifact *a, const struct artifact *b) {
    if (a->distribution && b->distribution) {
        int order = compare_texts(a->distribution->name, b->distribution->name);
        return order ? order : versions_compare(a->distribution->version, b->distribution->version);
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
    for (size_t i = 0; i < files->count; i++)
        if (file_is_compiler(&files->items[i]))
            *PUSH(arena, &package.compilers) = files->items[i];
    package.next_compiler = alternatives_link(arena, &package.compilers);
    if (package.artifacts.count || package.compilers.count)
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

const char *package_label(struct arena *arena, const struct package *package) {
    return package->version ? text_format(arena, "%s %s", package->name, package->version)
                            : package->name;
}

bool packages_have_same_name(const struct package *a, const struct package *b) {
    return a->is_distribution && b->is_distribution && !strcmp(a->name, b->name);
}

void packages_order_releases(struct packages *packages) {
    struct package *items = packages->items;
    for (size_t i = 1; i < packages->count; i++) {
        struct package own = items[i];
        size_t at = i;
        for (size_t j = own.is_distribution ? i : 0; j--;) {
            if (!packages_have_same_name(&items[j], &own))
                continue;
            bool follows = versions_compare(items[j].version, own.version) <= 0;
            at = j + follows;
            if (follows)
                break;
        }
        memmove(&items[at + 1], &items[at], (i - at) * sizeof own);
        items[at] = own;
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
