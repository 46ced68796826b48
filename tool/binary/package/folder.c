#include "binary/package/folder.h"

#include "base/path.h"
#include "binary/package/exclusions.h"
#include "binary/package/file_tree.h"
#include "binary/package/metadata.h"

#include <string.h>

struct folder_walk {
    struct arena *arena;
    const struct strings *excluded;
    const char *real_top;
    struct symlink_resolver resolver;
    struct listing *listing;
    /* The real paths of the top and of each folder that a link led to. The target of such a node is
     * the name under which the folder is listed. */
    struct file_tree *entered;
};

struct folder_place {
    const char *name; /* within the listing */
    const char *real; /* on disk, with no link in it but at the end */
    int depth;
};

static enum file_kind folder_look(void *context, struct arena *arena, const char *path,
                                  const char **target) {
    const struct folder_walk *walk = context;
    const char *full = path_join(arena, walk->real_top, path);
    enum file_kind kind = file_own_kind(full);
    *target = kind == FILE_LINK ? file_link_target(arena, full) : NULL;
    return kind;
}

static void folder_note_entered(struct folder_walk *walk, const char *real, const char *name) {
    struct listed_file mark = {
        .name = span_copy(walk->arena, span_of(real)), .target = name, .kind = FILE_DIRECTORY};
    file_tree_add(walk->entered, &mark);
}

/* What follows `folder` in `path`; NULL if the path is not in it. */
static const char *folder_rest_of(const char *path, const char *folder) {
    struct span rest = span_of(path), start = span_of(folder);
    span_take_suffix(&start, "/");
    return path_take_folder(&rest, start) ? span_trim(rest, "/").data : NULL;
}

/* Whether the walk reaches this real path anyway, under a name that is not excluded. */
static bool folder_covers(const struct folder_walk *walk, struct arena *scratch, const char *real) {
    const char *name = folder_rest_of(real, walk->real_top);
    if (name && !patterns_match(walk->excluded, name))
        return true;
    const struct file_node *node = &walk->entered->top;
    for (struct span rest = span_of(real), part; node && span_take_word(&rest, "/", &part);) {
        node = file_tree_child(walk->entered, node, part);
        if (node && node->file.target &&
            !patterns_match(walk->excluded, text_format(scratch, "%s%s", node->file.target,
                                                        span_copy(scratch, rest))))
            return true;
    }
    return false;
}

/* The path on disk that a link stands for; NULL if there is none. In an unpacked root or an install
 * tree an absolute link means a file of that tree, not one of this machine. */
static const char *folder_link_destination(const struct folder_walk *walk, struct arena *scratch,
                                           const char *link) {
    const char *own_name = folder_rest_of(link, walk->real_top);
    enum file_kind kind;
    if (own_name && file_link_target(scratch, link)) {
        const char *inside = symlink_resolve(scratch, &walk->resolver, own_name, &kind);
        if (kind != FILE_MISSING || walk->resolver.is_root)
            link = inside ? path_join(scratch, walk->real_top, inside) : NULL;
    }
    if (!link || file_is_absent(link))
        return NULL;
    const char *real = file_real_path(scratch, link);
    return real ? real : link;
}

/* Follows a symbolic link, and returns the real path of its target. If the walk reaches that
 * anyway, `file` stays a link and the result is NULL. */
static const char *folder_follow(struct folder_walk *walk, struct arena *scratch, const char *link,
                                 struct listed_file *file) {
    const char *real = folder_link_destination(walk, scratch, link);
    enum file_kind kind = real ? file_kind(real) : FILE_MISSING;
    file->target = file_link_target(walk->arena, link);
    if (!real) {
        file->kind = FILE_MISSING;
    } else if (kind == FILE_MISSING) {
        file->kind = FILE_REGULAR; /* the attempt to open it will tell what is wrong */
    } else if (folder_covers(walk, scratch, real)) {
        return NULL;
    } else if (kind == FILE_DIRECTORY && folder_rest_of(walk->real_top, real)) {
        file->contents = contents_of_problem(
            walk->arena, OBSTACLE_NO_BYTES,
            "this link leads to a folder around the one that was named, and was not followed");
    } else {
        file->kind = kind;
        if (kind == FILE_DIRECTORY)
            folder_note_entered(walk, real, file->name);
    }
    return real;
}

