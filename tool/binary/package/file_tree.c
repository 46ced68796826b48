#include "binary/package/file_tree.h"

#include "base/path.h"

#include <string.h>

enum { FILE_TREE_NODE_LIMIT = 8 * 1000 * 1000 };

/* Returns the last component. Unlike path_base_name it does not split at a backslash, which in a
 * tar is an ordinary character. */
static const char *file_tree_split(const char *path, struct span *folder) {
    const char *slash = strrchr(path, '/');
    *folder = (struct span){path, slash ? (size_t)(slash - path) : 0};
    return slash ? slash + 1 : path;
}

struct file_node *file_tree_child(const struct file_tree *tree, const struct file_node *folder,
                                  struct span part) {
    struct file_node *node = table_find(&tree->nodes, folder->id, part);
    return node && !node->is_removed ? node : NULL;
}

struct file_node *file_tree_find(struct file_tree *tree, const char *path) {
    struct file_node *node = &tree->top;
    for (struct span rest = span_of(path), part; node && span_take_word(&rest, "/", &part);)
        node = span_equals(part, ".") ? node : file_tree_child(tree, node, part);
    return node;
}

static enum file_kind file_tree_look(void *context, struct arena *arena, const char *path,
                                     const char **target) {
    const struct file_node *node = file_tree_find(context, path);
    (void)arena;
    *target = node ? node->file.target : NULL;
    return node ? node->file.kind : FILE_MISSING;
}

struct file_tree *file_tree_new(struct arena *arena) {
    struct file_tree *tree = arena_allocate(arena, 1, sizeof *tree);
    tree->arena = arena;
    tree->top.file = (struct listed_file){.name = "", .kind = FILE_DIRECTORY};
    tree->resolver = (struct symlink_resolver){file_tree_look, tree, false};
    return tree;
}

struct file_node *file_tree_follow(struct file_tree *tree, const char *path) {
    struct arena scratch = {0};
    enum file_kind kind;
    const char *real = symlink_resolve(&scratch, &tree->resolver, path, &kind);
    struct file_node *node = real ? file_tree_find(tree, real) : NULL;
    arena_free(&scratch);
    return node;
}

struct file_node *file_tree_locate(struct file_tree *tree, const char *path) {
    struct file_node *node = file_tree_find(tree, path);
    char folder[PATH_LENGTH_LIMIT];
    struct span before;
    const char *name = file_tree_split(path, &before);
    if (node || before.length >= sizeof folder)
        return node;
    memcpy(folder, before.data, before.length);
    folder[before.length] = '\0';
    node = file_tree_follow(tree, folder);
    return node ? file_tree_child(tree, node, span_of(name)) : NULL;
}

static void file_tree_empty(struct file_tree *tree, struct file_node *node) {
    node->id = ++tree->last_id;
    node->child = NULL;
}

/* The node at `path`, made as a folder if need be. It borrows the path. */
static struct file_node *file_tree_reach(struct file_tree *tree, const char *path) {
    struct file_node *folder = &tree->top;
    for (struct span rest = span_of(path), part; span_take_word(&rest, "/", &part);) {
        if (span_equals(part, "."))
            continue;
        struct file_node *node = table_find(&tree->nodes, folder->id, part);
        if (!node) {
            if (tree->nodes.count == FILE_TREE_NODE_LIMIT)
                return NULL;
            node = arena_allocate(tree->arena, 1, sizeof *node);
            *node = (struct file_node){.part = part,

                                       .sibling = folder->child,
                                       .is_removed = true};
            folder->child = node;
            *table_place(tree->arena, &tree->nodes, folder->id, part) = node;
        }
        if (node->is_removed) {
            node->is_removed = false;
            node->file = (struct listed_file){.name = "", .kind = FILE_DIRECTORY};
            file_tree_empty(tree, node);
        }
        node->layer = tree->layer;
        folder = node;
    }
    return folder;
}

