#include "binary/package/ownership.h"

#include "base/path.h"
#include "binary/package/metadata.h"

#include <string.h>

struct owner_search {
    struct arena *arena;
    struct file_tree *tree;
    bool is_wheels_turn;
};

static const struct metadata *owner_metadata(const struct listed_file *file,
                                             enum metadata_kind kind) {
    const struct metadata *metadata = file->contents ? file->contents->metadata : NULL;
    return metadata && metadata->kind == kind ? metadata : NULL;
}

static const struct distribution *owner_copy(struct arena *arena, const struct distribution *name) {
    struct distribution *copy = arena_allocate(arena, 1, sizeof *copy);
    copy->name = span_copy(arena, span_of(name->name));
    copy->version = name->version ? span_copy(arena, span_of(name->version)) : NULL;
    return copy;
}

/* The only metadata of a kind that lies `depth` folders down, or NULL. */
static const struct metadata *owner_only(const struct listing *listing, enum metadata_kind kind,
                                         size_t depth) {
    const struct metadata *found = NULL;
    for (size_t i = 0; i < listing->count; i++) {
        const struct metadata *metadata = owner_metadata(&listing->items[i], kind);
        size_t slashes = 0;
        for (const char *c = listing->items[i].name; metadata && *c; c++)
            slashes += *c == '/';
        if (metadata && slashes == depth && found)
            return NULL;
        found = metadata && slashes == depth ? metadata : found;
    }
    return found;
}

/* The same in the archive within `listing` whose name begins with `prefix`. */
static const struct metadata *owner_packed(const struct listing *listing, const char *prefix,
                                           enum metadata_kind kind, size_t depth) {
    for (size_t i = 0; i < listing->count; i++) {
        const struct listed_file *file = &listing->items[i];
        if (!strncmp(file->name, prefix, strlen(prefix)) && file->contents &&
            file->contents->listing)
            return owner_only(file->contents->listing, kind, depth);
    }
    return NULL;
}

const struct distribution *ownership_of_package(struct arena *arena,
                                                const struct listing *listing) {
    const struct metadata *found = listing->kind == LISTING_DEB
                                       ? owner_packed(listing, "control.tar", METADATA_DEB, 0)
                                       : owner_only(listing, METADATA_CONDA, 1);
    if (!found && listing->kind == LISTING_ZIP)
        found = owner_packed(listing, "info-", METADATA_CONDA, 1);
    /* A folder with a RECORD is not one package: it may have other files beside those of the
     * wheel. */
    if (!found && (listing->kind == LISTING_ZIP || !owner_only(listing, METADATA_WHEEL_FILES, 1)))
        found = owner_only(listing, METADATA_WHEEL, 1);
    found = found ? found : owner_only(listing, METADATA_NUGET, 0);
    found = found ? found : owner_only(listing, METADATA_DEB, 1);
    return found && found->names.count ? owner_copy(arena, &found->names.items[0]) : NULL;
}

static void owner_claim(const struct owner_search *search, const char *base, struct span files,
                        const struct distribution *name) {
    const struct distribution *owner = owner_copy(search->arena, name);
    struct arena scratch = {0};
    for (size_t at = 0; at < files.length; at += strlen(files.data + at) + 1) {
        struct file_node *node =
            file_tree_locate(search->tree, path_join(&scratch, base, files.data + at));
        if (node && node->file.kind != FILE_DIRECTORY)
            node->owner = owner;
    }
    arena_free(&scratch);
}

/* The folder that lies `steps` above the file at `path`. */
static const char *owner_base(struct arena *scratch, const char *path, int steps) {
    while (steps--)
        path = span_copy(scratch, path_folder(span_of(path)));
    return path;
}

static const struct metadata *owner_metadata_at(const struct owner_search *search, const char *path,
                                                enum metadata_kind kind) {
    const struct file_node *node = file_tree_find(search->tree, path);
    return node ? owner_metadata(&node->file, kind) : NULL;
}

/* The list is NAME.list or NAME:ARCHITECTURE.list, and the version is in dpkg's status file. */
static void owner_claim_for_dpkg(const struct owner_search *search, struct arena *scratch,
                                 const char *path, struct span files) {
    struct span name = path_base_name(span_of(path));
    span_take_suffix(&name, ".list");
    struct distribution found = {span_copy(scratch, span_slice(name, 0, span_find(name, ":"))),
                                 NULL};
    const struct metadata *status = owner_metadata_at(
        search, path_join(scratch, owner_base(scratch, path, 2), "status"), METADATA_DPKG);
    for (size_t i = 0; status && i < status->names.count && !found.version; i++)
        if (!strcmp(status->names.items[i].name, found.name))
            found.version = status->names.items[i].version;
    owner_claim(search, owner_base(scratch, path, 5), files, &found);
}

static void owner_apply(const struct owner_search *search, struct arena *scratch, const char *path,
                        const struct file_node *node) {
    const struct metadata *metadata = node->file.contents->metadata;
    const char *base = owner_base(scratch, path, 2);
    if (search->is_wheels_turn) {
        /* If conda or dpkg installed the RECORD itself, their name for the package is kept. */
        const struct metadata *about = owner_metadata_at(
            search, path_join(scratch, owner_base(scratch, path, 1), "METADATA"), METADATA_WHEEL);
        if (metadata->kind == METADATA_WHEEL_FILES && !node->owner && about)
            owner_claim(search, base, metadata->files, &about->names.items[0]);
    } else if (metadata->kind == METADATA_CONDA_FILES && metadata->names.count) {
        owner_claim(search, base, metadata->files, &metadata->names.items[0]);
    } else if (metadata->kind == METADATA_DPKG_FILES) {
        owner_claim_for_dpkg(search, scratch, path, metadata->files);
    } else if (metadata->kind == METADATA_CONDA && metadata->names.count) {
        struct file_node *unpacked = file_tree_find(search->tree, base);
        if (unpacked)
            unpacked->owner = owner_copy(search->arena, &metadata->names.items[0]);
    }
}

static void owner_visit(const struct owner_search *search, struct arena *scratch,
                        const struct file_node *folder, const char *path) {
    struct file_nodes children = file_tree_children(scratch, folder);
    for (size_t i = 0; i < children.count; i++) {
        const struct file_node *node = children.items[i];
        bool describes = node->file.contents && node->file.contents->metadata;
        if (!describes && node->file.kind != FILE_DIRECTORY)
            continue;
        const char *inner = path_join(scratch, path, span_copy(scratch, node->part));
        if (describes)
            owner_apply(search, scratch, inner, node);
        else
            owner_visit(search, scratch, node, inner);
    }
}

void ownership_assign(struct arena *arena, struct file_tree *tree) {
    for (int turn = 0; turn < 2; turn++) {
        struct arena scratch = {0};
        struct owner_search search = {arena, tree, turn == 1};
        owner_visit(&search, &scratch, &tree->top, "");
        arena_free(&scratch);
    }
}
