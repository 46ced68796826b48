/* The files of a listing, or of an image's layers, by path: as they would lie once unpacked. */
#ifndef ARCHPOLICY_BINARY_PACKAGE_FILE_TREE_H
#define ARCHPOLICY_BINARY_PACKAGE_FILE_TREE_H

#include "base/table.h"
#include "binary/package/listing.h"
#include "binary/package/symlinks.h"

struct file_node {
    struct span part;                 /* the last component of its path */
    struct listed_file file;          /* a hard link is replaced by its target, if that exists */
    const struct distribution *owner; /* of the file, or of all that is in the folder */
    bool is_taken;                    /* the caller's mark: it has been dealt with */

    /* The rest is private. */
    bool is_removed;
    uint32_t id; /* a folder is emptied by giving it a new id */
    uint32_t layer, cleared_in;
    struct file_node *child, *sibling;
};

struct file_nodes {
    struct file_node **items;
    size_t count, capacity;
};

struct file_tree {
    struct file_node top;
    struct symlink_resolver resolver;

    /* The rest is private. */
    struct arena *arena;
    struct table nodes; /* by their folder's id and their own name */
    uint32_t last_id, layer;
};

struct file_tree *file_tree_new(struct arena *arena);
/* Puts `file` at its name, in place of what was there. NULL if the tree is too large for it. */
struct file_node *file_tree_add(struct file_tree *tree, const struct listed_file *file);
/* Applies one layer of a container image. Its whiteouts (.wh.NAME) delete earlier layers' files. */
bool file_tree_add_layer(struct file_tree *tree, const struct listing *layer, struct error *error);

/* Each is NULL if nothing is there. The first two follow no link. */
struct file_node *file_tree_child(const struct file_tree *tree, const struct file_node *folder,
                                  struct span part);
struct file_node *file_tree_find(struct file_tree *tree, const char *path);
/* Follows the links on the way, but not one at the end. */
struct file_node *file_tree_locate(struct file_tree *tree, const char *path);
/* Follows every link. */
struct file_node *file_tree_follow(struct file_tree *tree, const char *path);

/* Sorted by name, as a folder's listing is. */
struct file_nodes file_tree_children(struct arena *arena, const struct file_node *folder);

#endif