static struct file_node *file_tree_put(struct file_tree *tree, const char *path,
                                       const struct listed_file *file) {
    const struct file_node *original =
        file->is_hard_link ? file_tree_locate(tree, file->target) : NULL;
    struct listed_file content =
        original && original->file.kind != FILE_DIRECTORY ? original->file : *file;
    struct file_node *node = file_tree_reach(tree, path);
    if (node == &tree->top) /* the top stays a folder, so the file is kept outside the tree */
        node = arena_allocate(tree->arena, 1, sizeof *node);
    if (node) {
        node->file = content;
        node->file.name = file->name;
    }
    return node;
}

struct file_node *file_tree_add(struct file_tree *tree, const struct listed_file *file) {
    return file_tree_put(tree, file->name, file);
}

/* Removes from a folder all that earlier layers put there. */
static void file_tree_clear(struct file_tree *tree, struct file_node *folder) {
    if (folder->cleared_in == tree->layer)
        return;
    folder->cleared_in = tree->layer;
    for (struct file_node *node = folder->child; node; node = node->sibling) {
        node->is_removed |= node->layer != tree->layer;
        if (!node->is_removed)
            file_tree_clear(tree, node);
    }
}

/* By the OCI image specification, a whiteout acts on earlier layers only, wherever it stands. */
static void file_tree_white_out(struct file_tree *tree, struct file_node *folder,
                                struct span name) {
    bool is_opaque = span_equals(name, ".wh..opq");
    struct file_node *node = is_opaque ? folder : file_tree_child(tree, folder, name);
    if (node && (is_opaque || node->layer == tree->layer))
        file_tree_clear(tree, node);
    else if (node)
        node->is_removed = true;
}

/* The real path at which a layer's file lands. A layer may write through a symbolic link of an
 * earlier one, such as lib to usr/lib. */
static const char *file_tree_landing(struct file_tree *tree, const char *path) {
    const struct file_node *node = &tree->top;
    bool is_direct = !strstr(path, "..");
    struct span before;
    const char *name = file_tree_split(path, &before);
    for (struct span rest = before, part; node && is_direct && span_take_word(&rest, "/", &part);) {
        node = span_equals(part, ".") ? node : file_tree_child(tree, node, part);
        is_direct = !node || node->file.kind != FILE_LINK;
    }
    if (is_direct)
        return path;
    enum file_kind kind;
    const char *folder =
        symlink_resolve(tree->arena, &tree->resolver, span_copy(tree->arena, before), &kind);
    return folder ? path_join(tree->arena, folder, name) : NULL;
}

static bool file_tree_lay(struct file_tree *tree, const struct listed_file *file) {
    const char *path = file_tree_landing(tree, file->name);
    if (!path)
        return false;
    struct span before, name = span_of(file_tree_split(path, &before));
    if (span_take_prefix(&name, ".wh.")) {
        struct file_node *folder = file_tree_reach(tree, span_copy(tree->arena, before));
        if (folder)
            file_tree_white_out(tree, folder, name);
        return folder != NULL;
    }
    if (file->kind != FILE_DIRECTORY && file_tree_find(tree, path) == &tree->top)
        return false;
    struct file_node *node = file_tree_put(tree, path, file);
    if (node && node->file.kind != FILE_DIRECTORY)
        file_tree_empty(tree, node);
    return node != NULL;
}

bool file_tree_add_layer(struct file_tree *tree, const struct listing *layer, struct error *error) {
    bool ok = true;
    tree->resolver.is_root = true;
    tree->layer++;
    for (size_t i = 0; i < layer->count; i++)
        if (!file_tree_lay(tree, &layer->items[i]) && ok)
            ok = FAIL(error, "'%s' has no place in the image's root", layer->items[i].name);
    return ok;
}

static int compare_file_nodes(const void *a, const void *b) {
    struct span left = (*(struct file_node *const *)a)->part;
    struct span right = (*(struct file_node *const *)b)->part;
    return span_compare(left, right);
}

struct file_nodes file_tree_children(struct arena *arena, const struct file_node *folder) {
    struct file_nodes children = {0};
    for (struct file_node *node = folder->child; node; node = node->sibling)
        if (!node->is_removed)
            *PUSH(arena, &children) = node;
    SORT(&children, compare_file_nodes);
    return children;
}