/* Whether it is /proc or /sys of a running Linux system, which have no real files. */
static bool folder_is_of_kernel(const struct folder_walk *walk, struct arena *scratch,
                                struct folder_place place) {
    const char *mark = !strcmp(place.name, "proc")  ? "self"
                       : !strcmp(place.name, "sys") ? "kernel"
                                                    : NULL;
    return mark && walk->resolver.is_root &&
           file_kind(path_join(scratch, place.real, mark)) == FILE_DIRECTORY;
}

static const char *folder_enter(struct folder_walk *walk, struct folder_place folder);

static void folder_add(struct folder_walk *walk, struct arena *scratch, struct folder_place place,
                       enum file_kind kind) {
    struct listed_file file = {.name = span_copy(walk->arena, span_of(place.name)), .kind = kind};
    const struct file_node *entered =
        kind == FILE_DIRECTORY ? file_tree_find(walk->entered, place.real) : NULL;
    if (entered && entered->file.target)
        return; /* a link has led to it before */
    if (kind == FILE_LINK)
        place.real = folder_follow(walk, scratch, place.real, &file);
    else if (kind == FILE_MISSING)
        file.kind = FILE_REGULAR;
    if (file.kind == FILE_REGULAR)
        file.target = span_copy(walk->arena, span_of(place.real));
    size_t index = walk->listing->count;
    *PUSH(walk->arena, walk->listing) = file;
    if (file.kind != FILE_DIRECTORY || folder_is_of_kernel(walk, scratch, place))
        return;
    const char *problem = folder_enter(walk, place);
    if (problem)
        walk->listing->items[index].contents =
            contents_of_problem(walk->arena, OBSTACLE_FILE, problem);
}

/* Why it could not be listed in full, or NULL. */
static const char *folder_enter(struct folder_walk *walk, struct folder_place folder) {
    if (folder.depth == PATH_DEPTH_LIMIT)
        return text_format(walk->arena, "past the limit of %d nested folders", PATH_DEPTH_LIMIT);
    struct arena scratch = {0};
    struct directory entries;
    struct error error;
    bool ok = directory_list(&scratch, folder.real, &entries, &error);
    for (size_t i = 0; i < entries.count; i++) {
        struct directory_entry entry = entries.items[i];
        struct folder_place place = {path_join(&scratch, folder.name, entry.name),
                                     path_join(&scratch, folder.real, entry.name),
                                     folder.depth + 1};
        if (!patterns_match(walk->excluded, place.name) ||
            (entry.kind == FILE_REGULAR && metadata_is_needed(place.name)))
            folder_add(walk, &scratch, place, entry.kind);
    }
    arena_free(&scratch);
    return ok ? NULL : span_copy(walk->arena, span_of(problem_of_error(&error, folder.real)));
}

struct file_contents folder_list(struct arena *arena, const char *path,
                                 const struct strings *excluded) {
    const char *real = file_real_path(arena, path);
    struct folder_walk walk = {.arena = arena,
                               .excluded = excluded,
                               .real_top = real ? real : path,
                               .resolver = {folder_look, &walk, false},
                               .listing = listing_new(arena, LISTING_FOLDER),
                               .entered = file_tree_new(arena)};
    walk.resolver.is_root = tree_is_system_root(arena, &walk.resolver);
    struct file_contents contents = {.listing = walk.listing};
    const char *problem = folder_enter(&walk, (struct folder_place){"", walk.real_top, 0});
    if (problem)
        contents_fail(arena, &contents, OBSTACLE_FILE, problem);
    return contents;
}
